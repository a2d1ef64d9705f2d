"""R's `fisher.test`."""

import math
import sys
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from rparity.errors import InputError, RWarning
from rparity.r.arguments import Doubles, coverage, finite_number, refuse_options
from rparity.r.hypothesis_tests.inputs import alternative_of, checked_counts, contingency_table
from rparity.r.hypothesis_tests.larger_tables import EQUAL_SHARE, exact_p_value
from rparity.r.hypothesis_tests.result import HypothesisTest
from rparity.r.hypothesis_tests.roots import find_root

METHOD = "Fisher's Exact Test for Count Data"
MOST_COUNTED = 50_000_000


def fisher_test(
    x: Any,
    y: Any = None,
    *,
    alternative: str = "two.sided",
    or_: float = 1,
    conf_int: bool = True,
    conf_level: float = 0.95,
    simulate_p_value: bool = False,
    workspace: int | None = None,
    **unported: Any,
) -> HypothesisTest:
    """`fisher.test(x, y, or = , alternative = , conf.int = , conf.level = )`.

    The two-sided p-value sums the tables that are no likelier than this one; those within 1e-7 of it tie, and count.
    A 2 x 2 table also gets the conditional estimate of its odds ratio, not scipy's ad/bc. R finds that and its limits
    to about four digits, and these are R's.

    Args:
        x: A table of counts of shape (r, c), such as `r.table(a, b)`; or, with `y`, a vector of n classes.
        y: The n classes to cross with `x`, by position. Pairs with a missing value are left out. As in R, a
            factor's unused levels count towards the shape.
        alternative: For a 2 x 2 table, "two.sided", or that the odds ratio is "less" or "greater" than `or_`.
        or_: For a 2 x 2 table, the odds ratio under the null hypothesis.
        conf_int: Whether to find the limits of the odds ratio.
        conf_level: Their coverage.
        simulate_p_value: False. R's simulation, for larger tables, is not ported.
        workspace: Has no effect: it changes no result in R, only how large a table R takes.
    """
    alternative, counts = alternative_of(alternative), _table(x, y)
    is_square = counts.shape == (2, 2)
    refuse_options("fisher_test", unported | ({"simulate_p_value": True} if simulate_p_value and not is_square else {}))
    if not is_square:
        return HypothesisTest(method=METHOD, p_value=exact_p_value(counts), alternative=alternative)
    level, law = coverage(conf_level, "conf_level"), _FirstCell(counts)
    if (null := finite_number(or_, "or_")) < 0:
        raise InputError(f"or_, an odds ratio, cannot be negative, but is {null:g}.")
    tail = (1 - level) / 2 if alternative == "two.sided" else 1 - level
    limits = None
    if conf_int:
        lower = 0.0 if alternative == "less" else law.lower_limit(tail)
        limits = np.array([lower, math.inf if alternative == "greater" else law.upper_limit(tail)])
    return HypothesisTest(
        method=METHOD,
        p_value=min(
            1.0, {"less": law.at_most, "greater": law.at_least, "two.sided": law.no_likelier}[alternative](null)
        ),
        alternative=alternative,
        null_value=null,
        estimate=law.estimate(),
        conf_int=limits,
        conf_level=level if conf_int else None,
    )


def _table(x: Any, y: Any) -> Doubles:
    if np.ndim(x) < 2 and y is None:
        raise InputError("fisher_test needs a table of counts, or two vectors.")
    counts = checked_counts(x if np.ndim(x) > 1 else contingency_table(x, y, keep_unused=True))
    if min(counts.shape) < 2 or counts.sum() > MOST_COUNTED:
        raise InputError(f"The table needs two rows and two columns or more, and at most {MOST_COUNTED:,} in all.")
    if ((whole := np.rint(counts)) != counts).any():
        warnings.warn("'x' has been rounded to integer", RWarning, stacklevel=3)
    return whole


class _FirstCell:
    """The noncentral hypergeometric law of a 2 x 2 table's first count, given its margins and an odds ratio."""

    def __init__(self, counts: Doubles) -> None:
        (a, b), (c, d) = counts
        self._excess = np.arange(-min(a, d), min(b, c) + 1)  # over the count that was seen
        self._seen = int(min(a, d))
        self._null_excess = float((b * c - a * d) / max(1, counts.sum()))
        before = self._excess[:-1]
        steps = np.log((b - before) * (c - before) / ((a + before + 1) * (d + before + 1)))
        # Summed outward from the mode, so that the likely tables keep their digits.
        mode = np.count_nonzero(steps > 0)
        self._logs = np.concatenate([-np.cumsum(steps[:mode][::-1])[::-1], [0], np.cumsum(steps[mode:])])

    def _chances(self, ratio: float) -> Doubles:
        if ratio == 0:
            return np.eye(1, self._excess.size)[0]
        logs = self._logs + math.log(ratio) * self._excess
        weights = np.exp(logs - logs.max())
        return weights / weights.sum()

    def at_most(self, ratio: float) -> float:
        return float(self._chances(ratio)[: self._seen + 1].sum())

    def at_least(self, ratio: float) -> float:
        return float(self._chances(ratio)[self._seen :].sum())

    def no_likelier(self, ratio: float) -> float:
        chances = self._chances(ratio)
        return float(chances[chances <= chances[self._seen] * (1 + EQUAL_SHARE)].sum())

    def estimate(self) -> float:
        if self._seen == 0 or self._excess[-1] == 0:
            return math.inf if self._seen else 0.0
        return _ratio_where(self._mean_excess)

    def _mean_excess(self, ratio: float) -> float:
        # The search compares its two ends, which can tie. So the one that has a closed form takes no rounding error.
        return self._null_excess if ratio == 1 else float(np.sum(self._excess * self._chances(ratio)))

    def lower_limit(self, tail: float) -> float:
        return _ratio_where(lambda ratio: self.at_least(ratio) - tail) if self._seen else 0.0

    def upper_limit(self, tail: float) -> float:
        return _ratio_where(lambda ratio: tail - self.at_most(ratio)) if self._excess[-1] else math.inf


def _ratio_where(rising: Callable[[float], float]) -> float:
    """The odds ratio at which `rising` is 0. R looks for it, or for its reciprocal, between 0 and 1."""
    if rising(1) >= 0:
        return find_root(rising, 0, 1)
    return 1 / find_root(lambda reciprocal: rising(1 / reciprocal), sys.float_info.epsilon, 1)
