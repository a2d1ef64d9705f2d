"""R's `t.test`."""

import math
import sys
from typing import Any

import numpy as np
from scipy import special

from rparity.errors import InputError
from rparity.r.arguments import Doubles, coverage, finite_number, refuse_options
from rparity.r.hypothesis_tests.inputs import alternative_of, samples
from rparity.r.hypothesis_tests.result import HypothesisTest
from rparity.r.statistics import mean, var

# R refuses a standard error under this share of the mean; the constant samples of fixtures/base/tests.R pin it.
CONSTANT_SHARE = 10 * sys.float_info.epsilon


def t_test(
    x: Any,
    y: Any = None,
    alternative: str = "two.sided",
    mu: float = 0,
    paired: bool = False,
    var_equal: bool = False,
    conf_level: float = 0.95,
    *,
    data: Any = None,
    **unported: Any,
) -> HypothesisTest:
    """`t.test(x, y, alternative, mu, paired, var.equal, conf.level)`. Unlike scipy's, the default is Welch's test.

    Args:
        x: A vector of numbers, whose missing values are left out; or a formula such as "amount ~ group", in which
            the group's first level gives x and its second y.
        y: A second vector, or None for one sample. After a formula, the data.
        alternative: "two.sided", or that the mean of x (less that of y) is "less" or "greater" than `mu`.
        mu: The mean, or the difference of the means, under the null hypothesis.
        paired: Whether to test the differences of x and y, by position.
        var_equal: Whether to pool the two variances.
        conf_level: The coverage of `conf_int`.
        data: The data frame for a formula.
    """
    refuse_options("t_test", unported)
    alternative, mu, level = alternative_of(alternative), finite_number(mu, "mu"), coverage(conf_level, "conf_level")
    x, y = samples(x, y, data, paired)
    means = np.array([mean(sample) for sample in (x, y) if sample is not None])
    if not np.isfinite(means).all():
        raise InputError("A t test needs finite values.")
    if y is None:
        method, difference = "Paired t-test" if paired else "One Sample t-test", means[0]
        error, freedom = math.sqrt(var(x) / x.size), x.size - 1.0
    else:
        method, difference = "Two Sample t-test" if var_equal else "Welch Two Sample t-test", means[0] - means[1]
        error, freedom = _pooled(x, y) if var_equal else _welch(x, y)
    if math.isnan(error):
        raise InputError("There are too few values to estimate a variance.")
    if error < CONSTANT_SHARE * np.abs(means).max():
        raise InputError("The values are all but constant, so there is no variance to test by.")
    with np.errstate(all="ignore"):
        t = float((difference - mu) / error)
    below, above = special.stdtr(freedom, [t, -t])
    reach = special.stdtrit(freedom, 1 - (1 - level) / 2 if alternative == "two.sided" else level)
    limits = [-math.inf if alternative == "less" else t - reach, math.inf if alternative == "greater" else t + reach]
    return HypothesisTest(
        method=method,
        p_value=float({"less": below, "greater": above, "two.sided": 2 * min(below, above)}[alternative]),
        statistic=t,
        statistic_name="t",
        parameter=freedom,
        alternative=alternative,
        null_value=mu,
        estimate=float(means[0]) if y is None else means,
        conf_int=np.array([mu + float(limit) * error for limit in limits]),
        conf_level=level,
        stderr=error,
    )


def _pooled(x: Doubles, y: Doubles) -> tuple[float, float]:
    freedom = x.size + y.size - 2.0
    squares = sum((sample.size - 1) * var(sample) for sample in (x, y) if sample.size > 1)
    return math.sqrt(squares / freedom * (1 / x.size + 1 / y.size)) if freedom else math.nan, freedom


@np.errstate(all="ignore")
def _welch(x: Doubles, y: Doubles) -> tuple[float, float]:
    sizes = np.array([x.size, y.size])
    shares = np.array([var(x), var(y)]) / sizes
    return float(np.sqrt(shares.sum())), float(1 / np.sum((shares / shares.sum()) ** 2 / (sizes - 1)))
