"""The confidence level that every interval and test here shares."""

from scipy import stats

from rparity.results.rates import Interval

SIGNIFICANCE = 0.05


def normal_interval(estimate: float, error: float) -> Interval:
    reach = float(stats.norm.isf(SIGNIFICANCE / 2)) * error
    return estimate - reach, estimate + reach


def t_interval(estimate: float, error: float, df: int, tail: float = SIGNIFICANCE / 2) -> Interval:
    reach = float(stats.t.isf(tail, df)) * error
    return estimate - reach, estimate + reach
