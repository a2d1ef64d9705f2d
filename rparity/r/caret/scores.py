"""How caret scores held-out predictions."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity.errors import InputError
from rparity.r import statistics
from rparity.r.arguments import Doubles, doubles
from rparity.r.factors import as_factor, as_vector, factor
from rparity.r.random.splitters import holds_classes
from rparity.r.roc_curves.curve import roc

SummaryFunction = Callable[[pd.DataFrame, Sequence[str] | None, str | None], Any]


def post_resample(pred: Any, obs: Any) -> pd.Series:
    """`caret::postResample(pred, obs)`. Rows pair by position, and those with no prediction are left out.

    Args:
        pred: The predictions, one a row.
        obs: The outcomes: a factor, text, or numbers.

    Returns:
        "Accuracy" and "Kappa" for classes. For numbers "RMSE", "Rsquared" and "MAE", where "Rsquared" is the squared
        correlation, and missing if either side is constant.
    """
    pred, obs = as_vector(pred, "pred"), as_vector(obs, "obs")
    if len(pred) != len(obs):
        raise InputError(f"There are {len(pred):,} predictions for {len(obs):,} outcomes.")
    known = ~pd.isna(pred)
    if holds_classes(obs) and not pd.api.types.is_bool_dtype(obs):
        observed = as_factor(obs)
        counts = cross_counts(factor(pred[known], levels=observed.categories), observed[known])
        return pd.Series(accuracy_and_kappa(counts), ["Accuracy", "Kappa"])
    predicted, outcomes = doubles(pred[known], "pred"), doubles(obs[known], "obs")
    errors = predicted - outcomes
    rmse, mae = math.sqrt(statistics.mean(errors * errors)), statistics.mean(np.abs(errors))
    return pd.Series([rmse, _squared_correlation(predicted, outcomes), mae], ["RMSE", "Rsquared", "MAE"])


def default_summary(data: pd.DataFrame, lev: Sequence[str] | None = None, model: str | None = None) -> pd.Series:
    """`caret::defaultSummary`: the scores of `post_resample`.

    Args:
        data: The columns "pred" and "obs".
        lev: Not used.
        model: Not used.
    """
    return post_resample(data["pred"], data["obs"])


def two_class_summary(data: pd.DataFrame, lev: Sequence[str] | None = None, model: str | None = None) -> pd.Series:
    """`caret::twoClassSummary`: "ROC", "Sens" and "Spec", with the **first** level as the event.

    Args:
        data: The factors "pred" and "obs", and each level's probability under its name.
        lev: The two levels; by default those of "obs".
        model: Not used.

    Returns:
        "ROC" is the area for the first level's probability. Tied scores count a half, and it can be under 0.5. Each
        score is missing if a class that it needs is absent.
    """
    levels = list(as_factor(data["obs"]).categories if lev is None else lev)
    if len(levels) != 2:
        raise InputError(f"two_class_summary needs two classes, but the outcome has {len(levels)}.")
    if levels[0] not in data:
        raise InputError("two_class_summary needs the classes' probabilities. Set class_probs=True in train_control.")
    observed, scores = factor(data["obs"], levels), doubles(data[levels[0]])
    has_both = np.isin([0, 1], observed.codes[~np.isnan(scores)]).all()
    area = float(roc(observed, scores, levels, direction=">").auc) if has_both else math.nan
    counts = cross_counts(factor(data["pred"], levels), observed)
    with np.errstate(invalid="ignore"):
        return pd.Series([area, *(counts.diagonal() / counts.sum(axis=0))], ["ROC", "Sens", "Spec"])


def cross_counts(predicted: pd.Categorical, observed: pd.Categorical) -> np.ndarray:
    """By predicted and observed class, of two factors with the same levels. Pairs with a missing value are left out."""
    size, known = len(observed.categories), (predicted.codes >= 0) & (observed.codes >= 0)
    cells = predicted.codes[known].astype(np.int64) * size + observed.codes[known]
    return np.bincount(cells, minlength=size * size).reshape(size, size)


@np.errstate(all="ignore")
def accuracy_and_kappa(counts: np.ndarray) -> tuple[float, float]:
    total = counts.sum()
    accuracy, chance = counts.trace() / total, statistics.sum(counts.sum(axis=1) / total * (counts.sum(axis=0) / total))
    return float(accuracy), math.nan if chance == 1 else float((accuracy - chance) / (1 - chance))


def _squared_correlation(one: Doubles, other: Doubles) -> float:
    complete = ~np.isnan(other)
    one, other = one[complete], other[complete]
    if not (one.size and np.ptp(one) > 0 and np.ptp(other) > 0):
        return math.nan
    return float(np.corrcoef(one, other)[0, 1] ** 2)
