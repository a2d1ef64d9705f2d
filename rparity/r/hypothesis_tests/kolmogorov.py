"""R's `ks.test`."""

import math
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import stats

from rparity.errors import InputError, NotPortedError, RWarning
from rparity.r.arguments import Doubles, doubles, refuse_options
from rparity.r.hypothesis_tests.inputs import alternative_of, samples
from rparity.r.hypothesis_tests.kolmogorov_laws import limit_tail, one_sample_tail, two_sample_tail
from rparity.r.hypothesis_tests.result import HypothesisTest

# By default p-values are exact below this size, or below this product of two sizes, as ?ks.test says.
EXACT_BELOW, EXACT_BELOW_PRODUCT = 100, 10_000
METHOD = "{} {}-sample Kolmogorov-Smirnov test"
STATISTIC_NAMES = {"two.sided": "D", "greater": "D^+", "less": "D^-"}
DISTRIBUTIONS: dict[str, Callable[..., Doubles]] = {
    "pnorm": lambda q, mean=0, sd=1: stats.norm.cdf(q, mean, sd),
    "punif": lambda q, min=0, max=1: stats.uniform.cdf(q, min, max - min),
    "pexp": lambda q, rate=1: stats.expon.cdf(q * rate),
    "plnorm": lambda q, meanlog=0, sdlog=1: stats.lognorm.cdf(q, sdlog, scale=math.exp(meanlog)),
    "plogis": lambda q, location=0, scale=1: stats.logistic.cdf(q, location, scale),
    "pgamma": lambda q, shape, rate=1, scale=1: stats.gamma.cdf(q * rate / scale, shape),
    "pweibull": lambda q, shape, scale=1: stats.weibull_min.cdf(q / scale, shape),
    "pbeta": lambda q, shape1, shape2: stats.beta.cdf(q, shape1, shape2),
    "pchisq": lambda q, df: stats.chi2.cdf(q, df),
    "pt": lambda q, df: stats.t.cdf(q, df),
}


def ks_test(
    x: Any,
    y: Any = None,
    *parameters: float,
    alternative: str = "two.sided",
    exact: bool | None = None,
    simulate_p_value: bool = False,
    data: Any = None,
    **named_parameters: float,
) -> HypothesisTest:
    """`ks.test(x, y, ..., alternative = , exact = )`: the largest gap between two distribution functions.

    Tied values move their distribution function at once. The exact p-value of two samples allows for ties; the other
    p-values do not, and come with R's warning.

    Args:
        x: A vector of numbers, whose missing values are left out; or a formula such as "score ~ group", in which
            the group's first level gives x and its second y.
        y: A second vector; a distribution function; or R's name of one: "pnorm", "punif", "pexp", "plnorm", "plogis",
            "pgamma", "pweibull", "pbeta", "pchisq" or "pt". After a formula, the data.
        parameters: Of that distribution, in R's order.
        alternative: "two.sided", or that the distribution function of x is somewhere "less" or "greater".
        exact: Whether the p-value is exact. By default it is for one sample of under 100 values without ties, and for
            two whose sizes multiply to under 10,000. Otherwise it is from the limiting law, which scipy's is not.
        simulate_p_value: False. R's simulation is not ported.
        data: The data frame for a formula.
        named_parameters: Of the distribution, under R's names.
    """
    refuse_options("ks_test", {"simulate_p_value": True} if simulate_p_value else {})
    alternative = alternative_of(alternative)
    if is_one_sample := isinstance(y, str) or callable(y):
        values = np.sort(samples(x, None, data)[0])
        gaps = _distribution(y, values, parameters, named_parameters) - np.arange(values.size) / values.size
        statistic, size = _largest(1 / values.size - gaps, gaps, alternative), float(values.size)
        has_ties = np.unique(values).size < values.size
        exact = values.size < EXACT_BELOW and not has_ties if exact is None else exact
        p_value = one_sample_tail(statistic, values.size, alternative) if exact else math.nan
        note = "ties should not be present for the Kolmogorov-Smirnov test" * has_ties
    else:
        refuse_options("ks_test", named_parameters)
        first, second = samples(x, y, data)
        if second is None or parameters:
            raise InputError(
                "ks_test needs a second sample, or else a distribution such as 'pnorm' and its parameters."
            )
        m, n = first.size, second.size
        pooled = np.unique(np.concatenate([first, second]))
        from_first, from_second = (np.searchsorted(np.sort(sample), pooled, "right") for sample in (first, second))
        leads = from_first * n - from_second * m
        widest = int(_largest(leads, -leads, alternative))
        statistic, size = widest / (m * n), m * n / (m + n)
        exact = m * n < EXACT_BELOW_PRODUCT if exact is None else exact
        p_value = two_sample_tail(widest, m, n, from_first + from_second, alternative) if exact else math.nan
        note = "p-value will be approximate in the presence of ties" * (pooled.size < m + n and not exact)
    if note:
        warnings.warn(note, RWarning, stacklevel=2)
    return HypothesisTest(
        method=METHOD.format("Exact" if exact else "Asymptotic", "one" if is_one_sample else "two"),
        p_value=p_value if exact else limit_tail(statistic * math.sqrt(size), alternative),
        statistic=statistic,
        statistic_name=STATISTIC_NAMES[alternative],
        alternative=alternative,
    )


def _largest(above: Any, below: Any, alternative: str) -> float:
    return float({"greater": above, "less": below, "two.sided": np.maximum(above, below)}[alternative].max())


def _distribution(given: Any, values: Doubles, parameters: tuple[float, ...], named: dict[str, float]) -> Doubles:
    if isinstance(given, str) and given not in DISTRIBUTIONS:
        raise NotPortedError(f"The distribution {given!r} is not ported. These are: {', '.join(DISTRIBUTIONS)}.")
    try:
        chances = doubles(DISTRIBUTIONS.get(given, given)(values, *parameters, **named), "The distribution function")
    except TypeError as error:
        raise InputError(f"The distribution function does not take these parameters: {error}.") from error
    if chances.size != values.size or not ((chances >= 0) & (chances <= 1)).all():
        raise InputError("The distribution function must give a probability for each value. Check its parameters.")
    return chances
