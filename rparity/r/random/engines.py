"""R's two uniform engines: Mersenne-Twister and L'Ecuyer-CMRG.

`words` is a uint32 array equal to `.Random.seed[-1]`: for Mersenne-Twister the position and then 624 words, for
L'Ecuyer-CMRG six words. Both engines make a 32-bit integer for each draw, which `to_uniform` scales into (0, 1).

Matsumoto and Nishimura (1998), "Mersenne Twister"; L'Ecuyer (1999), "Good parameters and implementations for
combined multiple recursive random number generators".
"""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

Words = NDArray[np.uint32]

TWISTER_DEGREE = 624
TWISTER_OFFSET = 397
TWISTER_SCALE = 2.0**-32
# R never returns 0: the twister's zero word becomes half of 1 / (2^32 - 1).
SMALLEST_UNIFORM = 0.5 * 2.328306437080797e-10

LECUYER_WORDS = 6
LECUYER_FIRST_MODULUS = 4294967087
LECUYER_SECOND_MODULUS = 4294944443
LECUYER_SCALE = 2.328306549295727688e-10


@njit(cache=True, nogil=True)
def fill_uniform(words: Words, out: NDArray[np.float64]) -> None:
    """Fill `out` with the next values of R's `unif_rand`, advancing `words` in place."""
    integers = np.empty(out.size, np.uint32)
    fill_integers(words, integers)
    scale = uniform_scale(words)
    for index in range(out.size):
        out[index] = to_uniform(integers[index], scale)


@njit(cache=True, nogil=True)
def fill_integers(words: Words, out: Words) -> None:
    """Fill `out` with the integers behind the next draws, advancing `words` in place."""
    if words.size == LECUYER_WORDS:
        _fill_lecuyer(words, out)
    else:
        _fill_twister(words, out)


@njit(cache=True, nogil=True)
def uniform_scale(words: Words) -> float:
    """The factor that takes this engine's integers into the unit interval."""
    return LECUYER_SCALE if words.size == LECUYER_WORDS else TWISTER_SCALE


@njit(cache=True, nogil=True)
def to_uniform(integer: int, scale: float) -> float:
    """The `runif(1)` value of one integer."""
    return integer * scale if integer else SMALLEST_UNIFORM


@njit(cache=True, nogil=True)
def _fill_twister(words: Words, out: Words) -> None:
    state = words[1:]
    position: Any = np.int64(words[0])
    filled = 0
    while filled < out.size:
        if position >= TWISTER_DEGREE:
            _twist(state)
            position = np.int64(0)
        count = min(TWISTER_DEGREE - position, out.size - filled)
        _temper(state[position : position + count], out[filled : filled + count])
        position += count
        filled += count
    words[0] = position


@njit(cache=True, nogil=True)
def _twist(state: Words) -> None:
    # Three stretches in place of a modulus, so that the compiler can use vector instructions.
    wrap = TWISTER_DEGREE - TWISTER_OFFSET
    for index in range(wrap):
        state[index] = _recur(state[index], state[index + 1], state[index + TWISTER_OFFSET])
    for index in range(TWISTER_OFFSET - 1):
        state[index + wrap] = _recur(state[index + wrap], state[index + wrap + 1], state[index])
    last = TWISTER_DEGREE - 1
    state[last] = _recur(state[last], state[0], state[TWISTER_OFFSET - 1])


@njit(cache=True, nogil=True)
def _recur(word: np.uint32, following: np.uint32, distant: np.uint32) -> np.uint32:
    joined = np.uint32((word & 0x80000000) | (following & 0x7FFFFFFF))
    return np.uint32(distant ^ (joined >> 1) ^ (0x9908B0DF if joined & 1 else 0))


@njit(cache=True, nogil=True)
def _temper(state: Words, out: Words) -> None:
    for index in range(out.size):
        word = np.uint32(state[index] ^ (state[index] >> 11))
        word = np.uint32(word ^ ((word << 7) & 0x9D2C5680))
        word = np.uint32(word ^ ((word << 15) & 0xEFC60000))
        out[index] = word ^ (word >> 18)


@njit(cache=True, nogil=True)
def _fill_lecuyer(words: Words, out: Words) -> None:
    x0, x1, x2 = np.int64(words[0]), np.int64(words[1]), np.int64(words[2])
    y0, y1, y2 = np.int64(words[3]), np.int64(words[4]), np.int64(words[5])
    for index in range(out.size):
        x0, x1, x2 = x1, x2, (1403580 * x1 - 810728 * x0) % LECUYER_FIRST_MODULUS
        y0, y1, y2 = y1, y2, (527612 * y2 - 1370589 * y0) % LECUYER_SECOND_MODULUS
        out[index] = x2 - y2 if x2 > y2 else x2 - y2 + LECUYER_FIRST_MODULUS
    words[0], words[1], words[2] = x0, x1, x2
    words[3], words[4], words[5] = y0, y1, y2
