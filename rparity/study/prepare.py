"""Read the data, then make factors, drop columns, impute means, add indicators and omit incomplete rows."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rparity import r
from rparity.errors import InputError
from rparity.study.indicators import indicator_column
from rparity.study.names import with_names_of_file
from rparity.study.requirements import require_usable_columns
from rparity.study.spec import StudySpec
from rparity.tables.checks import require_complete, require_finite, require_numbers, require_two_values
from rparity.tables.read import read_table
from rparity.tables.table import Table


@dataclass(frozen=True)
class Prepared:
    spec: StudySpec  # with each column named as the file spells it
    table: Table  # as read
    frame: pd.DataFrame  # numbers and factors

    @property
    def target(self) -> str:
        return self.spec.data.target

    @property
    def columns(self) -> list[str]:
        """The target first, because its place in the file changes no result."""
        return [self.target, *self.frame.columns.drop(self.target)]

    @cached_property
    def outcomes(self) -> NDArray[np.bool_]:
        """Whether each row is an event: at the target's second level."""
        return self.frame[self.target].cat.codes.to_numpy() == 1


def prepare(spec: StudySpec) -> Prepared:
    table = read_table(
        Path(spec.data.file), **spec.data.model_dump(include={"separator", "decimal", "encoding", "missing"})
    )
    spec = with_names_of_file(spec, table)
    _require_binary_target(spec, table)
    frame = table.frame.drop(columns=spec.data.drop)
    frame = _make_factors(frame, spec, table)
    frame = _impute_means(frame, spec, table)
    frame = _add_indicators(frame, spec, table)
    kept = _rows_to_keep(frame, spec)
    require_usable_columns(spec, table, frame, kept)
    return Prepared(spec, table, frame[kept].reset_index(drop=True))


def _require_binary_target(spec: StudySpec, table: Table) -> None:
    if not spec.data.omit_missing:
        require_complete(table, spec.data.target, "Set data.omit_missing = true to leave such rows out.")
    require_two_values(table, spec.data.target)


def factor_names(spec: StudySpec, table: Table) -> list[str]:
    """The target, the declared factors, and every text column that is kept."""
    texts = table.frame.drop(columns=spec.data.drop).select_dtypes(exclude="number").columns
    return list(dict.fromkeys([spec.data.target, *spec.data.factors, *texts]))


def _make_factors(frame: pd.DataFrame, spec: StudySpec, table: Table) -> pd.DataFrame:
    factors = {name: r.factor(frame[name], collation=spec.data.collation) for name in factor_names(spec, table)}
    return pd.DataFrame(dict(frame.items()) | factors)


def _impute_means(frame: pd.DataFrame, spec: StudySpec, table: Table) -> pd.DataFrame:
    means = {}
    for name in spec.data.impute_mean:
        values = require_numbers(table, name)
        require_finite(table, name)
        if np.isnan(values).all():
            raise InputError(f"data.impute_mean: {name!r} has no value to take a mean of. Move it to data.drop.")
        means[name] = r.mean(values[~np.isnan(values)])
    return frame.fillna(means)


def _add_indicators(frame: pd.DataFrame, spec: StudySpec, table: Table) -> pd.DataFrame:
    indicators = spec.data.indicators
    added = {name: indicator_column(name, rule, frame[rule.column], table) for name, rule in indicators.items()}
    sources = [rule.column for rule in indicators.values()]
    return pd.concat([frame.drop(columns=sources), pd.DataFrame(added, index=frame.index)], axis=1)


def _rows_to_keep(frame: pd.DataFrame, spec: StudySpec) -> NDArray[np.bool_]:
    if not spec.data.omit_missing:
        return np.ones(len(frame), bool)
    complete = frame.notna().all(axis=1).to_numpy()
    if frame[spec.data.target][complete].nunique() < 2:
        emptiest = frame.isna().sum().idxmax()
        raise InputError(
            f"data.omit_missing leaves {complete.sum():,} rows, without both classes of "
            f"{spec.data.target!r}. {emptiest!r} is missing most often: add it to data.drop or data.impute_mean."
        )
    return complete
