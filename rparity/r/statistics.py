"""R's descriptive statistics, to the last bit. NaN stands for NA, and spreads unless `na_rm` is set.

R adds in order, in long double; numpy adds in pairs, in double.
"""

import math
import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rparity.errors import InputError, NotPortedError, RWarning
from rparity.r.arguments import Doubles, doubles
from rparity.r.long_arithmetic import Deviations, corrected_mean, long_mean, long_sum

# Makes the median absolute deviation estimate a normal's sd; the default of ?mad.
MAD_CONSTANT = 1.4826
# McGill, Tukey and Larsen (1978): the notch is the median +- this many IQR / sqrt(n), as in ?boxplot.stats.
NOTCH_WIDTH = 1.58


def sum(x: ArrayLike, na_rm: bool = False) -> float:
    """`sum(x, na.rm)`, added in order with R's 80 bits.

    Args:
        x: Numbers or logicals, of any shape.
        na_rm: Whether to leave out missing values, which otherwise make the result NaN.
    """
    return long_sum(_values(x, na_rm))


def mean(x: ArrayLike, trim: float = 0.0, na_rm: bool = False) -> float:
    """`mean(x, trim, na.rm)`, with R's 80 bits and its correcting pass. The mean of nothing is NaN.

    Args:
        x: Numbers or logicals, of any shape.
        trim: The share of the values to leave out at each end, rounded down to a count. From 0.5 it gives the median.
        na_rm: Whether to leave out missing values, which otherwise make the result NaN.
    """
    values = _values(x, na_rm)
    if trim >= 0.5:
        return median(values)
    if trim > 0 and not np.isnan(values).any():
        cut = math.floor(values.size * trim)
        values = np.sort(values)[cut : values.size - cut]
    # Integers add exactly, so R makes no correcting pass over them.
    exact = getattr(getattr(x, "dtype", None), "kind", "f") in "biu"
    return long_mean(values) if exact else corrected_mean(values)


def var(x: ArrayLike, na_rm: bool = False) -> float:
    """`var(x, na.rm = )`. The divisor is n - 1, so under two values give NaN.

    Args:
        x: A vector of numbers or logicals.
        na_rm: Whether to leave out missing values, which otherwise make the result NaN.
    """
    if getattr(x, "ndim", 1) > 1:
        raise NotPortedError("var of a matrix or a data frame is a covariance matrix, which is not ported.")
    values = _values(x, na_rm)
    if values.size < 2 or not np.isfinite(values).all():
        return math.nan
    deviations = Deviations(values)
    return float(deviations.sum_of_products(deviations) / (values.size - 1))


def sd(x: ArrayLike, na_rm: bool = False) -> float:
    """`sd(x, na.rm)`. The divisor is n - 1, where numpy's is n.

    Args:
        x: Numbers or logicals, of any shape.
        na_rm: Whether to leave out missing values, which otherwise make the result NaN.
    """
    return math.sqrt(var(doubles(x), na_rm))


def median(x: ArrayLike, na_rm: bool = False) -> float:
    """`median(x, na.rm)`: of an even count, the mean of the middle two.

    Args:
        x: Numbers or logicals, of any shape.
        na_rm: Whether to leave out missing values, which otherwise make the result NaN.
    """
    return sorted_median(np.sort(_values(x, na_rm)))


def sorted_median(values: Doubles) -> float:
    """The median of values in rising order, any NaN last."""
    if not values.size or math.isnan(values[-1]):
        return math.nan
    lower, upper = values[(values.size - 1) // 2], values[values.size // 2]
    return float(lower) if lower == upper else corrected_mean(np.array([lower, upper]))


@np.errstate(all="ignore")
def mad(x: ArrayLike, center: float | None = None, constant: float = MAD_CONSTANT, na_rm: bool = False) -> float:
    """`mad(x, center, constant, na.rm)`: the median distance from the median, times 1.4826.

    Args:
        x: Numbers or logicals, of any shape.
        center: What to measure from; by default the median.
        constant: The factor, which scipy leaves at 1.
        na_rm: Whether to leave out missing values, which otherwise make the result NaN.
    """
    values = _values(x, na_rm)
    return constant * median(np.abs(values - (median(values) if center is None else center)))


@dataclass(frozen=True, eq=False)
class BoxplotStats:
    """What `boxplot.stats` returns.

    Attributes:
        stats: The lower whisker, the lower hinge, the median, the upper hinge and the upper whisker.
        n: The number of values that are not missing.
        conf: The two ends of the notch.
        out: The values beyond the whiskers, in their first order.
    """

    stats: Doubles
    n: int
    conf: Doubles
    out: Doubles


@np.errstate(all="ignore")
def boxplot_stats(x: ArrayLike, coef: float = 1.5) -> BoxplotStats:
    """`boxplot.stats(x, coef)`: Tukey's hinges, which are not `quantile`'s quartiles.

    Args:
        x: Numbers, of any shape. Missing values are left out.
        coef: How many box lengths a whisker may reach; a value at just that distance is no outlier. With 0 the whiskers
            reach the extremes.
    """
    if not coef >= 0:
        raise InputError(f"coef, the whiskers' reach in box lengths, must be 0 or more, not {coef!r}.")
    values = _values(x, na_rm=True)
    stats = _five_numbers(np.sort(values))
    box = stats[3] - stats[1]
    beyond = (values < stats[1] - coef * box) | (values > stats[3] + coef * box)
    if math.isnan(box):
        beyond = np.isinf(values)
    if coef == 0:
        beyond[:] = False
    if beyond.any():
        if beyond.all():
            warnings.warn("no non-missing arguments to min; returning Inf", RWarning, stacklevel=3)
        stats[[0, 4]] = values[~beyond].min(initial=np.inf), values[~beyond].max(initial=-np.inf)
    conf = stats[2] + np.array([-NOTCH_WIDTH, NOTCH_WIDTH]) * box / np.sqrt(values.size)
    return BoxplotStats(stats, values.size, conf, values[beyond])


def _five_numbers(ordered: Doubles) -> Doubles:
    count = ordered.size
    if not count:
        return np.full(5, np.nan)
    hinge = (count + 3) // 2 / 2
    depths = np.array([1, hinge, (count + 1) / 2, count + 1 - hinge, count]) - 1
    return 0.5 * (ordered[np.floor(depths).astype(int)] + ordered[np.ceil(depths).astype(int)])


def _values(x: ArrayLike, na_rm: bool) -> Doubles:
    values = doubles(x)
    return values[~np.isnan(values)] if na_rm else values
