"""R's `chisq.test`."""

import sys
import warnings
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from rparity.errors import InputError, RWarning
from rparity.r.arguments import Doubles, doubles, refuse_options
from rparity.r.hypothesis_tests.inputs import checked_counts, contingency_table
from rparity.r.hypothesis_tests.result import HypothesisTest

# R warns of an expected count below this, and forgives this much in the sum of `p`. fixtures/base/tests.R pins both.
FEWEST_EXPECTED = 5
SUM_SLACK = sys.float_info.epsilon**0.5


@np.errstate(all="ignore")
def chisq_test(
    x: Any,
    y: Any = None,
    correct: bool = True,
    p: Any = None,
    rescale_p: bool = False,
    simulate_p_value: bool = False,
    **unported: Any,
) -> HypothesisTest:
    """`chisq.test(x, y, correct, p, rescale.p)`: of independence in a table, or of the fit of counts to `p`.

    Args:
        x: A table of counts of shape (r, c), such as `r.table(a, b)`; or a vector of k counts; or, with `y`, a vector
            of n classes.
        y: The n classes to cross with `x`, by position. Pairs with a missing value are left out.
        correct: Whether a 2 x 2 table gets Yates' correction, which never exceeds the difference itself.
        p: For a vector of counts, its k probabilities; by default equal.
        rescale_p: Whether to divide `p` by its sum.
        simulate_p_value: False. R's simulation is not ported.

    Returns:
        The test, with `observed`, `expected`, `residuals` and `stdres`.
    """
    refuse_options("chisq_test", unported | ({"simulate_p_value": True} if simulate_p_value else {}))
    if y is not None and (np.ndim(x) < 2 or 1 in np.shape(x)):
        x = contingency_table(x, y, keep_unused=False)
    observed = checked_counts(x)
    if not (total := observed.sum()):
        raise InputError("Every count is 0, so there is nothing to test.")
    if observed.ndim == 2 and min(observed.shape) > 1:
        rows, columns = observed.sum(axis=1, keepdims=True), observed.sum(axis=0)
        expected, freedom = rows * columns / total, (rows.size - 1) * (columns.size - 1)
        variances = expected * (1 - rows / total) * (1 - columns / total)
        yates = min(np.abs(observed - expected).min(), 0.5) if correct and freedom == 1 else 0
        method = "Pearson's Chi-squared test" + " with Yates' continuity correction" * bool(yates > 0)
    else:
        observed, x = observed.ravel(), x if np.ndim(x) == 1 else None
        chances = _probabilities(p, observed.size, rescale_p)
        expected, freedom, yates = total * chances, observed.size - 1, 0
        variances, method = expected * (1 - chances), "Chi-squared test for given probabilities"
    if (expected < FEWEST_EXPECTED).any():
        warnings.warn("Chi-squared approximation may be incorrect", RWarning, stacklevel=3)
    statistic = float(np.sum((np.abs(observed - expected) - yates) ** 2 / expected))
    return HypothesisTest(
        method=method,
        p_value=float(special.chdtrc(freedom, statistic)),
        statistic=statistic,
        statistic_name="X-squared",
        parameter=float(freedom),
        observed=_labelled(observed.copy(), x),
        expected=_labelled(expected, x),
        residuals=_labelled((observed - expected) / np.sqrt(expected), x),
        stdres=_labelled((observed - expected) / np.sqrt(variances), x),
    )


def _probabilities(p: Any, count: int, rescale: bool) -> Doubles:
    if count < 2:
        raise InputError("The test needs two counts or more.")
    chances = np.full(count, 1 / count) if p is None else doubles(p, "p")
    if chances.size != count or not (chances >= 0).all():
        raise InputError(f"p must be a probability for each of the {count:,} counts.")
    if abs(chances.sum() - 1) <= SUM_SLACK:
        return chances
    if not rescale:
        raise InputError(f"p sums to {chances.sum():.10g}, not 1. rescale_p=True divides it by its sum.")
    return chances / chances.sum()


def _labelled(values: Doubles, like: Any) -> Any:
    if isinstance(like, pd.DataFrame):
        return pd.DataFrame(values, like.index, like.columns)
    return pd.Series(values, like.index) if isinstance(like, pd.Series) else values
