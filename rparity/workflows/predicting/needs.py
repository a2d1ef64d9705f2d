"""The columns that a model reads, and as what. A file of text does not say which are factors, but the model does."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from rparity.errors import InputError
from rparity.r.caret.train_fit import TrainFit
from rparity.r.forest.fit import ForestFit
from rparity.r.formula.frame import ModelFrame
from rparity.r.formula.syntax import Call, Chain, Group, Name, Node, Unary, names_in
from rparity.r.formula.terms import Terms
from rparity.r.regression.linear_fit import LinearFit
from rparity.r.regularised.cv_glmnet_fit import CvGlmnetFit
from rparity.r.tree.fit import RpartFit

READ_ORDER = {"<", ">", "<=", ">=", "as.numeric", "as.integer", "as.double"}
KEEP_LABELS = {"I", "factor", "as.factor", "ordered", "as.ordered", "as.character"}
READ_ANY = {"==", "!=", "%in%", "is.na", "ifelse", "relevel", "c", *KEEP_LABELS}


@dataclass(frozen=True)
class Need:
    # "ranks" are numbers, or the positions of a factor's levels, which the model did not store.
    kind: Literal["number", "logical", "levels", "ranks", "ordered ranks", "any"]
    levels: tuple[str, ...] = ()
    ordered: bool = False
    may_be_dates: bool = False


def needs_of(model: Any) -> dict[str, Need]:
    if isinstance(model, LinearFit):
        return _of_frame(model.frame)
    if isinstance(model, RpartFit):
        return _of_frame(model.model_frame)
    if isinstance(model, TrainFit):
        if model.model_frame is not None:
            return _of_frame(model.model_frame)
        return dict.fromkeys(model.x_names, Need("any")) | needs_of(model.final_model)
    if isinstance(model, ForestFit):
        return _of_forest(model)
    return dict.fromkeys((model.glmnet_fit if isinstance(model, CvGlmnetFit) else model).names, Need("number"))


def _of_frame(frame: ModelFrame) -> dict[str, Need]:
    needs, first = _of_calls(frame.terms), frame.terms.has_response
    for node, vector in zip(frame.terms.variables[first:], frame.variables[first:], strict=True):
        if isinstance(node, Name):
            plain = Need("logical" if vector.kind == "logical" else "number")
            needs[node.name] = Need("levels", vector.levels, vector.kind == "ordered") if vector.has_levels else plain
    return {name: replace(need, may_be_dates=name in frame.terms.date_columns) for name, need in needs.items()}


def _of_forest(forest: ForestFit) -> dict[str, Need]:
    terms = forest.terms
    if not forest.named_columns:
        raise InputError("This forest was grown on a matrix with no column names. Use its predict in Python.")
    needs = {} if terms is None else _of_calls(terms)
    for predictor in forest.predictors:
        name, levels = str(predictor.name), predictor.levels or predictor.ordered
        if terms is None or Name(name) in terms.variables:
            is_ordered = terms is not None and terms.data_classes.get(Name(name)) == "ordered"
            unlevelled = Need("ordered ranks" if is_ordered else "ranks")
            needs[name] = Need("levels", levels, bool(predictor.ordered)) if levels else unlevelled
    return needs


def _of_calls(terms: Terms) -> dict[str, Need]:
    """What each column's uses say of it. The strictest holds."""
    variables = terms.variables[terms.has_response :]
    uses = {use for variable in variables for use in _uses(variable, "I")}
    needs = {}
    for name in (found.name for variable in variables for found in names_in(variable) if found.name in terms.columns):
        users = {user for used, user in uses if used == name}
        needs[name] = Need("number" if users - READ_ANY - READ_ORDER else "ranks" if users & READ_ORDER else "any")
    return needs


def _uses(node: Node, user: str) -> Iterator[tuple[str, str]]:
    """Each name under `node`, with the function or operator that takes it."""
    match node:
        case Name(name):
            yield name, user
        case Group(inner):
            yield from _uses(inner, user)
        case Unary(operator, inner):
            yield from _uses(inner, operator)
        case Chain(first, rest):
            for operator, operand in ((rest[0][0], first), *rest):
                yield from _uses(operand, operator)
        case Call(function, arguments):
            for _, argument in arguments:
                yield from _uses(argument, function)
