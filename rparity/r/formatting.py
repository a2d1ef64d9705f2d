"""Values as R writes them in labels."""

import math
from datetime import datetime
from numbers import Integral, Real
from typing import Any

import numpy as np

# As ?as.character says; the numeric levels in fixtures/base/factors.R pin it.
SIGNIFICANT_DIGITS = 15


def as_character(value: Any) -> str:
    """`as.character(value)` for one value that is not missing: TRUE, 2, 0.1, 1e+05."""
    if isinstance(value, str):
        return str(value)
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, Integral):
        return str(value)
    if isinstance(value, Real):
        return _double_as_character(float(value))
    return str(value).removesuffix(" 00:00:00") if isinstance(value, datetime) else str(value)


def _double_as_character(value: float) -> str:
    """The fewest digits that give the value to 15 figures, in fixed notation unless that is wider."""
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Inf" if value > 0 else "-Inf"
    mantissa, exponent = f"{abs(value):.{SIGNIFICANT_DIGITS - 1}e}".split("e")
    mantissa = mantissa.rstrip("0").rstrip(".")
    decimals = max(0, len(mantissa.replace(".", "")) - 1 - int(exponent))
    shortest = min(f"{abs(value):.{decimals}f}", f"{mantissa}e{exponent}", key=len)
    return "-" + shortest if value < 0 else shortest
