"""Making the development rows fewer or worse. They come shuffled, so the first are a random choice."""

import math

import numpy as np
import pandas as pd

from rparity.study.prepare import Prepared
from rparity.workflows.robustness.contestants import numeric_predictors
from rparity.workflows.robustness.design import OUTLIER_SDS, Setting


def outlier_shifts(data: Prepared) -> dict[str, float]:
    """How far an outlier moves in each predictor. Indicators are spared, unless there is nothing else."""
    numbers = numeric_predictors(data, data.spec.models)
    measured = [name for name in numbers if data.frame[name].nunique() > 2]
    return {name: OUTLIER_SDS * data.frame[name].std() for name in measured or numbers}


def spoil(development: pd.DataFrame, setting: Setting, target: str, shifts: dict[str, float]) -> pd.DataFrame:
    if setting.experiment == "learning":
        return development.head(int(setting.x))
    spoiled = np.arange(len(development)) < math.ceil(round(setting.x * len(development), 9))
    if setting.experiment == "outliers":
        return _with_outliers(development, spoiled, shifts)
    labels = development[target].cat
    swapped = pd.Categorical.from_codes(np.where(spoiled, 1 - labels.codes, labels.codes), labels.categories)
    return development.assign(**{target: swapped})


def _with_outliers(development: pd.DataFrame, spoiled: np.ndarray, shifts: dict[str, float]) -> pd.DataFrame:
    """One cell a row, taking the columns in turn. Upwards, so that a formula's log or root stays defined."""
    turn = np.arange(len(development)) % len(shifts)
    changed = development.copy()
    for position, (name, shift) in enumerate(shifts.items()):
        changed[name] += shift * (spoiled & (turn == position))
    return changed
