"""R's `glm`: from a formula and a table to a fitted model."""

from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from rparity.errors import InputError
from rparity.r.arguments import Doubles, doubles, whole_number
from rparity.r.formula.design import Design, design_of
from rparity.r.formula.formula import Formula
from rparity.r.formula.frame import ModelFrame, as_table, model_frame, row_numbers
from rparity.r.formula.new_data import total_offset
from rparity.r.formula.terms import expand_terms
from rparity.r.regression import messages
from rparity.r.regression.call import EPSILON, MAXIT, GlmCall
from rparity.r.regression.families import family_named
from rparity.r.regression.fit import GlmFit
from rparity.r.regression.fitting import Problem, Solution, solve

MAX_ITERATIONS = 10_000


def glm(
    formula: str | Formula,
    data: Any,
    family: str = "gaussian",
    link: str | None = None,
    *,
    weights: Any = None,
    offset: Any = None,
    start: Any = None,
    epsilon: float = EPSILON,
    maxit: int = MAXIT,
    warn: bool = True,
) -> GlmFit:
    """`glm(formula, family(link), data, weights, offset = , start = , epsilon = , maxit = )`.

    `weights` and `offset` are vectors, read by position, or names of columns. Rows with an NA are omitted and
    unused levels dropped. R's warnings are kept in the fit's `warnings` and, if `warn`, raised as RWarning.
    """
    if not (isinstance(epsilon, Real) and 0 < epsilon < np.inf):
        raise InputError(f"epsilon must be a number above 0, not {epsilon!r}.")
    table = as_table(data)
    given = {"weights": weights, "offset": offset}
    call = GlmCall(
        # With pandas' copy-on-write this copies no data, and keeps later edits of the table out of `step`.
        table=table.copy(deep=False),
        family=family_named(family, link),
        extras={name: row_numbers(values, table, name) for name, values in given.items() if values is not None},
        offset_column=offset if isinstance(offset, str) else None,
        start=None if start is None else doubles(start, "start"),
        epsilon=float(epsilon),
        maxit=whole_number(maxit, "maxit", 1, MAX_ITERATIONS),
    )
    fit = fit_formula(formula, call)
    if warn:
        messages.give(fit.warnings)
    return fit


def fit_formula(formula: str | Formula, call: GlmCall) -> GlmFit:
    """Fit `formula` with the data and settings of `call`."""
    frame = frame_of(formula, call)
    design = design_of(frame)
    problem = problem_of(frame, design, call)
    if call.start is not None and len(call.start) != len(design.names):
        raise InputError(f"start needs one value for each of {', '.join(design.names)}, but has {len(call.start)}.")
    solution = solve(problem, call.start)
    null_deviance, null_warnings = _null_model(problem, solution, frame)
    notes = (*frame.warnings, *design.warnings, *problem.response.warnings, *solution.warnings, *null_warnings)
    return GlmFit(call, frame, design, problem, solution, null_deviance, tuple(dict.fromkeys(notes)))


def frame_of(formula: str | Formula, call: GlmCall) -> ModelFrame:
    terms = expand_terms(formula, call.table.columns.tolist())
    if not terms.has_response:
        raise InputError(f"The formula {terms.formula.text!r} has no response to the left of its '~'.")
    if not len(call.table):
        raise InputError("The data has no rows.")
    return model_frame(terms, call.table, call.extras, drop_unused_levels=True)


def problem_of(frame: ModelFrame, design: Design, call: GlmCall) -> Problem:
    variables, rows = dict(enumerate(frame.variables)), frame.row_count
    x = design.matrix(variables, rows)
    weights = frame.extras.get("weights", np.ones(rows))
    offset = total_offset(frame, variables, frame.extras.get("offset"))
    offset = np.zeros(rows) if offset is None else offset
    if not (np.isfinite(weights).all() and weights.min() >= 0):
        raise InputError("weights must be finite and not negative.")
    response = call.family.response(variables[0], weights, frame.terms.variable_labels[0])
    if not response.weights.any():
        raise InputError("Every row has a weight of 0, or no trials, so there is nothing to fit.")
    _refuse_infinite(x, design.names, frame)
    _refuse_infinite(offset[:, None], ("The offset",), frame)
    return Problem(x, response, offset, call.family, call.epsilon, call.maxit)


def _refuse_infinite(matrix: Doubles, names: tuple[str, ...], frame: ModelFrame) -> None:
    if not np.isfinite(matrix).all():
        row, column = np.argwhere(~np.isfinite(matrix))[0]
        position = np.flatnonzero(frame.complete)[row] + 1
        raise InputError(f"{names[column]} is {matrix[row, column]} in row {position:,}; a model needs finite values.")


def _null_model(problem: Problem, solution: Solution, frame: ModelFrame) -> tuple[float, tuple[str, ...]]:
    """The deviance with only the intercept and the offset, and the warnings of fitting that."""
    response, family = problem.response, problem.family
    if frame.terms.intercept and (frame.terms.offsets or "offset" in frame.extras):
        null = solve(replace(problem, x=problem.x[:, :1]), eta=family.link.function(solution.mu))
        return null.deviance, null.warnings + (messages.NULL_NOT_CONVERGED,) * (not null.converged)
    with np.errstate(all="ignore"):
        if frame.terms.intercept:
            mu = np.full(len(response.y), (response.weights * response.y).sum() / response.weights.sum())
        else:
            mu = family.link.inverse(problem.offset)
        return family.deviance(response, mu), ()
