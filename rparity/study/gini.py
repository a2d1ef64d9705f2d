"""Gini, from pROC's area under the curve and in pROC's own choice of direction."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rparity import r
from rparity.errors import InputError

RISING, FALLING = 1, -1


class Gini(NamedTuple):
    value: float
    direction: int  # RISING where a higher score is taken to mean the event


def gini(outcomes: NDArray[np.bool_], scores: NDArray[np.float64]) -> Gini:
    """`2 * roc(outcomes, scores)$auc - 1`. Rows with no score are left out, as pROC leaves them."""
    scored = outcomes[~np.isnan(scores)]
    if scored.all() or not scored.any():
        raise InputError(
            "The holdout rows that have a score do not hold both classes. "
            "Fill the missing values with data.impute_mean, or raise split.holdout."
        )
    curve = r.roc(outcomes, scores)
    return Gini(2 * float(curve.auc) - 1, RISING if curve.direction == "<" else FALLING)
