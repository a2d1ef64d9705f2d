"""R's `round`, as it is since R 4.0.0."""

import math
import sys
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rparity.errors import InputError, NotPortedError
from rparity.r.arguments import Doubles, doubles
from rparity.r.extended import Extended
from rparity.r.reading.numbers import power_of_ten


def round(x: Any, digits: float = 0) -> Any:
    """`round(x, digits)`, as since R 4.0.0.

    Of the two neighbours with that many decimals it takes the nearer as doubles measure it, and the even one on a
    tie. `np.round` and Python's `round` each differ from that: at 0.15, 0.35, 0.45 and 1.05, for one decimal.

    Args:
        x: A number, an array, a Series or a data frame. The result has the same shape and labels, in doubles.
        digits: The number of decimals; -2 rounds to hundreds.
    """
    if not isinstance(digits, Real) or math.isnan(digits):
        raise InputError(f"digits must be one number, not {digits!r}.")
    if abs(digits) > sys.float_info.max_10_exp:
        raise NotPortedError(f"round to more than {sys.float_info.max_10_exp} digits either way is not ported.")
    if isinstance(x, pd.DataFrame):
        return x.apply(round, digits=digits)
    rounded = _rounded(doubles(x), math.floor(digits + 0.5)).reshape(np.shape(x), order="F")
    if isinstance(x, pd.Series):
        return pd.Series(rounded, x.index, name=x.name)
    return rounded if rounded.ndim else float(rounded)


@np.errstate(all="ignore")
def _rounded(values: Doubles, digits: int) -> Doubles:
    if digits == 0:
        return np.rint(values)
    power = power_of_ten(abs(digits))
    scale, sizes = float(power if digits > 0 else Extended(1) / power), np.abs(values)
    units = np.floor(sizes * scale)
    down, up = units / scale, np.ceil(sizes * scale) / scale
    goes_down = (sizes - down < up - sizes) | ((sizes - down == up - sizes) & (units % 2 == 0))
    # A double holds 15 figures; asking for more leaves it as it is.
    figures = digits + (np.frexp(sizes)[1] - 0.5) * math.log10(2)
    kept = (figures > sys.float_info.dig) | ~np.isfinite(values)
    return np.where(kept, values, np.copysign(np.where(goes_down, down, up), values))
