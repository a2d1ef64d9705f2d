"""`bs` and `ns` of R's package splines, by de Boor's recurrence (A Practical Guide to Splines, chapters IX and X)."""

import math

import numpy as np

from rparity.errors import InputError, NotPortedError
from rparity.r.arguments import Doubles, whole_number
from rparity.r.formula.functions import flag, one_column, single_number
from rparity.r.formula.vectors import Vector
from rparity.r.quantiles import quantile

MAX_DEGREE = 20
MAX_KNOTS = 500
BEYOND_BOUNDARY = "some 'x' values beyond boundary knots may cause ill-conditioned bases"


class Spline:
    """What the two share: `knots`, in which each boundary stands `degree + 1` times."""

    def __init__(
        self,
        x: Vector,
        degree: int,
        fewest_columns: int,
        df: Vector | None = None,
        knots: Vector | None = None,
        intercept: Vector | None = None,
        boundary_knots: Vector | None = None,
    ) -> None:
        self.degree, self._first = degree, int(intercept is None or not flag(intercept, "intercept"))
        known = one_column(x)[~x.missing()]
        boundary = known if boundary_knots is None else one_column(boundary_knots)
        if boundary.size < 2 or not np.isfinite(boundary).all() or boundary.min() == boundary.max():
            raise InputError("A spline needs two different finite boundary knots, by default the range of its values.")
        self.low, self.high = boundary.min(), boundary.max()
        inner = np.empty(0) if knots is None else np.sort(one_column(knots))
        if knots is None and df is not None:
            least = fewest_columns + 1 - self._first
            count = whole_number(single_number(df, "df"), "df", least, MAX_KNOTS) - least
            inner = self._at_quantiles(known[(known >= self.low) & (known <= self.high)], count)
        if inner.size > MAX_KNOTS or not ((inner >= self.low) & (inner <= self.high)).all():
            raise NotPortedError(f"A spline is ported with up to {MAX_KNOTS} knots, all within its boundary knots.")
        self.knots = np.concatenate([[self.low] * (degree + 1), inner, [self.high] * (degree + 1)])

    def _at_quantiles(self, values: Doubles, count: int) -> Doubles:
        inner = quantile(values, np.linspace(0, 1, count + 2), names=False)[1:-1]
        if np.isin(inner, (self.low, self.high)).any():
            raise NotPortedError("A knot falls on a boundary, where versions of R differ. Give knots = c(...).")
        return inner

    def pieces(self) -> tuple[Doubles, Doubles]:
        """The breaks, and by power (falling), piece and column the coefficients around each piece's left end."""
        breaks = np.unique(self.knots)
        powers = range(self.degree, -1, -1)
        return breaks, np.array([self._basis(breaks[:-1], power) / math.factorial(power) for power in powers])

    def _basis(self, x: Doubles, derivative: int = 0) -> Doubles:
        """A row for each x. Past a boundary, the nearest piece goes on."""
        knots, degree = self.knots, self.degree
        first, last = knots.searchsorted(self.low, "right") - 1, knots.searchsorted(self.high) - 1
        piece = np.clip(knots.searchsorted(x, "right") - 1, first, last)
        heights = [np.ones_like(x)]  # of the splines that are not zero on each x's piece
        for order in range(1, degree + 1):
            raised = [np.zeros_like(x) for _ in range(order + 1)]
            for at, height in enumerate(heights):
                left, right = knots[piece + at + 1 - order], knots[piece + at + 1]
                falling, rising = (-order, order) if order > degree - derivative else (right - x, x - left)
                raised[at] += falling * (share := height / (right - left))
                raised[at + 1] += rising * share
            heights = raised
        basis = np.zeros((x.size, knots.size - degree - 1))
        np.put_along_axis(basis, piece[:, None] + np.arange(-degree, 1), np.column_stack(heights), axis=1)
        return np.where(np.isnan(x)[:, None], np.nan, basis[:, self._first :])


class BasisSpline(Spline):
    def __init__(self, x: Vector, degree: Vector | None = None, **options: Vector) -> None:
        power = 3 if degree is None else whole_number(single_number(degree, "degree"), "degree", 1, MAX_DEGREE)
        super().__init__(x, power, power, **options)

    def extrapolates(self, x: Vector) -> bool:
        return bool(((x.values < self.low) | (x.values > self.high)).any())

    def __call__(self, x: Vector) -> Vector:
        return Vector("double", self._basis(one_column(x)))


class NaturalSpline(Spline):
    """The cubic splines that have no curvature at the boundaries, and go on from there as straight lines.

    Of the many bases of these, R's is the one that a Householder QR of the two constraints leaves.
    """

    def __init__(self, x: Vector, **options: Vector) -> None:
        super().__init__(x, 3, 1, **options)
        with np.errstate(all="ignore"):
            curvatures = self._basis(np.array([self.low, self.high]), derivative=2)
        self._mixture = np.linalg.qr(curvatures.T, mode="complete")[0][:, 2:]

    def pieces(self) -> tuple[Doubles, Doubles]:
        breaks, inner = super().pieces()
        ends = np.array([self.low, self.high])
        slopes, reach = self._basis(ends, derivative=1), self.high - self.low
        lines = np.array([0 * slopes, 0 * slopes, slopes, self._basis(ends) - slopes * [[reach], [0]]])
        coefficients = np.concatenate([lines[:, :1], inner, lines[:, 1:]], axis=1) @ self._mixture
        return np.concatenate([[self.low - reach], breaks, [self.high + reach]]), coefficients

    def __call__(self, x: Vector) -> Vector:
        inside = np.clip(values := one_column(x), self.low, self.high)
        basis = self._basis(inside)
        beyond = np.abs(values - inside) > 0
        basis[beyond] += (values - inside)[beyond, None] * self._basis(inside[beyond], derivative=1)
        # A matrix product need not give equal rows equal bits.
        return Vector("double", sum(column[:, None] * row for column, row in zip(basis.T, self._mixture, strict=True)))  # type: ignore[arg-type]
