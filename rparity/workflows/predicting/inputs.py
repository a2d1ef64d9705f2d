"""A table's columns as the model needs them."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from rparity.errors import InputError, suggestion
from rparity.r.factors import from_codes
from rparity.r.formatting import as_character
from rparity.r.formula.new_data import listed_levels
from rparity.r.saved.loading import read_data_frame
from rparity.tables.checks import is_spoilt_numbers, require_numbers
from rparity.tables.columns import Kind
from rparity.tables.source import DataSource
from rparity.tables.table import Table
from rparity.workflows.predicting.needs import Need

R_FORMAT = "R data"


def model_inputs(table: Table, needs: dict[str, Need]) -> pd.DataFrame:
    @cache
    def factors() -> dict[str, Any]:
        """Only a file that R saved knows the order of its factors' levels."""
        if not (isinstance(table.source, DataSource) and table.source.kind == R_FORMAT):
            return {}
        frame = read_data_frame(table.path.read_bytes(), table.path.name)
        return {str(name): column.array for name, column in frame.items() if column.dtype == "category"}

    columns = {}
    for name, need in needs.items():
        found = table.column(name)
        if need.kind in ("ranks", "ordered ranks", "any") and found in factors():
            columns[name] = factors()[found]
        elif need.may_be_dates and need.kind != "any" and (dates := _dates(table, found)) is not None:
            columns[name] = dates
        else:
            columns[name] = _READERS[need.kind](table, found, need)
    return pd.DataFrame(columns, pd.RangeIndex(len(table.frame)))


def _dates(table: Table, name: str) -> Any:
    """If each of the column's cells is a date as R writes it, such as 2024-12-31, or is empty."""
    if table.kinds[name] is not Kind.TEXT:
        return None
    texts = table.frame[name].mask(table.frame[name] == "")
    dates = pd.to_datetime(texts, format="%Y-%m-%d", errors="coerce")
    return dates.to_numpy() if dates.isna().equals(texts.isna()) else None


def _logical(table: Table, name: str, need: Need) -> Any:
    values = require_numbers(table, name)
    for row in np.flatnonzero(~np.isin(values, (0, 1)) & ~np.isnan(values))[:1]:
        raise InputError(f"{table.place(row)}: {table.cells(name)[row]!r} in column {name!r} is not TRUE or FALSE.")
    return pd.arrays.BooleanArray(values == 1, np.isnan(values))


def _levels(table: Table, name: str, need: Need) -> pd.Categorical:
    """A cell is the level that it spells, or else the one that R would have read it as: 1.0 is "1", and T is "TRUE"."""
    position = {level: at for at, level in enumerate(need.levels)}
    codes, cells = pd.factorize(table.cells(name))
    first_rows = np.unique(codes, return_index=True)[1]
    found = []
    for row, cell, value in zip(first_rows, cells, table.frame[name].iloc[first_rows], strict=True):
        spellings = [cell]
        if table.kinds[name] is not Kind.TEXT and not pd.isna(value):
            spellings += [as_character(bool(value))] * (value in (0, 1))
            spellings += [as_character(value), f"{value:.15g}"]
        level = next((position[text] for text in spellings if text in position), -1)
        if level < 0 and cell and not pd.isna(value):
            raise InputError(
                f"{table.place(row)}: {cell[:40]!r} in column {name!r} is a new level, which the model was not fitted "
                f"on.{suggestion(cell, need.levels)} It knows {listed_levels(list(need.levels))}."
            )
        found.append(level)
    return from_codes(np.array(found)[codes], list(need.levels), need.ordered)


def _ranks(table: Table, name: str, need: Need) -> Any:
    if table.kinds[name] is Kind.TEXT or need.kind == "ordered ranks":
        if need.kind == "ranks" and is_spoilt_numbers(table, name):
            require_numbers(table, name)
        raise InputError(
            f"{table.path.name}: the model reads column {name!r} as numbers or by the order of its levels, and R did "
            "not save that order. If it is a factor, give the table as an .rds file, which keeps it."
        )
    return _any(table, name, need)


def _any(table: Table, name: str, need: Need) -> Any:
    return _logical(table, name, need) if table.kinds[name] is Kind.TRUTH else table.frame[name].to_numpy()


_READERS = {
    "number": lambda table, name, need: require_numbers(table, name),
    "logical": _logical,
    "levels": _levels,
    "ranks": _ranks,
    "ordered ranks": _ranks,
    "any": _any,
}
