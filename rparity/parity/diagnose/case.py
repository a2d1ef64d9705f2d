"""What a signature has to go on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from rparity.parity.compare.cells import UNLIKE_ANY, on_one_scale
from rparity.parity.compare.outcome import Fault, Outcome
from rparity.parity.compare.pieces import Strip
from rparity.parity.content import Array, Content, Numbers
from rparity.parity.diagnose.lineage import Lineage

# An identity between R's numbers and the port's holds to the default tolerance.
SAME = 1e-6
NOTHING = np.empty(0)


def close(a: ArrayLike, b: ArrayLike, rtol: float = SAME, atol: float = 1e-9) -> bool:
    """Whether there are numbers to compare, and they agree cell by cell."""
    left, right = np.asarray(a, float), np.asarray(b, float)
    fits = left.size > 0 and right.size > 0 and (left.shape == right.shape or right.ndim == 0)
    return fits and bool(np.allclose(left, right, rtol, atol, equal_nan=True) and not np.isnan(left).all())


def correlation(a: Numbers, b: Numbers) -> float:
    """NaN where either does not vary."""
    finite = np.isfinite(a) & np.isfinite(b)
    return float(np.corrcoef(a[finite], b[finite])[0, 1]) if finite.sum() > 2 else np.nan


def are_whole(numbers: Numbers) -> bool:
    return numbers.size > 0 and bool(np.all(numbers == np.round(numbers)))


def are_binary(numbers: Numbers) -> bool:
    return numbers.size > 0 and bool(np.all((numbers == 0) | (numbers == 1)))


def are_probabilities(numbers: Numbers) -> bool:
    return numbers.size > 0 and bool(np.all((numbers >= 0) & (numbers <= 1)))


@dataclass(frozen=True)
class Case:
    outcome: Outcome
    fault: Fault
    r: Lineage
    python: Lineage

    @property
    def strip(self) -> Strip | None:
        return self.fault.piece if isinstance(self.fault.piece, Strip) else None

    @property
    def sides(self) -> tuple[Content | None, Content | None]:
        """The two things that differ, as they were lined up."""
        piece = self.fault.piece
        if isinstance(piece, Strip):
            return piece.layout, Array(piece.python, piece.layout.shape, piece.layout.names)
        return piece.r, piece.python

    @cached_property
    def numbers(self) -> tuple[Numbers, Numbers]:
        """Every cell of the strip at fault. Both are empty for text, times or a mismatch."""
        strip = self.strip
        if strip is None or (strip.r.is_text and strip.python.is_text) or strip.r.is_time or strip.python.is_time:
            return NOTHING, NOTHING
        r, python = on_one_scale(strip.r, strip.python)
        return (NOTHING, NOTHING) if UNLIKE_ANY in r or UNLIKE_ANY in python else (r, python)

    @cached_property
    def wrong(self) -> tuple[Numbers, Numbers]:
        """The numbers that differ."""
        r, python = self.numbers
        return (r[self.fault.positions], python[self.fault.positions]) if r.size else (r, python)

    @cached_property
    def relative_gap(self) -> float:
        """The worst difference, over the largest of R's numbers. NaN where it has no meaning."""
        (r, python), scale = self.wrong, np.abs(self.numbers[0])
        return float(np.abs(python - r).max() / scale[np.isfinite(scale)].max(initial=0)) if r.size else np.nan
