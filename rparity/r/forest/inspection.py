"""`getTree` and `importance`."""

import numpy as np
import pandas as pd

from rparity.errors import InputError
from rparity.r.arguments import whole_number
from rparity.r.forest.classification_fit import ClassificationForestFit
from rparity.r.forest.fit import ForestFit


def get_tree(forest: ForestFit, k: int = 1, *, label_var: bool = False) -> pd.DataFrame:
    """One tree as R's `getTree` gives it, with a row for each node.

    Nodes, predictors and classes count from 1, and 0 means none. A row goes left if its value is at most the
    "split point" or, for a factor, if that number has the bit of its level, the first level's being the lowest.

    Args:
        forest: A forest that kept its trees.
        k: The tree's number, from 1.
        label_var: Give predictors and classes by name.
    """
    tree = forest.tree_table(whole_number(k, "k", 1, forest.ntree) - 1)
    if label_var:
        names = pd.Index([predictor.name for predictor in forest.predictors])
        tree["split var"] = pd.Categorical.from_codes(tree["split var"] - 1, names)
        if isinstance(forest, ClassificationForestFit):
            tree["prediction"] = pd.Categorical.from_codes(tree["prediction"] - 1, forest.classes)
    return tree


def importance(forest: ForestFit, type: int | None = None, *, scale: bool = True) -> pd.DataFrame:
    """R's `importance()`, with a row for each predictor.

    Args:
        forest: Of either kind.
        type: 1 for the loss from shuffling a predictor, which needs a forest grown with `importance=True`; 2 for the
            gain in purity; None for all that was measured.
        scale: Divide each loss by its standard error, unless that is below 2^-52.
    """
    if type not in (None, 1, 2):
        raise InputError(f"type must be 1 (the loss from shuffling), 2 (purity) or None (both), not {type!r}.")
    if forest.importance is None:
        raise InputError("This forest was saved without its importance.")
    table = forest.importance.copy()
    if table.shape[1] == 1 and type == 1:
        raise InputError("The loss from shuffling was not measured. Grow the forest with importance=True.")
    if forest.importance_sd is not None and scale:
        errors = forest.importance_sd.to_numpy().reshape(len(table), -1)
        table.iloc[:, :-1] = table.to_numpy()[:, :-1] / np.where(errors < np.finfo(float).eps, 1, errors)
    return table if type is None else table.iloc[:, [-2 if type == 1 else -1]]
