"""The 80-bit `long double` of R on x86-64, by exact arithmetic on integers, so the same on every host.

Each operation is exact, and then rounded to 64 significant bits, a tie to the even. There is no infinity, NaN or limit
to the exponent: callers deal with the first two, and sums and products of doubles never reach the last.
"""

import math
from collections.abc import Iterable

PRECISION = 64


class Extended:
    """The number `mantissa * 2**exponent`. The other side of an operator may be an int or a finite float."""

    __slots__ = ("exponent", "mantissa")

    def __init__(self, mantissa: int, exponent: int = 0) -> None:
        if (extra := mantissa.bit_length() - PRECISION) > 0:
            mantissa = (mantissa + (1 << extra - 1) - 1 + (mantissa >> extra & 1)) >> extra
            exponent += extra
        self.mantissa: int = mantissa
        self.exponent: int = exponent

    def __add__(self, other: "Extended | float") -> "Extended":
        other = extended(other)
        low, high = (self, other) if self.exponent < other.exponent else (other, self)
        return Extended(low.mantissa + (high.mantissa << high.exponent - low.exponent), low.exponent)

    def __neg__(self) -> "Extended":
        return Extended(-self.mantissa, self.exponent)

    def __sub__(self, other: "Extended | float") -> "Extended":
        return self + -extended(other)

    def __mul__(self, other: "Extended | float") -> "Extended":
        other = extended(other)
        return Extended(self.mantissa * other.mantissa, self.exponent + other.exponent)

    def __truediv__(self, other: "Extended | float") -> "Extended":
        other = extended(other)
        # One more bit, far below those that are kept, stands for any remainder: it is all that rounding asks of it.
        quotient, remainder = divmod(self.mantissa << 3 * PRECISION, other.mantissa)
        return Extended(2 * quotient + bool(remainder), self.exponent - other.exponent - 3 * PRECISION - 1)

    def sqrt(self) -> "Extended":
        shift = 3 * PRECISION + self.exponent % 2
        root = math.isqrt(square := self.mantissa << shift)
        return Extended(2 * root + (root * root < square), (self.exponent - shift) // 2 - 1)

    def __floor__(self) -> int:
        return self.mantissa << self.exponent if self.exponent >= 0 else self.mantissa >> -self.exponent

    def __float__(self) -> float:
        """The nearest double, a tie to the even."""
        try:
            return (self.mantissa << max(self.exponent, 0)) / (1 << max(-self.exponent, 0))
        except OverflowError:
            return math.inf if self.mantissa > 0 else -math.inf


def extended(value: Extended | float) -> Extended:
    if isinstance(value, Extended):
        return value
    numerator, denominator = value.as_integer_ratio()
    return Extended(numerator, 1 - denominator.bit_length())


def add_in_order(total: int, terms: Iterable[int]) -> int:
    """Add to `total` as `Extended` would, where all count in one unit. It spares an object for each term."""
    for term in terms:
        total += term
        if (extra := total.bit_length() - PRECISION) > 0:
            total = (total + (1 << extra - 1) - 1 + (total >> extra & 1)) >> extra << extra
    return total
