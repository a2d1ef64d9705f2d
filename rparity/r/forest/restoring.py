"""A forest from the parts of a `randomForest` object that R saved. It needs no training data."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity.errors import InputError, NotPortedError
from rparity.r.forest.classification_fit import ACCURACY, GINI, ClassificationForestFit
from rparity.r.forest.fit import ForestFit
from rparity.r.forest.formulas import ForestFormula
from rparity.r.forest.kernels.layout import MAX_LEVELS
from rparity.r.forest.predictors import Predictor, level_counts
from rparity.r.forest.regression_fit import LOSS, PURITY, RegressionForestFit
from rparity.r.forest.restored_trees import damaged, numbers, restored_trees
from rparity.r.formula.terms import Terms

Parts = Mapping[str, Any]


def restored_forest(parts: Parts, terms: Terms | None = None) -> ForestFit:
    """The forest of R's list `parts`, under R's names, as unlabelled arrays in R's shapes.

    Its item "forest" is such a mapping too, in which "xlevels" maps each predictor's name to its levels or None. Any
    result of the training may be absent. `terms` are those of a forest that was grown from a formula.
    """
    if parts.get("type") not in ("classification", "regression"):
        raise NotPortedError(f"A forest of the type {parts.get('type')!r} is not ported.")
    if "forest" not in parts:
        raise InputError("This forest was grown with keep.forest = FALSE, so it has no trees to predict with.")
    forest, formula = parts["forest"], None if terms is None else ForestFormula.from_terms(terms)
    predictors = _predictors(forest)
    if formula is not None and len(formula.positions) != len(predictors):
        raise damaged("its formula does not fit its predictors")
    classes = None if parts["type"] == "regression" else _classes(parts)
    trees = restored_trees(forest, level_counts(predictors), None if classes is None else len(classes))
    names, mtry = [predictor.name for predictor in predictors], np.ravel(parts.get("mtry", ()))
    shared: dict[str, Any] = {
        "ntree": trees.bounds.size - 1,
        "mtry": int(mtry[0]) if mtry.size and mtry[0] in range(len(names) + 1) else None,
        "oob_times": _series(parts, "oob.times"),
        "inbag": _table(parts, "inbag", None, range(trees.bounds.size - 1)),
        "predictors": predictors,
        "trees": trees,
        "formula": formula,
        "named_columns": bool(forest.get("xlevels")),
    }
    if classes is None:
        return RegressionForestFit(**shared, **_regression_parts(parts, names))
    return ClassificationForestFit(**shared, **_classification_parts(parts, names, classes))


def _predictors(forest: Parts) -> tuple[Predictor, ...]:
    counts = numbers(forest, "ncat").ravel()
    # The columns of a matrix may have no names.
    levels = forest.get("xlevels") or dict.fromkeys(range(counts.size))
    if len(levels) != counts.size:
        raise damaged("xlevels does not fit ncat")
    return tuple(_predictor(name, own, count) for (name, own), count in zip(levels.items(), counts, strict=True))


def _predictor(name: Hashable, levels: Sequence[str] | None, count: float) -> Predictor:
    labels = tuple(levels or ())
    if count == 1 and len(labels) != 1:
        return Predictor(name, None, labels or None)
    if count != len(labels) or not 1 <= count <= MAX_LEVELS:
        raise damaged(f"the levels of {name!r} do not fit ncat")
    return Predictor(name, labels, takes_text=True)


def _classes(parts: Parts) -> pd.Index:
    classes = pd.Index(np.ravel(parts.get("classes", ())).tolist())
    if len(classes) < 2 or classes.hasnans or classes.has_duplicates:
        raise damaged("it lacks its classes")
    return classes


def _classification_parts(parts: Parts, names: list[Hashable], classes: pd.Index) -> dict[str, Any]:
    cutoff, measures = numbers(parts["forest"], "cutoff").astype(np.float64).ravel(), [*classes, ACCURACY]
    if cutoff.size != len(classes) or not ((cutoff > 0) & (cutoff <= 1)).all():
        raise damaged("its cutoff does not fit its classes")
    return {
        "classes": classes,
        "cutoff": cutoff,
        "y": _series(parts, "y"),
        "predicted": _series(parts, "predicted"),
        "votes": _table(parts, "votes", None, classes),
        "err_rate": _table(parts, "err.rate", None, ["OOB", *classes]),
        "confusion": _table(parts, "confusion", classes, [*classes, "class.error"]),
        **_importance(parts, names, measures, GINI, _table(parts, "importanceSD", names, measures)),
    }


def _regression_parts(parts: Parts, names: list[Hashable]) -> dict[str, Any]:
    vectors = {name: numbers(parts, name).ravel() if name in parts else None for name in ("mse", "rsq", "coefs")}
    if vectors["coefs"] is not None and vectors["coefs"].size != 2:
        raise damaged("coefs is not an intercept and a slope")
    errors = _series(parts, "importanceSD")
    errors = errors.set_axis(names) if errors is not None and len(errors) == len(names) else None
    return {
        "y": _series(parts, "y"),
        "predicted": _series(parts, "predicted"),
        **vectors,
        **_importance(parts, names, [LOSS], PURITY, errors),
    }


def _importance(parts: Parts, names: list[Hashable], losses: list[Any], purity: str, errors: Any) -> dict[str, Any]:
    if (table := _table(parts, "importance", names, [*losses, purity])) is not None:
        return {"importance": table, "importance_sd": errors}
    return {"importance": _table(parts, "importance", names, [purity]), "importance_sd": None}


def _series(parts: Parts, name: str) -> pd.Series | None:
    return pd.Series(parts[name]) if np.ndim(parts.get(name, 0)) == 1 else None


def _table(parts: Parts, name: str, rows: Any, columns: Any) -> pd.DataFrame | None:
    """None if it is absent or has another shape, as `combine` leaves some parts."""
    values = np.asarray(parts.get(name))
    if values.ndim != 2 or values.shape != (len(values if rows is None else rows), len(columns)):
        return None
    return pd.DataFrame(values, rows, columns)
