"""The cells of a file that keeps its types, as the text that a CSV file of the same table would hold."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rparity.errors import InputError
from rparity.tables.body import Body, Texts
from rparity.tables.formats import UNNAMED_INDEX, Typed
from rparity.tables.header import Header
from rparity.tables.source import BLANKS

if TYPE_CHECKING:
    import polars as pl


def cells_of(name: str, typed: Typed) -> tuple[Header, Body]:
    """An index that has no name is left out. Rows count from 1."""
    columns = [column for column in typed.frame if not column.name.startswith(UNNAMED_INDEX)]
    if not typed.frame.height or not columns:
        raise InputError(f"{name} has no rows.")
    cells = np.stack([_as_texts(name, column) for column in columns], axis=1)
    return Header(0, 0, [column.name for column in columns]), Body(cells, np.arange(1, len(cells) + 1), 0, False, None)


def doubles_of(typed: Typed) -> dict[str, np.ndarray]:
    floats = (column for column in typed.frame if column.dtype.is_float() and not column.name.startswith(UNNAMED_INDEX))
    return {column.name: column.to_numpy().astype(np.float64) for column in floats}


def _as_texts(name: str, column: pl.Series) -> Texts:
    import polars as pl

    dtype = column.dtype
    if dtype.is_nested() or dtype in (pl.Binary, pl.Object):
        raise InputError(f"{name}: column {column.name!r} holds lists or bytes. Save the table without it.")
    if isinstance(dtype, pl.Duration):
        column = column.dt.total_microseconds() / 1e6
    if isinstance(dtype, pl.Datetime):
        column = column.dt.convert_time_zone("UTC") if dtype.time_zone else column
        texts = column.dt.strftime("%Y-%m-%d %H:%M:%S").str.strip_suffix(" 00:00:00")
    elif column.dtype.is_float():
        texts = column.cast(pl.Float64).fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    else:
        texts = column.cast(pl.String).str.strip_chars(BLANKS)
    texts = (texts.str.to_uppercase() if dtype == pl.Boolean else texts).fill_null("NA")
    # Equal texts share one object, which is most of the memory of a large table.
    return np.array(texts.unique().sort().to_list(), object)[texts.rank("dense").to_numpy() - 1]
