"""R's `scale` and `cor`, which work on the columns of a matrix."""

import math
import warnings
from typing import Any

import numpy as np
import pandas as pd

from rparity.errors import InputError, RWarning
from rparity.r.arguments import Doubles, choice, doubles
from rparity.r.correlation import complete_correlations, pairwise_correlations
from rparity.r.long_arithmetic import long_mean, long_sum

USES = ("everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs")
ZERO_SD = "the standard deviation is zero"


@np.errstate(all="ignore")
def scale(x: Any, center: Any = True, scale: Any = True) -> Any:
    """`scale(x, center, scale)`: each column less its mean, over its standard deviation with the divisor n - 1.

    Missing values stay missing and take no part. A constant column becomes NaN.

    Args:
        x: A vector of n numbers, an array of shape (n, p), or a data frame of p numeric columns.
        center: True, False, or p numbers to subtract, read by position.
        scale: True, False, or p numbers to divide by. Without centring, True is the root mean square.

    Returns:
        Numbers in the shape and container of `x`. A Series or a data frame has the values that were used in
        `.attrs["scaled:center"]` and `.attrs["scaled:scale"]`, to scale new data alike.
    """
    columns, used = _columns(x, "x"), {}
    if (centres := _setting(center, "center", columns, long_mean)) is not None:
        columns, used["scaled:center"] = columns - centres[:, None], centres.tolist()
    if (spreads := _setting(scale, "scale", columns, root_mean_square)) is not None:
        columns, used["scaled:scale"] = columns / spreads[:, None], spreads.tolist()
    if not isinstance(x, pd.DataFrame | pd.Series):
        return columns.T.reshape(np.shape(x))
    scaled = (
        pd.Series(columns[0], x.index, name=x.name)
        if isinstance(x, pd.Series)
        else pd.DataFrame(columns.T, x.index, x.columns)
    )
    scaled.attrs.update(used.items())
    return scaled


def root_mean_square(values: Doubles) -> float:
    return math.sqrt(long_sum(values**2) / max(1, values.size - 1))


def _setting(given: Any, name: str, columns: Doubles, learn: Any) -> Doubles | None:
    if isinstance(given, bool | np.bool_):
        return np.array([learn(column[~np.isnan(column)]) for column in columns]) if given else None
    if (values := doubles(given, name)).size != len(columns):
        raise InputError(f"{name} must be True, False or a number for each of the {len(columns)} columns.")
    return values


def cor(x: Any, y: Any = None, use: str = "everything", method: str = "pearson") -> Any:
    """`cor(x, y, use, method)`. Rows pair by position. A constant column gives NaN, with R's warning.

    Args:
        x: A vector of n numbers, an array of shape (n, p), or a data frame of p numeric columns.
        y: The same, with n rows and q columns; by default `x`, which then cannot be a vector.
        use: What a missing value does. "everything": it spreads, where pandas would skip it. "all.obs": it is an
            error. "complete.obs", "na.or.complete": its row is left out. "pairwise.complete.obs": its row is left
            out of the pairs that it is in.
        method: "pearson"; "spearman", in which ties share their mean rank; or "kendall", which is tau-b.

    Returns:
        A float for two vectors. Otherwise shape (p, q): a data frame if either was one, or else an array.
    """
    use, method = choice(use, USES, "use"), choice(method, ("pearson", "kendall", "spearman"), "method")
    left, right = _columns(x, "x"), None if y is None else _columns(y, "y")
    if right is None and np.ndim(x) < 2:
        raise InputError("cor needs two vectors, or a matrix or a data frame.")
    if right is not None and left.shape[1] != right.shape[1]:
        raise InputError(f"x has {left.shape[1]:,} rows and y has {right.shape[1]:,}; cor needs them to be equal.")
    complete = ~np.isnan(left if right is None else np.vstack([left, right])).any(axis=0)
    if use == "all.obs" and not complete.all():
        raise InputError("There are missing values, which use='all.obs' forbids. Try use='complete.obs'.")
    if (use == "complete.obs" and not complete.any()) or (use.startswith(("all", "pair")) and not complete.size):
        raise InputError("No row is complete, so there is nothing to correlate.")
    if use in ("complete.obs", "na.or.complete"):
        left, right = left[:, complete], None if right is None else right[:, complete]
    correlate = pairwise_correlations if use == "pairwise.complete.obs" else complete_correlations
    values, has_constant = correlate(left, right, method)
    if has_constant:
        warnings.warn(ZERO_SD, RWarning, stacklevel=2)
    y = x if y is None else y
    if isinstance(x, pd.DataFrame) or isinstance(y, pd.DataFrame):
        return pd.DataFrame(values, _labels(x), _labels(y))
    return values if np.ndim(x) == 2 or np.ndim(y) == 2 else float(values[0, 0])


def _columns(x: Any, name: str) -> Doubles:
    """One column to a line."""
    if isinstance(x, pd.DataFrame):
        lines = [doubles(column, f"The column {label!r} of {name}") for label, column in x.items()]
        return np.array(lines).reshape(x.shape[::-1])
    if hasattr(x, "columns"):
        raise InputError(f"{name} must be a data frame of pandas, not of another library. Convert it first.")
    values = doubles(x, name)
    if np.ndim(x) > 2:
        raise InputError(f"{name} must be a vector or a matrix, not an array of {np.ndim(x)} dimensions.")
    return np.array(values.reshape(np.shape(x)[::-1] if np.ndim(x) == 2 else (1, values.size)))


def _labels(x: Any) -> Any:
    if isinstance(x, pd.Series) and x.name is not None:
        return [x.name]
    return getattr(x, "columns", None)
