"""Orthogonal polynomials, for `poly` and for the contrasts of ordered factors.

Those of `poly` come from the three-term recurrence (Kennedy and Gentle 1980, pp. 343-4) that R's `predict` uses too.
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from rparity.errors import InputError, NotPortedError
from rparity.r.arguments import Doubles
from rparity.r.householder import Qr
from rparity.r.long_arithmetic import long_sum
from rparity.r.statistics import mean

# R orthogonalises the powers of x by QR, which loses the share of digits by which a power shrinks when the
# lower ones are taken out. Below this share R's own rounding error shows by the ninth digit.
SMALLEST_SHARE = 1e-6
# With more levels, two builds of R differ from each other by over 1e-8. fixtures/base/matrices.R pins those up to here.
MOST_LEVELS = 26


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
    """R's `contr.poly` to the last bit, and its column names. R takes them from the QR of the scores' powers."""
    if level_count > MOST_LEVELS:
        raise NotPortedError(
            f"R's polynomial contrasts of {level_count:,} levels are spoilt by its own rounding; up to {MOST_LEVELS} "
            "are ported. Use an unordered factor, or as.numeric() of this one."
        )
    # Up to 17 levels the powers are exact. Past that their last bit is the C library's, here as in R.
    scores = [level - (level_count - 1) / 2 for level in range(level_count)]
    powers = np.array([[math.pow(score, power) for power in range(level_count)] for score in scores])
    # From 21 levels on R finds some powers dependent, and moves them to the end. Its contrasts are then still
    # orthogonal, but no longer polynomials.
    kept = (qr := Qr.of(powers)).kept
    diagonal = Qr.of(powers[:, np.argsort(~kept, kind="stable")], tolerance=0).root.diagonal()
    columns = [qr.rotate_back(column) for column in np.diag(diagonal)[1:]]
    names = (".L", ".Q", ".C", *(f"^{degree}" for degree in range(4, level_count)))
    contrasts = np.column_stack([column / np.sqrt(long_sum(column**2)) for column in columns])
    return contrasts, names[: level_count - 1]
