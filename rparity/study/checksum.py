"""One number that stands for a whole vector of counts, so that a reference need not store the vector."""

import numpy as np
from numpy.typing import ArrayLike

# Each product, and the sum of the remainders, stays below 2^53, so R's doubles hold them exactly.
MODULUS = 1_000_003


def checksum(counts: ArrayLike) -> int:
    """The sum of each count times its position, modulo a prime. A change of order changes it too."""
    remainders = np.asarray(counts, np.int64) % MODULUS
    return int((remainders * np.arange(1, remainders.size + 1) % MODULUS).sum())
