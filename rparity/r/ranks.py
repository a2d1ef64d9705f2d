"""R's `order` and `rank`, and dplyr's `ntile`."""

import sys
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rparity.errors import InputError
from rparity.r.arguments import Doubles, choice, doubles, one_of, refuse_options, whole_number
from rparity.r.factors import as_factor, as_vector

TIES_METHODS = ("average", "first", "last", "random", "max", "min")


def order(
    *keys: Any, na_last: bool | None = True, decreasing: Any = False, collation: str = "ICU", **unported: Any
) -> NDArray[np.int64]:
    """`order(..., na.last, decreasing)`: the positions, from 1, that sort the vectors.

    Ties go to the next key, and in the end keep their first order, even where `decreasing`.

    Args:
        keys: One or more vectors of n numbers, texts, logicals or dates. A factor sorts by its levels.
        na_last: True puts missing values last, False puts them first, and None (R's NA) leaves them out.
        decreasing: One logical for all the keys, or one for each.
        collation: The order of text: "ICU" as R in an English locale, or "C" by code point, as `method = "radix"`.
    """
    refuse_options("order", unported)
    one_of(na_last, (True, False, None), "na_last")
    lines = [_sort_key(key, collation) for key in keys]
    if len(lengths := {line.size for line in lines}) != 1:
        raise InputError(f"order needs one or more vectors of one length, not of {sorted(lengths)}.")
    if (downward := doubles(decreasing, "decreasing")).size not in (1, len(lines)) or np.isnan(downward).any():
        raise InputError("decreasing must be True or False, or one of those for each key.")
    signed = np.where(downward[:, None] != 0, np.negative(lines), lines)
    missing = np.isnan(signed)
    # lexsort is stable, sorts by its last key first, and puts NaN last.
    layers = [layer for line, gaps in zip(signed, missing, strict=True) for layer in (gaps == bool(na_last), line)]
    positions = np.lexsort(layers[::-1]).astype(np.int64)
    return (positions[~missing[:, positions].any(axis=0)] if na_last is None else positions) + 1


def rank(x: Any, na_last: bool | str | None = True, ties_method: str = "average", collation: str = "ICU") -> Any:
    """`rank(x, na.last, ties.method)`: an array of each value's rank, from 1 for the smallest.

    Args:
        x: A vector of n numbers, texts, logicals or dates. A factor ranks by its levels.
        na_last: True ranks missing values last and False first, each in their own order. "keep" leaves them NaN, and
            None (R's NA) leaves them out.
        ties_method: Equal values get their "average", "min" or "max" rank; or ranks that rise ("first") or fall
            ("last") with their position; or "random" ones, which takes a `runif` for each value that is not missing.
        collation: The order of text: "ICU" as R in an English locale, or "C" by code point.

    Returns:
        Floats for "average" and where there is a NaN, and otherwise integers.
    """
    one_of(na_last, (True, False, "keep", None), "na_last")
    key = _sort_key(x, collation)
    missing = np.isnan(key)
    ranks = _ranks(key[~missing], choice(ties_method, TIES_METHODS, "ties_method"))
    if na_last is None or not missing.any():
        return ranks
    if na_last == "keep":
        return _with_gaps(ranks, missing)
    everyone, gaps = np.empty(key.size, ranks.dtype), np.arange(1, missing.sum() + 1)
    everyone[~missing], everyone[missing] = (ranks, ranks.size + gaps) if na_last else (ranks + gaps.size, gaps)
    return everyone


def ntile(x: Any, n: int, collation: str = "ICU") -> Any:
    """`dplyr::ntile(x, n)`, as since dplyr 1.0: each value's group, from 1 for the smallest to `n`.

    Groups differ in size by at most one, and the larger come first. Ties go by position, so equal values can fall in
    different groups, which in `pd.qcut` they cannot.

    Args:
        x: A vector of numbers, texts, logicals or dates.
        n: The number of groups.
        collation: The order of text: "ICU" as dplyr 1.0 in an English locale, or "C" as dplyr 1.1 and later.

    Returns:
        An array as long as `x`: of integers, or of floats with NaN where `x` is missing.
    """
    key, n = _sort_key(x, collation), whole_number(n, "n", 1, sys.maxsize)
    missing = np.isnan(key)
    before = _ranks(key[~missing], "first") - 1
    size, larger = divmod(before.size, n)
    groups = np.where(before < larger * (size + 1), before // (size + 1), (before - larger) // max(size, 1)) + 1
    return _with_gaps(groups, missing) if missing.any() else groups


def _sort_key(values: Any, collation: str) -> Doubles:
    """Numbers that sort as the values do, with NaN for NA."""
    vector = as_vector(values)
    kind = pd.api.types.infer_dtype(vector[~pd.isna(vector)])
    if kind in ("categorical", "string"):
        codes = as_factor(vector, collation).codes
    elif kind.startswith(("date", "time", "period")):
        codes = pd.factorize(vector, sort=True)[0]
    else:
        return doubles(vector)
    return np.where(codes < 0, np.nan, codes).astype(np.float64)


def _ranks(key: Doubles, ties_method: str) -> NDArray[Any]:
    if ties_method in ("average", "min", "max"):
        _, groups, counts = np.unique(key, return_inverse=True, return_counts=True)
        highest = np.cumsum(counts)
        lowest = highest - counts + 1
        return {"average": (lowest + highest) / 2, "min": lowest, "max": highest}[ties_method][groups]
    if ties_method == "random":
        from rparity.r.random.session import runif  # slow to load

        breaker = runif(key.size)
    else:
        breaker = np.arange(key.size, dtype=np.float64) * (1 if ties_method == "first" else -1)
    ranks = np.empty(key.size, np.int64)
    ranks[np.lexsort((breaker, key))] = np.arange(1, key.size + 1)
    return ranks


def _with_gaps(values: NDArray[Any], missing: NDArray[np.bool_]) -> Doubles:
    spread = np.full(missing.size, np.nan)
    spread[~missing] = values
    return spread
