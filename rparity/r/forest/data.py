"""A table encoded once, so that forests can be grown on any of its rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from rparity.errors import InputError, NotPortedError
from rparity.r.factors import as_factor
from rparity.r.forest.missing import refuse_missing
from rparity.r.forest.predictors import Predictor, describe, encode


@dataclass(frozen=True)
class ForestData:
    """Predictors and classes as plain arrays. Those with two axes have one line for each predictor."""

    predictors: tuple[Predictor, ...]
    values: np.ndarray
    level_counts: np.ndarray
    ranks: np.ndarray  # of each value among its predictor's distinct values; for a factor, its level
    distinct_counts: np.ndarray
    distinct_values: np.ndarray
    class_labels: pd.Index
    classes: np.ndarray
    stratum_labels: pd.Index
    strata: np.ndarray


def encode_data(x: pd.DataFrame, y: pd.Series, strata: Any = None, r_version: str = "4") -> ForestData:
    """Encode the predictors `x`, the factor `y`, and `strata` if they are not the classes."""
    if x.empty:
        raise InputError(f"A forest needs rows and predictors, but has {len(x)} and {x.shape[1]}.")
    classes = _classes(y)
    groups = classes if strata is None else _strata(strata, len(x))
    predictors = tuple(describe(name, column) for name, column in x.items())
    refuse_missing(x)
    values = encode(predictors, x, r_version)
    level_counts = np.array([predictor.level_count for predictor in predictors], np.int64)
    ranks, distinct_counts, distinct_values = _rank(values, level_counts)
    return ForestData(
        predictors=predictors,
        values=values,
        level_counts=level_counts,
        ranks=ranks,
        distinct_counts=distinct_counts,
        distinct_values=distinct_values,
        class_labels=classes.categories,
        classes=classes.codes.astype(np.uint32),
        stratum_labels=groups.categories,
        strata=groups.codes.astype(np.uint32),
    )


def as_frame(table: Any, name: str) -> pd.DataFrame:
    """A data frame, a dict of columns or a matrix, as a data frame."""
    if not isinstance(table, dict) and np.ndim(table) != 2:
        raise InputError(f"{name} must be a data frame or a matrix, not {type(table).__name__}.")
    frame = pd.DataFrame(table)
    if frame.columns.has_duplicates:
        raise InputError(f"{name} has two columns named {frame.columns[frame.columns.duplicated()][0]!r}.")
    return frame


def _classes(y: pd.Series) -> pd.Categorical:
    if types.is_numeric_dtype(y):
        raise NotPortedError(
            "With a numeric or logical response R grows a regression forest, which is not ported. "
            "To classify, make the response a factor: r.factor(y), or factor(y) ~ . in a formula."
        )
    if not isinstance(y.dtype, pd.CategoricalDtype):
        raise InputError("The response must be a factor: r.factor(y), or factor(y) ~ . in a formula.")
    refuse_missing(y.to_frame("the response" if y.name is None else y.name))
    if len(y.cat.categories) < 2:
        raise InputError(f"The response has one class only, {y.cat.categories[0]!r}; a forest needs two or more.")
    return y.array


def _strata(strata: Any, row_count: int) -> pd.Categorical:
    if np.shape(strata) != (row_count,):
        raise InputError(
            f"strata needs one value for each of the {row_count:,} rows that the forest is grown on, "
            f"but has {np.size(strata):,}. Leave out those of any omitted rows."
        )
    groups = as_factor(strata)
    refuse_missing(pd.DataFrame({"strata": groups}))
    return groups


def _rank(values: np.ndarray, level_counts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    ranks, distinct = np.empty(values.shape, np.uint32), np.zeros_like(values)
    counts = level_counts.copy()
    for index, line in enumerate(values):
        if level_counts[index] > 1:
            ranks[index] = line
        else:
            found, ranks[index] = np.unique(line, return_inverse=True)
            counts[index] = found.size
            distinct[index, : found.size] = found
    return ranks, counts, np.ascontiguousarray(distinct[:, : counts.max()])
