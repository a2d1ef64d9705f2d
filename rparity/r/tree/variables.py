"""A formula as rpart reads it: a response, and one predictor for each term."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from rparity.errors import InputError, NotPortedError
from rparity.r.arguments import Doubles, one_of
from rparity.r.formula.evaluation import Evaluator
from rparity.r.formula.frame import ModelFrame
from rparity.r.formula.syntax import Name
from rparity.r.formula.terms import Terms, expand_terms
from rparity.r.formula.vectors import Vector

NA_ACTIONS = ("rpart", "omit", "fail")


def tree_frame(formula: str, table: pd.DataFrame, weights: Doubles | None, na_action: str) -> ModelFrame:
    """The variables on the rows that R keeps. Text becomes a factor of the values left."""
    one_of(na_action, NA_ACTIONS, "na_action")
    terms = expand_terms(formula, table.columns)
    _refuse_other_terms(terms)
    evaluator = Evaluator(terms.formula.text, table, {})
    variables = [evaluator.variable(node) for node in terms.variables]
    for label, vector in zip(terms.variable_labels, variables, strict=True):
        if vector.is_matrix:
            raise NotPortedError(f"{label} is a matrix, which is not ported in a tree. Give its columns one by one.")
    kept = _kept_rows(terms, variables, weights, na_action)
    if not kept.any():
        raise InputError(
            f"No row is left for the tree: of the {len(table):,} in the data, none has the values that it needs."
        )
    variables = [vector.take(kept) for vector in variables]
    variables = [each.with_levels(each.present_levels()) if each.kind == "text" else each for each in variables]
    extras = {"weights": np.ones(np.count_nonzero(kept)) if weights is None else weights[kept]}
    return ModelFrame(terms, tuple(variables), extras, kept, evaluator.learned, tuple(evaluator.warnings))


def without_rows(frame: ModelFrame) -> ModelFrame:
    """What a fit keeps of its frame, in order to read new data."""
    return replace(frame, variables=tuple(vector.take(np.arange(0)) for vector in frame.variables), extras={})


def predictor_positions(terms: Terms) -> dict[str, int]:
    """Each predictor's position among the variables, by the name that a tree gives it."""
    return {_name(terms, position): position for (position,) in terms.terms}


def predictor_lines(vectors: Iterable[Vector]) -> Doubles:
    """One line for each predictor. A factor gives its level from 0."""
    return np.array([vector.values for vector in vectors], np.float64)


def _name(terms: Terms, position: int) -> str:
    node = terms.variables[position]
    return node.name if isinstance(node, Name) else terms.variable_labels[position]


def _refuse_other_terms(terms: Terms) -> None:
    if not terms.has_response or not terms.terms:
        raise InputError(f"A tree needs a response and a predictor, as in 'y ~ x', not {terms.formula.text!r}.")
    for term, label in zip(terms.terms, terms.labels, strict=True):
        if len(term) > 1:
            raise InputError(f"A tree finds interactions itself and takes none as a term. Leave out {label}.")
        if term == (0,):
            raise InputError(f"The response {label} cannot be a predictor too.")
    if terms.offsets:
        raise NotPortedError("An offset in a tree is not ported.")
    if not terms.intercept:
        raise NotPortedError("Without an intercept R's tree loses its first predictor. Leave out the - 1 or the + 0.")


def _kept_rows(terms: Terms, variables: list[Vector], weights: Doubles | None, na_action: str) -> np.ndarray:
    # As in R, the weights count as a predictor, and so does a variable that the formula takes out.
    columns = [vector.missing() for vector in variables]
    missing = np.array(columns if weights is None else [*columns, np.isnan(weights)])
    if na_action == "rpart":
        return ~missing[0] & ~missing[1:].all(axis=0)
    if na_action == "fail" and missing.any():
        label = (*terms.variable_labels, "weights")[int(missing.any(axis=1).argmax())]
        raise InputError(f'{label} has missing values, which na_action="fail" refuses.')
    return np.asarray(~missing.any(axis=0))
