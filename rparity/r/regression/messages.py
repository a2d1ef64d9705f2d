"""The warnings of `lm` and `glm`, in R's words."""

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
PERFECT_SUMMARY = "essentially perfect fit: summary may be unreliable"
PERFECT_STEP = "attempting model selection on an essentially perfect fit is nonsense"
PERFECT_ANOVA = "ANOVA F-tests on an essentially perfect fit are unreliable"
FUTURE_RESPONSES = "predictions on current data refer to _future_ responses"
WEIGHTS_OF_THE_FIT = "assuming prediction variance inversely proportional to weights used for fitting"
CONSTANT_VARIANCE = "Assuming constant prediction variance even though model fit is weighted"
F_TEST_INAPPROPRIATE = "using F test with {} is inappropriate"
NO_INTERCEPT = "No intercept: vifs may not be sensible."


def give(messages: Iterable[str]) -> None:
    """Raise each warning once, at the line that called our caller."""
    for message in dict.fromkeys(messages):
        warnings.warn(message, RWarning, stacklevel=3)
