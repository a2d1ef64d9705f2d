"""The arithmetic of `extended.py` on a million values at once, with the same bits.

A value of 64 bits is held as the exact sum of two doubles, by the error-free sums and products of Dekker (1971). Each
step is a numpy call of its own, so none is fused. Any value whose rounding is in doubt is left to `Extended`.
"""

import math
from operator import add
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rparity.r.arguments import Doubles
from rparity.r.extended import PRECISION, Extended, add_in_order, extended

# Between this and its reciprocal, no product of two deviations leaves the range of doubles or loses a low bit.
LARGEST_TAME = 1e40
# Fewer terms than this are added faster one by one.
SHORTEST_RUN = 300
# A product's low part is right to 2**-40 of the last bit, so it rounds the right way unless this near to a tie.
NEAR_TIE = 2.0**-30
SPLITTER = 2.0**27 + 1


class Pairs(NamedTuple):
    high: Doubles
    low: Doubles  # at most half a unit in the last place of `high`

    @classmethod
    def of(cls, values: Doubles) -> "Pairs":
        return cls(values, np.zeros(len(values)))

    @classmethod
    def repeating(cls, value: Extended, count: int) -> "Pairs":
        return cls(*(np.broadcast_to(part, count) for part in _parts(value)))

    def at(self, row: int) -> Extended:
        return extended(self.high[row]) + self.low[row]


def are_tame(values: Doubles) -> NDArray[np.bool_]:
    """Which values the functions here can take."""
    sizes = np.abs(values)
    return (sizes < LARGEST_TAME) & ((sizes > 1 / LARGEST_TAME) | (sizes == 0))


def subtract(left: Doubles, right: Pairs) -> Pairs:
    high, low = _exact_sum(left, -right.high)
    low, lost = _exact_sum(low, -right.low)
    result, near_tie = _rounded(_exact_sum(high, low))
    for row in np.flatnonzero(near_tie & (lost != 0)).tolist():
        result.high[row], result.low[row] = _parts(extended(left[row]) - right.at(row))
    return result


def multiply(left: Pairs, right: Pairs) -> Pairs:
    (a, b), (c, d) = _halves(left.high), _halves(right.high)
    high = left.high * right.high
    low = (a * c - high + a * d + b * c + b * d) + (left.high * right.low + left.low * right.high)
    result, near_tie = _rounded(_exact_sum(high, low))
    for row in np.flatnonzero(near_tie & ((left.low != 0) | (right.low != 0))).tolist():
        result.high[row], result.low[row] = _parts(left.at(row) * right.at(row))
    return result


def add_up(terms: Pairs) -> Extended:
    """The sum from the first term to the last, rounded at each step."""
    high, low = terms.high[present := terms.high != 0], terms.low[present]
    if not high.size:
        return Extended(0)
    unit = math.frexp(np.abs(high).min())[1] - PRECISION - 1
    high, low = np.ldexp(high, -unit), np.ldexp(low, -unit)
    total = done = 0
    for start, end in _steady_runs(high):
        total = _add_singly(total, high[done:start], low[done:start])
        total, done = _add_steadily(total, high[start:end], low[start:end]), end
    return Extended(_add_singly(total, high[done:], low[done:]), unit)


def bounds_of_sum(terms: Pairs) -> tuple[float, float]:
    """Two numbers that `add_up` lies between, found without rounding step by step."""
    total = math.fsum(terms.high.tolist()) + float(terms.low.sum())
    # A step is off by at most 2**-64 of the sum so far. Four times that covers the errors of this estimate too.
    doubt = float(np.abs(np.cumsum(terms.high)).sum()) * 2.0 ** (2 - PRECISION) + abs(total) * 2.0**-51
    return total - doubt, total + doubt


def _add_singly(total: int, high: Doubles, low: Doubles) -> int:
    terms = map(int, high.tolist())
    return add_in_order(total, map(add, terms, map(int, low.tolist())) if low.any() else terms)


def _steady_runs(terms: Doubles) -> list[tuple[int, int]]:
    """The long stretches of terms before and after each of which the sum surely has one exponent."""
    if len(terms) < SHORTEST_RUN:
        return []
    sizes = np.abs(np.cumsum(terms))
    doubt = np.cumsum(sizes + np.abs(terms)) * 2.0**-52
    exponents = np.frexp(sizes + doubt)[1]
    is_sure = sizes - doubt > np.ldexp(0.5, exponents)
    is_steady = is_sure[1:] & is_sure[:-1] & (exponents[1:] == exponents[:-1])
    runs = np.flatnonzero(np.diff(is_steady, prepend=False, append=False)).reshape(-1, 2) + 1
    return runs[runs[:, 1] - runs[:, 0] >= SHORTEST_RUN].tolist()


def _add_steadily(total: int, high: Doubles, low: Doubles) -> int:
    """While the sum's last place stays put, each term is rounded to it on its own. Only a tie looks at the sum."""
    place = total.bit_length() - PRECISION
    parts = np.ldexp([high, low], -place)
    wholes = np.rint(parts)
    fraction, lost = _exact_sum(*(parts - wholes))
    ties = np.flatnonzero(np.abs(fraction) == 0.5)
    if place < 0 or lost[ties].any():
        return _add_singly(total, high, low)
    # Whole doubles of up to 66 bits are cut in two, so that 64-bit integers add them exactly.
    tops = np.rint(wholes[0] * 2.0**-32)
    bottoms = (wholes[0] - tops * 2.0**32 + wholes[1] + np.rint(fraction)).astype(np.int64)
    units = total >> place
    # A tie leaves the sum even, so the next one moves it only if what was added between them is odd.
    is_odd = np.diff(np.cumsum(bottoms)[ties], prepend=units & 1) & 1
    moves = int(np.sum(np.sign(fraction[ties]) * is_odd))
    return units + (int(tops.astype(np.int64).sum()) << 32) + int(bottoms.sum()) + moves << place


def _rounded(value: Pairs) -> tuple[Pairs, NDArray[np.bool_]]:
    """To 64 bits; and where that was all but a tie."""
    significand, exponent = np.frexp(value.high)
    just_below_a_power = (np.abs(significand) == 0.5) & (significand * value.low < 0)
    place = exponent - PRECISION - just_below_a_power
    units = np.ldexp(value.low, -place)
    wholes = np.rint(units)
    return Pairs(value.high, np.ldexp(wholes, place)), np.abs(units - wholes) > 0.5 - NEAR_TIE


def _exact_sum(left: Doubles, right: Doubles) -> Pairs:
    high = left + right
    from_right = high - left
    return Pairs(high, (left - (high - from_right)) + (right - from_right))


def _halves(values: Doubles) -> tuple[Doubles, Doubles]:
    spread = values * SPLITTER
    top = spread - (spread - values)
    return top, values - top


def _parts(value: Extended) -> tuple[float, float]:
    return float(value), float(value - float(value))
