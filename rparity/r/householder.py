"""R's `qr`: Householder reflections as in LINPACK (Dongarra and others 1979, chapter 9), without a BLAS.

Each product is rounded and each sum runs in order, so the bits are those of R with its reference BLAS, on any host.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rparity.r.arguments import Doubles

# The default `tol` of R's `qr` and `lm`; fixtures/base/thresholds.R pins it.
TOLERANCE = 1e-7
# So many cells are reflected at once, to stay in the processor's cache.
BLOCK_CELLS = 32_768


@dataclass(frozen=True)
class Qr:
    kept: NDArray[np.bool_]  # the columns that the earlier ones do not all but span
    root: Doubles  # the upper triangle R, of the kept columns
    reflectors: tuple[Doubles, ...]  # the kth acts on the rows from k on

    @classmethod
    def of(cls, x: Doubles, tolerance: float = TOLERANCE) -> Self:
        """Going from the left, pass over each column that keeps under `tolerance` of its length."""
        lines = np.array(x.T, np.float64, order="C")
        thresholds = [tolerance * (_length(line) or 1.0) for line in lines]
        kept, rank = np.zeros(len(lines), bool), 0
        reflectors = []
        for column, line in enumerate(lines):
            if rank == len(x) or (length := _length(line[rank:])) < thresholds[column]:
                continue
            if rank < len(x) - 1:
                length = -length if line[rank] < 0 else length
                reflector = line[rank:] * (1 / length)
                reflector[0] += 1
                _reflect(lines[column + 1 :, rank:], reflector)
                line[rank] = -length
                reflectors.append(reflector)
            kept[column], rank = True, rank + 1
        return cls(kept, np.triu(lines[kept, :rank].T), tuple(reflectors))

    def rotate(self, y: Doubles) -> Doubles:
        """Q'y, which R calls the effects."""
        lines = np.array([y])
        for row, reflector in enumerate(self.reflectors):
            _reflect(lines[:, row:], reflector)
        return lines[0]

    def rotate_back(self, effects: Doubles) -> Doubles:
        """Q times `effects`."""
        lines = np.array([effects])
        for row, reflector in reversed(list(enumerate(self.reflectors))):
            _reflect(lines[:, row:], reflector)
        return lines[0]

    def coefficients(self, effects: Doubles) -> Doubles:
        """Of the kept columns, by back-substitution."""
        values = effects[: len(self.root)].copy()
        for column in reversed(range(len(values))):
            values[column] /= self.root[column, column]
            values[:column] -= values[column] * self.root[:column, column]
        return values


def _length(values: Doubles) -> float:
    # Scaling by a power of two changes no digit, and keeps the squares in range.
    exponent = math.frexp(np.abs(values).max())[1]
    scaled = np.ldexp(values, -exponent)
    return float(np.ldexp(np.sqrt(np.add.accumulate(scaled * scaled)[-1]), exponent))


def _reflect(lines: Doubles, reflector: Doubles) -> None:
    height = max(1, BLOCK_CELLS // len(reflector))
    for start in range(0, len(lines), height):
        block = lines[start : start + height]
        work = block * reflector
        shares = np.add.accumulate(work, axis=1)[:, -1:] / reflector[0]
        block -= np.multiply(shares, reflector, out=work)
