"""A short cut where the host has 80-bit hardware, as on x86-64 Linux: the same bits as `extended.py`, sooner."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rparity.r.arguments import Doubles
from rparity.r.extended import PRECISION, Extended, extended

Long = np.longdouble
# Tried rather than read from the type's size: a system can set the hardware to round to fewer bits.
IS_PRESENT = bool(Long(1) + 2.0 ** (1 - PRECISION) > 1 and Long(1) + 2.0**-PRECISION == 1)


def add_up(terms: NDArray[Any]) -> Extended:
    return extended(np.add.accumulate(terms, dtype=Long)[-1]) if terms.size else Extended(0)


def subtract(values: Doubles, centre: Extended) -> NDArray[Any]:
    return values.astype(Long) - np.ldexp(Long(centre.mantissa), centre.exponent)
