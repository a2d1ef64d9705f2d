"""Orthogonal polynomials, for `poly` and for the contrasts of ordered factors.

They come from the three-term recurrence (Kennedy and Gentle 1980, pp. 343-4) that R's `predict` uses too.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from rparity.errors import InputError, NotPortedError
from rparity.r.arguments import Doubles
from rparity.r.statistics import mean

# R orthogonalises the powers of x by QR, which loses the share of digits by which a power shrinks when the
# lower ones are taken out. Below this share R's own rounding error shows by the ninth digit.
SMALLEST_SHARE = 1e-6


@dataclass(frozen=True)
class OrthogonalPolynomials:
    centre: float
    shifts: tuple[float, ...]  # R's alpha, less the centre
    square_norms: tuple[float, ...]  # of the degrees from 0 up

    @classmethod
    def fitted_to(cls, x: Doubles, degree: int) -> "OrthogonalPolynomials":
        if not np.isfinite(x).all():
            raise InputError("poly() takes no missing or infinite values. Omit those rows, or use raw = TRUE.")
        if degree >= (distinct := np.unique(x).size):
            raise InputError(f"The degree of poly() must be less than the number of distinct values, {distinct}.")
        centre = mean(x)
        x = x - centre
        previous, current = np.zeros_like(x), np.ones_like(x)
        shifts, norms = [], [1.0, float(x.size)]
        for power in range(1, degree + 1):
            shifts.append(float(np.sum(x * current**2)) / norms[-1])
            previous, current = current, (x - shifts[-1]) * current - norms[-1] / norms[-2] * previous
            norms.append(float(np.sum(current**2)))
            if not norms[-1] > SMALLEST_SHARE**2 * np.sum(x ** (2 * power)):
                raise NotPortedError(
                    f"R's orthogonal polynomial of degree {power} on these values is spoilt by its own "
                    "rounding, which is not ported. Use a lower degree or, for a factor, an unordered one."
                )
        return cls(centre, tuple(shifts), tuple(norms[1:]))

    def at(self, x: Doubles) -> Doubles:
        """One column for each degree from 1 up."""
        x = x - self.centre
        norms = (1.0, *self.square_norms)
        columns = [np.zeros_like(x), np.ones_like(x)]
        for degree, shift in enumerate(self.shifts):
            columns.append((x - shift) * columns[-1] - norms[degree + 1] / norms[degree] * columns[-2])
        return np.column_stack(columns[2:]) / np.sqrt(norms[2:])


@cache
def polynomial_contrasts(level_count: int) -> tuple[Doubles, tuple[str, ...]]:
    """R's `contr.poly`, and its column names."""
    scores = np.arange(1.0, level_count + 1)
    names = (".L", ".Q", ".C", *(f"^{degree}" for degree in range(4, level_count)))
    return OrthogonalPolynomials.fitted_to(scores, level_count - 1).at(scores), names[: level_count - 1]
