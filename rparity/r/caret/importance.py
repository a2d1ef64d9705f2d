"""caret's `varImp`."""

from typing import Any

import numpy as np
import pandas as pd

from rparity.errors import InputError
from rparity.r.caret.methods import METHODS, method_named
from rparity.r.caret.train_fit import TrainFit


def var_imp(fit: Any, scale: bool = True) -> pd.DataFrame:
    """`caret::varImp(fit, scale)`: for a result of `train`, the table that R keeps as `$importance`.

    A glm or lm gives each coefficient's absolute z or t. A tree gives the gains of a predictor's splits and competing
    splits. A forest gives its decrease in impurity or, if grown with `importance=True`, its scaled loss of accuracy,
    which has a column for each class.

    Args:
        fit: A result of `train`; or of `glm`, `lm`, `random_forest` or `rpart`, which is never scaled.
        scale: Map the whole table linearly onto 0 to 100. A table of equal values becomes NaN.

    Returns:
        A row for each predictor, in R's order and not by size, and the column "Overall".
    """
    if not isinstance(fit, TrainFit):
        for method in METHODS.values():
            if isinstance(fit, method.model_class):
                return method.importance(fit)
        raise InputError(f"var_imp takes a fit of train, glm, lm, random_forest or rpart, not {type(fit).__name__}.")
    table = method_named(fit.method).importance(fit.final_model)
    if not scale:
        return table
    above_least = table - np.fmin.reduce(table.to_numpy(), axis=None)
    with np.errstate(invalid="ignore"):
        return above_least / np.fmax.reduce(above_least.to_numpy(), axis=None) * 100
