"""Checks and conversions of the arguments that many of R's functions share."""

import math
from collections.abc import Collection, Mapping
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rparity.errors import InputError, NotPortedError

Doubles = NDArray[np.float64]


def one_of(value: Any, allowed: Collection[Any], name: str) -> None:
    """Refuse a value that is not among the allowed ones."""
    if value not in list(allowed):
        raise InputError(f"{name} must be one of {', '.join(map(repr, allowed))}, not {value!r}.")


def whole_number(value: Any, name: str, lowest: int, highest: int) -> int:
    """A number cut to an integer, as R cuts a count or a seed."""
    if not isinstance(value, Real) or not lowest <= float(value) < highest + 1:
        raise InputError(f"{name} must be a number from {lowest:,} to {highest:,}, not {value!r}.")
    return math.trunc(float(value))


def coverage(level: Any, name: str) -> float:
    """The level of a confidence interval."""
    if not (isinstance(level, Real) and 0 < float(level) < 1):
        raise InputError(f"{name} must be between 0 and 1, such as 0.95, not {level!r}.")
    return float(level)


def doubles(values: Any, name: str = "x") -> Doubles:
    """Numbers or logicals as a vector of doubles, NA as NaN. A matrix is read down its columns, as in R."""
    array = values if type(values) is np.ndarray else _as_array(values, name)
    if array.dtype.kind == "O":
        array = _numbers_of_objects(array, name)
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} must be numeric or logical, not text, dates or complex numbers.")
    return array.astype(np.float64, copy=False).ravel(order="F")


def _as_array(values: Any, name: str) -> NDArray[Any]:
    if str(getattr(values, "dtype", "")) == "category":
        raise InputError(f"{name} must be numeric or logical, not a factor.")
    if hasattr(values, "columns"):
        raise InputError(f"{name} must be a vector, not a data frame: give one of its columns.")
    try:
        return np.asarray(values)
    except ValueError as error:
        raise InputError(f"{name} must be a vector of numbers, not lists of unequal length.") from error


def _numbers_of_objects(array: NDArray[np.object_], name: str) -> Doubles:
    import pandas as pd

    missing = pd.isna(array)
    for value in array[~missing]:
        if not isinstance(value, Real | np.bool_):
            raise InputError(f"{name} must be numeric or logical, but it holds {value!r}.")
    return np.where(missing, np.nan, array).astype(np.float64)


def choice(value: Any, allowed: Collection[str], name: str) -> str:
    """One of the allowed texts, which as in R may be cut short while it stays unique."""
    matches = [text for text in allowed if isinstance(value, str) and value and text.startswith(value)]
    one_of(matches[0] if len(matches) == 1 else value, allowed, name)
    return matches[0] if len(matches) == 1 else value


def finite_number(value: Any, name: str) -> float:
    if not (isinstance(value, Real) and math.isfinite(value)):
        raise InputError(f"{name} must be one finite number, not {value!r}.")
    return float(value)


def refuse_options(function: str, options: Mapping[str, Any]) -> None:
    """Refuse the keywords that `function` does not name: R's other options, which must not pass unheeded."""
    if options:
        raise NotPortedError(
            f"The option {', '.join(options)} of {function} is not ported; help(r.{function}) lists those that are."
        )
