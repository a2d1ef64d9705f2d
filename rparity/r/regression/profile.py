"""R's `confint` of a glm: intervals from the profile likelihood (Venables and Ripley 2002, section 8.4).

R does not solve for the limits. It profiles each coefficient on a grid, draws a spline through the signed
root of the rise in deviance, and reads the limits off that by linear interpolation; so do we.
"""

from collections.abc import Iterator
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from rparity.errors import InputError, suggestion
from rparity.r.arguments import Doubles, whole_number
from rparity.r.regression import messages
from rparity.r.regression.fit import GlmFit, require_fit
from rparity.r.regression.fitting import solve
from rparity.r.regression.spline import fmm_spline
from rparity.r.regression.summary import dispersion_warnings

STEPS_TO_REACH = 5  # on each side, were the profile a straight line
MOST_STEPS = 9
SPLINE_POINTS_PER_STEP = 3
DEVIANCE_SLACK = 1e-3  # how far a profiled fit may come out better than the fit itself


def confint(fit: GlmFit, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
    """`confint(fit, parm, level)`, with a row for each coefficient.

    `parm` holds names, or positions from 1. A limit that the profile does not reach is NaN.
    """
    require_fit(fit, "confint")
    if not (isinstance(level, Real) and 0 < float(level) < 1):
        raise InputError(f"level must be between 0 and 1, such as 0.95, not {level!r}.")
    if fit.family.estimates_dispersion and not fit.dispersion > 0:
        raise InputError("The model leaves no residual variation, so its likelihood cannot be profiled.")
    tails = np.array([(1 - level) / 2, 1 - (1 - level) / 2])
    columns = _chosen(parm, fit.design.names)
    notes = [*dispersion_warnings(fit), *fit.problem.response.warnings]
    limits = np.full((len(columns), 2), np.nan)
    for row, column in enumerate(columns):
        if fit.solution.kept[column]:
            limits[row] = _limits(_profile(fit, column, _reach(fit, level), notes), stats.norm.ppf(tails))
    messages.give(notes)
    return pd.DataFrame(limits, [fit.design.names[column] for column in columns], _percent_labels(tails))


def _chosen(parm: Any, names: tuple[str, ...]) -> list[int]:
    if parm is None:
        return list(range(len(names)))
    wanted = [parm] if np.ndim(parm) == 0 else list(parm)
    for name in wanted:
        if isinstance(name, str) and name not in names:
            raise InputError(f"The model has no coefficient {name!r}.{suggestion(name, names)}")
    return [
        names.index(one) if isinstance(one, str) else whole_number(one, "parm", 1, len(names)) - 1 for one in wanted
    ]


def _reach(fit: GlmFit, level: float) -> float:
    """The signed root at which profiling stops, a little beyond the limits."""
    probability = 1 - (1 - level) / 4
    if not fit.family.estimates_dispersion:
        return float(np.sqrt(stats.chi2.ppf(probability, 1)))
    freedom = fit.frame.row_count - len(fit.design.names)
    if freedom < 1:
        raise InputError("The model has no more rows than columns, so its likelihood cannot be profiled.")
    return float(np.sqrt(stats.f.ppf(probability, 1, freedom)))


def _profile(fit: GlmFit, column: int, reach: float, notes: list[str]) -> Doubles:
    """Pairs of a coefficient's value and the signed root, ascending."""
    below, above = (list(_one_side(fit, column, sign, reach, notes)) for sign in (-1, 1))
    return np.array([*reversed(below), (fit.solution.coefficients[column], 0.0), *above])


def _one_side(fit: GlmFit, column: int, sign: int, reach: float, notes: list[str]) -> Iterator[tuple[float, float]]:
    problem, eta = fit.problem, fit.solution.eta
    others = problem.x[:, fit.solution.kept & (np.arange(problem.x.shape[1]) != column)]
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
        notes += held.warnings
        rise = (held.deviance - fit.deviance) / fit.dispersion
        if not rise > -DEVIANCE_SLACK:
            raise InputError("Profiling has found a better solution, so the fit had not converged. Raise maxit.")
        eta, root = held.eta, np.sqrt(max(rise, 0))
        yield value, sign * root
        if root >= reach:
            return


def _limits(profile: Doubles, cutoffs: Doubles) -> Doubles:
    values, roots = profile.T
    grid = np.linspace(values[0], values[-1], SPLINE_POINTS_PER_STEP * len(values))
    curve, group = np.unique(fmm_spline(values, roots, grid), return_inverse=True)
    return np.interp(cutoffs, curve, np.bincount(group, grid) / np.bincount(group), left=np.nan, right=np.nan)


def _percent_labels(tails: Doubles) -> list[str]:
    return [f"{round(100 * tail, 1):g} %" for tail in tails.tolist()]
