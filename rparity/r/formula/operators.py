"""R's operators on vectors, as they work inside I() and other calls."""

from collections.abc import Callable

import numpy as np

from rparity.errors import InputError, NotPortedError
from rparity.r.arguments import Doubles
from rparity.r.collation import sort_labels
from rparity.r.formula.vectors import LARGEST_INTEGER, Kind, Vector
from rparity.r.long_arithmetic import long_divmod

MAX_SEQUENCE = 10_000

_COMPARISONS = {
    "<": np.less,
    ">": np.greater,
    "<=": np.less_equal,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
}


def unary(operator: str, operand: Vector) -> Vector:
    values = operand.numbers()
    if operator == "!":
        return _logical(values == 0, np.isnan(values))
    return Vector(number_kind(operand), -values if operator == "-" else values, (), operand.column_names)


def binary(operator: str, left: Vector, right: Vector) -> Vector:
    if operator in _COMPARISONS:
        one, other = conform(*_comparable(operator, left, right))
        return _logical(_COMPARISONS[operator](one, other), np.isnan(one) | np.isnan(other))
    if operator == "%in%":
        return _membership(left, right)
    one, other = left.numbers(), right.numbers()
    if operator == ":":
        return _sequence(one, other)
    one, other = conform(one, other)
    if operator in ("&", "|"):
        # One FALSE settles "and", and one TRUE "or", whatever the other side is.
        settled = (one == 0) | (other == 0) if operator == "&" else (np.abs(one) > 0) | (np.abs(other) > 0)
        return _logical(settled == (operator == "|"), ~settled & (np.isnan(one) | np.isnan(other)))
    values = _ARITHMETIC[operator](one, other)
    kind = "double" if operator in ("/", "^") else number_kind(left, right)
    return Vector(
        kind, _as_integers(values) if kind == "integer" else values, (), left.column_names or right.column_names
    )


def conform(*arrays: Doubles) -> tuple[Doubles, ...]:
    """The arrays in one shape. A single value is repeated, and a vector runs down a matrix's columns."""
    if any(array.ndim == 2 for array in arrays):
        arrays = tuple(array if array.ndim == 2 else array[:, None] for array in arrays)
    try:
        return tuple(np.broadcast_arrays(*arrays))
    except ValueError:
        raise NotPortedError("R would recycle vectors of unequal length here. To match a set, use %in%.") from None


def number_kind(*vectors: Vector) -> Kind:
    """The kind of a sum of these vectors."""
    return "double" if any(vector.kind == "double" for vector in vectors) else "integer"


def on_shared_levels(*vectors: Vector) -> list[Vector]:
    """The vectors as text over one sorted set of levels, so that their positions can be compared."""
    texts = [vector.as_text() for vector in vectors]
    levels = tuple(sort_labels(dict.fromkeys(level for text in texts for level in text.levels)))
    return [text.with_levels(levels) for text in texts]


def _comparable(operator: str, left: Vector, right: Vector) -> list[Doubles]:
    if not (left.has_levels or right.has_levels):
        return [left.values, right.values]
    kinds = {left.kind, right.kind}
    if operator in ("==", "!=") or not kinds & {"factor", "ordered"}:
        return [text.values for text in on_shared_levels(left, right)]
    if "factor" in kinds:
        raise InputError(f"{operator} has no meaning for a factor that is not ordered.")
    if kinds == {"ordered"} and left.levels != right.levels:
        raise InputError("Ordered factors with different levels cannot be compared.")
    levels = left.levels if left.kind == "ordered" else right.levels
    return [side.as_text().with_levels(levels).values for side in (left, right)]


def _membership(left: Vector, right: Vector) -> Vector:
    if left.has_levels or right.has_levels:
        left, right = on_shared_levels(left, right)
    found = np.isin(left.values, right.values) | (np.isnan(left.values) & np.isnan(right.values).any())
    return Vector("logical", found.astype(float))


def _sequence(start: Doubles, end: Doubles) -> Vector:
    if start.size != 1 or end.size != 1:
        raise InputError("Inside a function, ':' takes two single numbers, as in 1:3.")
    first, span = start.item(), end.item() - start.item()
    if not abs(span) < MAX_SEQUENCE:
        raise InputError(f"A sequence in a formula can have at most {MAX_SEQUENCE:,} numbers.")
    values = first + np.copysign(np.arange(int(abs(span) + 1e-10) + 1), span)
    return Vector("integer" if first.is_integer() and abs(first) < LARGEST_INTEGER else "double", values)


def _logical(truth: np.ndarray, missing: np.ndarray) -> Vector:
    return Vector("logical", np.where(missing, np.nan, truth))


def _as_integers(values: Doubles) -> Doubles:
    values = np.where(np.isinf(values), np.nan, values)  # a whole number %/% 0 is NA
    if (np.abs(values) > LARGEST_INTEGER).any():
        raise InputError(
            "This overflows R's integers: R gives NA if the columns are integers there, and the true value "
            "if they are doubles. Wrap one side in as.numeric()."
        )
    return values


def _power(base: Doubles, exponent: Doubles) -> Doubles:
    return np.where(exponent == 2, base * base, np.power(base, exponent))


_ARITHMETIC: dict[str, Callable[[Doubles, Doubles], Doubles]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": _power,
    "%%": lambda left, right: long_divmod(left, right)[1],
    "%/%": lambda left, right: long_divmod(left, right)[0],
}
