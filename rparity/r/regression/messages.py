"""The warnings of `glm`, in R's words."""

import warnings
from collections.abc import Iterable

from rparity.errors import RWarning

NOT_CONVERGED = "glm.fit: algorithm did not converge"
AT_BOUNDARY = "glm.fit: algorithm stopped at boundary value"
PROBABILITIES_0_OR_1 = "glm.fit: fitted probabilities numerically 0 or 1 occurred"
RATES_0 = "glm.fit: fitted rates numerically 0 occurred"
DIVERGED = "step size truncated due to divergence"
OUT_OF_BOUNDS = "step size truncated: out of bounds"
NULL_NOT_CONVERGED = "fitting to calculate the null deviance did not converge -- increase 'maxit'?"
FRACTIONAL_SUCCESSES = "non-integer #successes in a binomial glm!"
FRACTIONAL_COUNTS = "non-integer counts in a binomial glm!"
FRACTIONAL_EVENTS = "non-integer x = {:f}"
ZERO_WEIGHTS = "observations with zero weight not used for calculating dispersion"
RANK_DEFICIENT = "prediction from a rank-deficient fit may be misleading"


def give(messages: Iterable[str]) -> None:
    """Raise each warning once, at the line that called our caller."""
    for message in dict.fromkeys(messages):
        warnings.warn(message, RWarning, stacklevel=3)
