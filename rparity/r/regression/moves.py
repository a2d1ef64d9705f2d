"""R's `drop1` and `add1`: what dropping or adding each single term would do to the AIC."""

from dataclasses import dataclass, replace

import numpy as np

from rparity.r.formula.design import Design, design_of
from rparity.r.formula.terms import Terms
from rparity.r.regression.fitting import Problem, Solution, solve
from rparity.r.regression.formula_fitting import frame_of, problem_of
from rparity.r.regression.least_squares import least_squares
from rparity.r.regression.linear_fit import LinearFit
from rparity.r.regression.scope import Candidate, candidates, changed


@dataclass(frozen=True)
class Move:
    sign: str
    term: Candidate
    df: int
    aic_change: float
    warnings: tuple[str, ...]


def drops(fit: LinearFit, terms: list[Candidate], k: float) -> list[Move]:
    present = candidates(fit.frame.terms)
    moves = []
    for term in terms:
        rest = [other for other in present if other.variables != term.variables]
        smaller = _fit_terms(fit, fit.problem, fit.frame.terms, fit.design, rest)
        moves.append(_move("-", term, fit, fit.solution, smaller, k))
    return moves


def additions(fit: LinearFit, terms: list[Candidate], k: float) -> list[Move]:
    """As in R, every trial takes its columns and its rows from the one model that has all of `terms`."""
    if not terms:
        return []
    addition = "".join(f" + {term.code}" for term in terms)
    frame = frame_of(changed(fit.frame.terms, addition, fit.call.table.columns.tolist()), fit.call)
    design = design_of(frame)
    problem = problem_of(frame, design, fit.call)
    present = candidates(fit.frame.terms)
    base = _fit_terms(fit, problem, frame.terms, design, present)
    moves = [
        _move("+", term, fit, base, _fit_terms(fit, problem, frame.terms, design, [*present, term]), k)
        for term in terms
    ]
    if frame.row_count < fit.frame.row_count:
        note = f"using the {frame.row_count}/{fit.frame.row_count} rows from a combined fit"
        moves[0] = replace(moves[0], warnings=(note, *moves[0].warnings))
    return moves


def _fit_terms(fit: LinearFit, problem: Problem, terms: Terms, design: Design, chosen: list[Candidate]) -> Solution:
    """Fit the intercept and the columns of the `chosen` terms, coded as they are in `design`."""
    wanted = {term.variables for term in chosen}
    is_chosen = np.array([True, *(term.variables in wanted for term in candidates(terms))])
    smaller = replace(problem, x=problem.x[:, is_chosen[list(design.assign)]])
    return least_squares(smaller) if fit.call.is_lm else solve(smaller)


def _move(sign: str, term: Candidate, fit: LinearFit, before: Solution, after: Solution, k: float) -> Move:
    """R ranks moves by the scaled deviance. For Gamma that only approximates the change in AIC."""
    with np.errstate(all="ignore"):
        deviances = np.array([before.deviance, after.deviance])
        rows = len(after.mu)
        scaled = rows * np.log(deviances / rows) if fit.family.name == "gaussian" else deviances / fit.dispersion
        change = float(scaled[1] - scaled[0]) + k * (after.rank - before.rank)
    return Move(sign, term, abs(after.rank - before.rank), change, after.warnings)
