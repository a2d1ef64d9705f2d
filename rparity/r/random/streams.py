"""Jumps of L'Ecuyer-CMRG, as `parallel::nextRNGStream` and `nextRNGSubStream` make them.

L'Ecuyer, Simard, Chen and Kelton (2002), "An object-oriented random-number package with many long streams and
substreams". Each half of the state follows a linear recurrence, so a jump is a power of its matrix.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from rparity.r.random.engines import LECUYER_FIRST_MODULUS, LECUYER_SECOND_MODULUS, Words

STREAM_LOG2_LENGTH = 127
SUBSTREAM_LOG2_LENGTH = 76
RECURRENCES = {LECUYER_FIRST_MODULUS: (-810728, 1403580, 0), LECUYER_SECOND_MODULUS: (-1370589, 0, 527612)}


def jumped(words: Words, log2_draws: int) -> Words:
    """The state 2 ** `log2_draws` draws after `words`."""
    halves = zip(RECURRENCES, words.reshape(2, 3).astype(object), strict=True)
    return np.concatenate([_jump(modulus, log2_draws) @ half % modulus for modulus, half in halves]).astype(np.uint32)


@cache
def _jump(modulus: int, log2_draws: int) -> NDArray[np.object_]:
    # Python's own integers, as the products pass 64 bits.
    matrix = np.array([(0, 1, 0), (0, 0, 1), RECURRENCES[modulus]], dtype=object)
    for _ in range(log2_draws):
        matrix = matrix @ matrix % modulus
    return matrix
