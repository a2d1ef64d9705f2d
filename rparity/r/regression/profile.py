"""R's `confint` of a glm: intervals from the profile likelihood (Venables and Ripley 2002, section 8.4).

R does not solve for the limits. It profiles each coefficient on a grid, draws a spline through the signed
root of the rise in deviance, and reads the limits off that by linear interpolation; so do we.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import special

from rparity.errors import InputError
from rparity.r.arguments import Doubles
from rparity.r.regression.fitting import solve
from rparity.r.regression.limits import tails_of
from rparity.r.regression.linear_fit import LinearFit
from rparity.r.regression.spline import fmm_spline

# R's grid. The limits in fixtures/regression/confint.R pin these: any other grid moves them.
STEPS_TO_REACH = 5  # on each side, were the profile a straight line
MOST_STEPS = 9
SPLINE_POINTS_PER_STEP = 3
# How far a profiled fit may come out better than the fit itself. No fixture pins its size: it only
# decides whether a fit that has not converged is refused.
DEVIANCE_SLACK = 1e-3


class Profiler:
    """Finds the limits of one coefficient after another, and gathers the warnings of its fits."""

    def __init__(self, fit: LinearFit, level: float) -> None:
        if fit.family.estimates_dispersion and not fit.dispersion > 0:
            raise InputError("The model leaves no residual variation, so its likelihood cannot be profiled.")
        self._fit, self._level = fit, level
        self.warnings: list[str] = []

    def limits(self, column: int) -> Doubles:
        if not self._fit.kept[column]:
            return np.full(2, np.nan)
        below, above = (list(self._one_side(column, sign)) for sign in (-1, 1))
        values, roots = np.array([*reversed(below), (self._fit.solution.coefficients[column], 0.0), *above]).T
        grid = np.linspace(values[0], values[-1], SPLINE_POINTS_PER_STEP * len(values))
        curve, group = np.unique(fmm_spline(values, roots, grid), return_inverse=True)
        cutoffs = special.ndtri(tails_of(self._level))
        return np.interp(cutoffs, curve, np.bincount(group, grid) / np.bincount(group), left=np.nan, right=np.nan)

    def _reach(self) -> float:
        """The signed root at which profiling stops, a little beyond the limits."""
        probability = 1 - (1 - self._level) / 4
        if not self._fit.family.estimates_dispersion:
            return float(np.sqrt(2 * special.gammaincinv(0.5, probability)))  # the quantile of chi-square on 1 df
        freedom = self._fit.row_count - len(self._fit.design.names)
        if freedom < 1:
            raise InputError("The model has no more rows than columns, so its likelihood cannot be profiled.")
        return float(np.sqrt(special.fdtri(1, freedom, probability)))

    def _one_side(self, column: int, sign: int) -> Iterator[tuple[float, float]]:
        """Pairs of the coefficient's value and the signed root, going out from the estimate."""
        fit, reach = self._fit, self._reach()
        problem, eta = fit.problem, fit.solution.eta
        others = problem.x[:, fit.kept & (np.arange(problem.x.shape[1]) != column)]
        for step in range(1, MOST_STEPS + 1):
            distance = sign * step * (reach / STEPS_TO_REACH) * fit.std_errors.iloc[column]
            value = fit.solution.coefficients[column] + distance
            try:
                held = solve(replace(problem, x=others, offset=problem.offset + problem.x[:, column] * value), eta=eta)
            except InputError:
                raise InputError(
                    f"{fit.design.names[column]} cannot be profiled: there is no valid fit at {value:.6g}. "
                    "Leave it out of parm, or choose another link."
                ) from None
            self.warnings += held.warnings
            rise = (held.deviance - fit.deviance) / fit.dispersion
            if not rise > -DEVIANCE_SLACK:
                raise InputError("The profile fits better than the model, which had not converged. Raise maxit.")
            eta, root = held.eta, np.sqrt(max(rise, 0))
            yield value, sign * root
            if root >= reach:
                return
