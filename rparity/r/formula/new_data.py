"""The variables of a fitted model, computed on new rows and coded as they were in the fit."""

import pandas as pd

from rparity.errors import InputError
from rparity.r.arguments import Doubles
from rparity.r.formula.evaluation import Evaluator
from rparity.r.formula.frame import ModelFrame
from rparity.r.formula.vectors import Vector

LEVELS_SHOWN = 8


def new_variables(frame: ModelFrame, table: pd.DataFrame) -> tuple[dict[int, Vector], list[str]]:
    """The variables that `frame` predicts from, by position, on every row of `table`; and any warnings."""
    terms = frame.terms
    evaluator = Evaluator(terms.formula.text, table, frame.learned)
    needs_response = any(term[0] == 0 and len(term) > 1 for term in terms.terms)
    first = int(terms.has_response and not needs_response)
    variables = {
        index: _as_fitted(evaluator.variable(terms.variables[index]), frame.variables[index], label)
        for index, label in enumerate(terms.variable_labels[first:], first)
    }
    return variables, evaluator.warnings


def total_offset(frame: ModelFrame, variables: dict[int, Vector], given: Doubles | None) -> Doubles | None:
    """The sum of the `given` offset and those in the formula, if there is any."""
    for index in frame.terms.offsets:
        offset = variables[index]
        if offset.has_levels or offset.is_matrix:
            raise InputError(f"{frame.terms.variable_labels[index]} must be one number for each row.")
        given = offset.values if given is None else given + offset.values
    return given


def _as_fitted(new: Vector, fitted: Vector, label: str) -> Vector:
    if _type(new) != _type(fitted):
        raise InputError(f"{label} was fitted as {_type(fitted)}, but is {_type(new)} in the new data.")
    if not fitted.has_levels:
        return new
    recoded = new.with_levels(fitted.levels)
    if recoded is not new and (unseen := sorted(set(new.present_levels()) - set(fitted.levels))):
        raise InputError(
            f"{label} has the new level{'s' * (len(unseen) > 1)} {_listed(unseen)}, unseen in the rows "
            f"that the model was fitted on. Those have {_listed(list(fitted.levels))}."
        )
    return Vector(fitted.kind, recoded.values, fitted.levels)


def _type(vector: Vector) -> str:
    return "a factor or text" if vector.has_levels else "logical" if vector.kind == "logical" else "numeric"


def _listed(levels: list[str]) -> str:
    more = f" and {len(levels) - LEVELS_SHOWN:,} more" if len(levels) > LEVELS_SHOWN else ""
    return ", ".join(map(repr, levels[:LEVELS_SHOWN])) + more
