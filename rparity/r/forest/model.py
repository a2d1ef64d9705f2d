"""`randomForest`, `getTree` and `importance`."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from rparity.errors import InputError, NotPortedError
from rparity.r.arguments import whole_number
from rparity.r.forest.data import as_frame, encode_data
from rparity.r.forest.fit import ACCURACY, GINI, ForestFit
from rparity.r.forest.formulas import ForestFormula, strata_column
from rparity.r.forest.growing import grow_forest
from rparity.r.forest.kernels.layout import LEAF
from rparity.r.forest.missing import apply_na_action, refuse_missing
from rparity.r.forest.options import ByLevel, ForestOptions, refuse_other_options
from rparity.r.random.generator import Generator
from rparity.r.random.session import current_generator

NOT_PORTED = ("xtest", "ytest", "weights", "proximity", "oob_prox", "local_imp")
# R takes these too, but they change nothing in a classification forest.
WITHOUT_EFFECT = ("do_trace", "n_perm", "corr_bias")


def random_forest(
    x: Any = None,
    y: Any = None,
    *,
    formula: str | None = None,
    data: Any = None,
    ntree: int = 500,
    mtry: float | None = None,
    replace: bool = True,
    classwt: ByLevel | None = None,
    cutoff: ByLevel | None = None,
    strata: Any = None,
    sampsize: float | ByLevel | None = None,
    nodesize: float = 1,
    maxnodes: int | None = None,
    importance: bool = False,
    norm_votes: bool = True,
    keep_forest: bool = True,
    keep_inbag: bool = False,
    na_action: str = "fail",
    generator: Generator | None = None,
    r_version: str = "4",
    **others: Any,
) -> ForestFit:
    """R's classification forest, draw for draw: `random_forest("y ~ .", data)` or `random_forest(x, y)`.

    The response must be a factor. `classwt`, `cutoff` and `sampsize` are in level order, or map labels to numbers.
    `strata` is a vector or, with a formula, a column's name. With a formula, `na_action` may be "omit" or "roughfix".
    Draws come from `generator`, by default the session's. `r_version="3.3"` follows randomForest 4.6-12, not 4.7.
    """
    known = [*(random_forest.__kwdefaults__ or ()), *WITHOUT_EFFECT]
    refuse_other_options("random_forest", others, NOT_PORTED, known)
    if not isinstance(generator, Generator | None):
        raise InputError(f"generator must be an r.Generator, such as r.Generator(42), not {generator!r}.")
    options = ForestOptions(
        ntree=ntree,
        mtry=mtry,
        replace=replace,
        classwt=classwt,
        cutoff=cutoff,
        sampsize=sampsize,
        nodesize=nodesize,
        maxnodes=maxnodes,
        importance=importance,
        r_version=r_version,
    )
    if isinstance(x, str) or formula is not None:
        frame = as_frame(y if data is None else data, "data")
        parsed = ForestFormula.parse(x if formula is None else formula, frame)
        variables, kept = apply_na_action(parsed.model_frame(frame), na_action)
        x, y, select = parsed.predictors(variables), variables.iloc[:, 0], parsed.select
        strata = strata_column(frame[kept], strata)
    else:
        x = as_frame(x, "x")
        y, select = _response(y, x), partial(_select_columns, x.columns)
    encoded = encode_data(x, y, strata, r_version)
    grown = grow_forest(
        encoded,
        np.arange(len(x)),
        np.arange(0),
        options,
        current_generator() if generator is None else generator,
        keep_trees=keep_forest,
        keep_in_bag=keep_inbag,
    )
    return ForestFit(y.copy(), encoded.predictors, options, grown, norm_votes, generator, select)


def get_tree(forest: ForestFit, k: int = 1, *, label_var: bool = False) -> pd.DataFrame:
    """Tree `k` as R's `getTree` gives it. Trees, nodes, predictors and classes count from 1; 0 means none."""
    nodes = forest.kept_trees().tree(whole_number(k, "k", 1, forest.ntree) - 1)
    is_leaf, targets = nodes["predictor"] == LEAF, nodes["target"].astype(np.int64) + 1
    tree = pd.DataFrame(
        {
            "left daughter": np.where(is_leaf, 0, targets),
            "right daughter": np.where(is_leaf, 0, targets + 1),
            "split var": nodes["predictor"].astype(np.int64) + 1,
            "split point": nodes["point"],
            "status": np.where(is_leaf, -1, 1),
            "prediction": np.where(is_leaf, targets, 0),
        },
        index=pd.RangeIndex(1, nodes.size + 1),
    )
    if label_var:
        names = [predictor.name for predictor in forest.predictors]
        tree["split var"] = pd.Categorical.from_codes(tree["split var"] - 1, names)
        tree["prediction"] = pd.Categorical.from_codes(tree["prediction"] - 1, forest.classes)
    return tree


def importance(forest: ForestFit, type: int | None = None, *, scale: bool = True) -> pd.DataFrame:
    """R's `importance()`. `type` 1 is the accuracy loss and 2 the Gini decrease; `scale` divides by standard errors."""
    table, errors = forest.importance, forest.importance_sd
    if type not in (None, 1, 2):
        raise InputError(f"type must be 1 (accuracy), 2 (Gini) or None (both), not {type!r}.")
    if errors is None and type == 1:
        raise InputError("The loss of accuracy was not measured. Grow the forest with importance=True.")
    if errors is not None and scale:
        table.iloc[:, :-1] = table.iloc[:, :-1] / errors.mask(errors < np.finfo(float).eps, 1)
    return table if type is None else table[[ACCURACY if type == 1 else GINI]]


def _response(y: Any, x: pd.DataFrame) -> pd.Series:
    if y is None:
        raise NotPortedError("Without a response R grows an unsupervised forest, which is not ported.")
    if np.shape(y) != (len(x),):
        raise InputError(f"y needs one value for each of the {len(x):,} rows of x, but has the shape {np.shape(y)}.")
    return pd.Series(y).set_axis(x.index)


def _select_columns(names: pd.Index, newdata: Any) -> tuple[pd.DataFrame, np.ndarray]:
    """Columns are matched by name; by position only where either side has no names."""
    frame = as_frame(newdata, "newdata")
    if isinstance(names, pd.RangeIndex) or isinstance(frame.columns, pd.RangeIndex):
        if frame.shape[1] != names.size:
            raise InputError(f"The forest has {names.size} predictors, but newdata has {frame.shape[1]} columns.")
        frame = frame.set_axis(names, axis=1)
    absent = names.difference(frame.columns)
    if absent.size:
        raise InputError(f"newdata lacks the predictors {list(absent)}.")
    refuse_missing(frame[names])
    return frame[names], np.ones(len(frame), bool)
