"""From polars' columns to those of a value."""

import numpy as np
import polars as pl

from rparity.parity.content import NA, Array, Column, Content, Frame, Numbers, Uncaptured
from rparity.tables.formats import UNNAMED_INDEX, Typed

LONGEST_EXACT = 2**53
PER_SECOND = {"ms": 1e3, "us": 1e6, "ns": 1e9}


def frame_of(typed: Typed) -> Frame:
    columns = {column.name: content_of(column) for column in typed.frame}
    index = tuple(("" if name.startswith(UNNAMED_INDEX) else name, columns.pop(name)) for name in typed.index)
    return Frame(tuple(columns.items()), typed.frame.height, index)


def content_of(series: pl.Series) -> Content:
    column = column_of(series)
    return Uncaptured("a column of lists or bytes") if column is None else Array.vector(column)


def column_of(series: pl.Series) -> Column | None:
    """A file cannot be trusted to keep NaN from NA, nor an empty text from a missing one, so all are NA."""
    dtype = series.dtype
    if dtype in (pl.String, pl.Categorical, pl.Enum, pl.Time):
        return _text(series.cast(pl.String), is_factor=dtype in (pl.Categorical, pl.Enum))
    if dtype == pl.Date:
        return Column("date", _cells(series.to_physical()))
    if isinstance(dtype, pl.Datetime | pl.Duration):
        seconds = _cells(series.to_physical()) / PER_SECOND[dtype.time_unit]
        if isinstance(dtype, pl.Duration):
            return Column("double", seconds, unit=1)
        return Column("time", seconds, clock=None if dtype.time_zone else seconds)
    if dtype.is_integer():
        return _whole(series)
    if dtype.is_numeric() or dtype in (pl.Boolean, pl.Null):
        return Column(
            "logical" if dtype == pl.Boolean else "single" if dtype == pl.Float32 else "double", _cells(series)
        )
    return None


def _cells(series: pl.Series) -> Numbers:
    cells = series.cast(pl.Float64).to_numpy()
    absent = np.isnan(cells)
    return np.where(absent, NA, cells) if absent.any() else cells


def _whole(series: pl.Series) -> Column:
    cells = _cells(series)
    if not np.any(np.abs(cells) >= LONGEST_EXACT):
        return Column("integer", cells)
    rest = series.cast(pl.Int128) - series.cast(pl.Float64).cast(pl.Int128)
    return Column("integer", cells, rest=rest.fill_null(0).cast(pl.Float64).to_numpy())


def _text(texts: pl.Series, is_factor: bool) -> Column:
    """The labels are sorted, so that two columns of the same ones have the same codes."""
    labels = texts.unique().drop_nulls().sort()
    labels = labels.filter(labels != "")
    if len(labels) * 2 > len(texts):
        codes = texts.replace("", None).rank("dense")
    else:
        codes = texts.cast(pl.Enum(labels), strict=False).to_physical().cast(pl.Float64) + 1
    return Column("factor" if is_factor else "text", _cells(codes), tuple(labels.to_list()))
