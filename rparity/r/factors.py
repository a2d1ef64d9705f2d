"""Factors with R's levels in R's order."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rparity.errors import InputError
from rparity.r.arguments import one_of
from rparity.r.collation import COLLATIONS, sort_labels
from rparity.r.formatting import as_character


def factor(
    values: Any,
    levels: Iterable[Any] | None = None,
    labels: Iterable[Any] | None = None,
    ordered: bool | None = None,
    collation: str = "ICU",
) -> pd.Categorical:
    """`factor(values, levels, labels, ordered = )`: a Categorical whose levels, as in R, are text: "2", "TRUE".

    Args:
        values: A vector. Numbers that agree to 15 digits are one level.
        levels: The levels in their order; any other value becomes missing. By default the distinct values: numbers by
            size, text by `collation`, and a factor's used levels in their own order.
        labels: A new name for each level, equal names merging their levels; or one stem to number.
        ordered: Whether the levels are ranked; by default as in `values`.
        collation: The order of text: "ICU" as R in an English or C.UTF-8 locale, or "C" by code point.
    """
    one_of(collation, COLLATIONS, "collation")
    vector = as_vector(values)
    codes, distinct = pd.factorize(vector)
    texts = [as_character(value) for value in distinct]
    if levels is None:
        level_texts = _sorted_levels(distinct, texts, collation)
    else:
        level_texts = _given_levels(as_vector(levels, "levels"), distinct, texts)
    names = _distinct_levels(level_texts) if labels is None else _level_names(labels, len(level_texts))
    categories = {name: code for code, name in enumerate(dict.fromkeys(names))}
    code_of = {text: categories[name] for text, name in zip(level_texts[::-1], names[::-1], strict=True)}
    recoded = np.array([*(code_of.get(text, -1) for text in texts), -1])[codes]
    if ordered is None:
        ordered = getattr(vector.dtype, "ordered", False)
    return from_codes(recoded, list(categories), bool(ordered))


def from_codes(codes: NDArray[np.integer], levels: list[str], ordered: bool = False) -> pd.Categorical:
    """The factor whose values are at these positions in `levels`; -1 is missing."""
    return pd.Categorical.from_codes(codes, pd.Index(levels, dtype="str"), ordered=ordered)


def as_factor(values: Any, collation: str = "ICU") -> pd.Categorical:
    """`as.factor(values)`: a factor keeps even its unused levels."""
    vector = as_vector(values)
    return factor(vector, levels=getattr(vector, "categories", None), collation=collation)


def as_vector(values: Any, name: str = "x") -> Any:
    """One column of values as a numpy or pandas array, without any index."""
    if isinstance(values, pd.DataFrame | dict | set):
        raise InputError(f"{name} must be a vector, not a {type(values).__name__}.")
    if isinstance(values, np.ndarray):
        return np.ravel(values, order="F")
    series = values if isinstance(values, pd.Series) else pd.Series(values)
    if series.dtype == object and not all(map(pd.api.types.is_scalar, series)):
        raise InputError(f"{name} must be a vector of single values, not of lists.")
    return series.to_numpy() if isinstance(series.dtype, np.dtype) else series.array


def _sorted_levels(distinct: Any, texts: list[str], collation: str) -> list[str]:
    if not isinstance(distinct, pd.Categorical) and any(isinstance(value, str) for value in distinct):
        return sort_labels(dict.fromkeys(texts), collation)
    return list(dict.fromkeys(texts[position] for position in distinct.argsort()))


def _given_levels(levels: Any, distinct: Any, texts: list[str]) -> list[str]:
    # 100000 and 100000.0 are one value, though R writes them differently.
    text_of = {
        value: text for value, text in zip(distinct, texts, strict=True) if not isinstance(value, bool | np.bool_)
    }
    return [text_of.get(level, as_character(level)) for level in levels[~pd.isna(levels)]]


def _distinct_levels(level_texts: list[str]) -> list[str]:
    if repeats := pd.Index(level_texts)[pd.Index(level_texts).duplicated()].tolist():
        raise InputError(f"The level {repeats[0]!r} is given twice.")
    return level_texts


def _level_names(labels: Any, count: int) -> list[str]:
    names = [as_character(label) for label in as_vector(labels, "labels")]
    if len(names) == count:
        return names
    if len(names) == 1:
        return [f"{names[0]}{number}" for number in range(1, count + 1)]
    raise InputError(f"There are {len(names)} labels for {count} levels: give one for each, or one stem.")
