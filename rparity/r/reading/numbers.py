"""R's parser of numbers.

It is not correctly rounded: it gathers the digits in a long double and scales that by a power of ten, so about one
ordinary decimal in 2,500 lands one bit from Python's `float`.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from rparity.r.arguments import Doubles
from rparity.r.extended import Extended

BLANKS = " \t\n\r\f\v"
DECIMAL = re.compile(r"([+-]?)(?=\.?[0-9])([0-9]*)\.?([0-9]*)(?:[eE]([+-]?)([0-9]*))?")
HEXADECIMAL = re.compile(r"[+-]?0[xX](?=\.?[0-9a-fA-F])[0-9a-fA-F]*(\.[0-9a-fA-F]*(?=[pP]))?([pP][+-]?[0-9]+)?")
NOT_FINITE = re.compile(r"[+-]?(nan|inf|infinity)", re.IGNORECASE | re.ASCII)
# This many digits fit a long double's 64 bits, so gathering them rounds nothing.
EXACT_DIGITS = 19
# And so do the powers of ten up to this one.
EXACT_POWER = 27
# Any larger exponent gives 0 or infinity just the same.
LARGEST_EXPONENT = 9999
# Below this power of ten R scales in two steps, lest the divisor overflow; fixtures/base/thresholds.R pins it.
TINY_EXPONENT = -300
# And below this one its last bits are those of a product with the reciprocal; fixtures/base/reading.R pins that.
SMALLEST_DIVIDED = -307


def is_number(text: str) -> bool:
    """Whether `as.numeric(text)` gives a number, Inf or NaN."""
    text = text.strip(BLANKS)
    return bool(DECIMAL.fullmatch(text) or NOT_FINITE.fullmatch(text) or HEXADECIMAL.fullmatch(text))


def parse_numbers(texts: Iterable[str | None]) -> Doubles:
    """`as.numeric(texts)`, to the last bit. What is missing or not a number becomes NaN."""
    positions: dict[str | None, int] = {}
    codes = [positions.setdefault(text, len(positions)) for text in texts]
    distinct = [text.strip(BLANKS) if isinstance(text, str) else "" for text in positions]
    return np.array([_number(text) for text in distinct], np.float64)[codes]


def _number(text: str) -> float:
    if match := DECIMAL.fullmatch(text):
        sign, whole, fraction, exponent_sign, exponent = match.groups()
        size = _decimal(whole + fraction, (_exponent(exponent_sign, exponent) if exponent else 0) - len(fraction))
        return -size if sign == "-" else size
    if NOT_FINITE.fullmatch(text):
        return float(text)
    return _hexadecimal(text) if HEXADECIMAL.fullmatch(text) else np.nan


def _exponent(sign: str, digits: str) -> int:
    size = min(int(digits.lstrip("0")[:5] or 0), LARGEST_EXPONENT)
    return -size if sign == "-" else size


def _hexadecimal(text: str) -> float:
    try:
        return float.fromhex(text)
    except OverflowError:
        return -np.inf if text[0] == "-" else np.inf


def _decimal(digits: str, exponent: int) -> float:
    if len(digits) <= EXACT_DIGITS and -EXACT_POWER <= exponent <= 0:
        # Rounding twice is rounding once, unless the 12 bits after a double's 53 are all but a tie.
        number, divisor = int(digits), 10**-exponent
        bits = (number << 160) // divisor or 1 << 64
        if bits >> bits.bit_length() - 65 & 0xFFF not in (0x7FF, 0x800):
            return number / divisor
    value = Extended(int(digits[:EXACT_DIGITS]))
    for digit in digits[EXACT_DIGITS:]:
        value = value * 10 + int(digit)
    if exponent + len(digits) < TINY_EXPONENT:
        for _ in digits:
            value /= 10
        exponent += len(digits)
    if exponent < SMALLEST_DIVIDED:
        return float(value * power_of_ten(-exponent, reciprocal=True))
    return float(value / power_of_ten(-exponent) if exponent < 0 else value * power_of_ten(exponent))


@lru_cache(maxsize=1024)
def power_of_ten(exponent: int, reciprocal: bool = False) -> Extended:
    """By repeated squaring, which rounds otherwise than `pow` past 10^27."""
    power, square = Extended(1), Extended(10)
    for bit in range(exponent.bit_length()):
        if exponent >> bit & 1:
            power = power / square if reciprocal else power * square
        square *= square
    return power
