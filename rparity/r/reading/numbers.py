"""R's parser of numbers.

It is not correctly rounded: it gathers the digits in a long double and scales that by a power of ten, so about one
ordinary decimal in 2,500 lands one bit from Python's `float`.
"""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from rparity.r.arguments import Doubles

LongDoubles = NDArray[np.longdouble]

BLANKS = " \t\n\r\f\v"
DECIMAL = re.compile(r"([+-]?)(?=\.?[0-9])([0-9]*)\.?([0-9]*)(?:[eE]([+-]?)([0-9]*))?")
HEXADECIMAL = re.compile(r"[+-]?0[xX](?=\.?[0-9a-fA-F])[0-9a-fA-F]*(\.[0-9a-fA-F]*(?=[pP]))?([pP][+-]?[0-9]+)?")
NOT_FINITE = re.compile(r"[+-]?(nan|inf|infinity)", re.IGNORECASE | re.ASCII)
# This many digits fit a long double's 64 bits, so gathering them rounds nothing.
EXACT_DIGITS = 19
LARGEST_EXPONENT = 9999
# Below this power of ten R scales in two steps, lest the divisor overflow.
TINY_EXPONENT = -300
# And below this one its last bits are those of a product with the reciprocal.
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
    values = np.full(len(distinct), np.nan)
    rows, signs, digits, exponents = [], [], [], []
    for row, text in enumerate(distinct):
        if match := DECIMAL.fullmatch(text):
            sign, whole, fraction, exponent_sign, exponent = match.groups()
            rows.append(row)
            signs.append(-1.0 if sign == "-" else 1.0)
            digits.append(whole + fraction)
            exponents.append((_exponent(exponent_sign, exponent) if exponent else 0) - len(fraction))
        elif NOT_FINITE.fullmatch(text):
            values[row] = float(text)
        elif HEXADECIMAL.fullmatch(text):
            values[row] = _hexadecimal(text)
    with np.errstate(all="ignore"):
        values[rows] = _scaled(digits, np.array(exponents, np.int64)) * signs
    return values[codes]


def _exponent(sign: str, digits: str) -> int:
    size = min(int(digits.lstrip("0")[:5] or 0), LARGEST_EXPONENT)
    return -size if sign == "-" else size


def _hexadecimal(text: str) -> float:
    try:
        return float.fromhex(text)
    except OverflowError:
        return -np.inf if text[0] == "-" else np.inf


def _scaled(digits: list[str], exponents: NDArray[np.int64]) -> Doubles:
    values = _gathered(digits)
    lengths = np.fromiter(map(len, digits), np.int64, len(digits))
    for row in np.flatnonzero(exponents + lengths < TINY_EXPONENT):
        for _ in range(lengths[row]):
            values[row] /= 10
        exponents[row] += lengths[row]
    powers = powers_of_ten(np.abs(exponents))
    scaled = np.where(exponents < 0, values / powers, values * powers)
    tiny = exponents < SMALLEST_DIVIDED
    scaled[tiny] = values[tiny] * powers_of_ten(-exponents[tiny], np.divide)
    return np.where(values == 0, 0, scaled).astype(np.float64)


def _gathered(digits: list[str]) -> LongDoubles:
    values = np.array([int(text[:EXACT_DIGITS]) for text in digits], np.uint64).astype(np.longdouble)
    for row, text in enumerate(digits):
        for digit in text[EXACT_DIGITS:]:
            values[row] = 10 * values[row] + int(digit)
    return values


def powers_of_ten(exponents: NDArray[np.int64], gather: np.ufunc = np.multiply) -> LongDoubles:
    """By repeated squaring, which rounds otherwise than `pow` past 10^27. Dividing gives the reciprocals."""
    powers, square = np.ones(exponents.size, np.longdouble), np.longdouble(10)
    for bit in range(int(exponents.max(initial=0)).bit_length()):
        gather(powers, square, out=powers, where=exponents >> bit & 1 == 1)
        square *= square
    return powers
