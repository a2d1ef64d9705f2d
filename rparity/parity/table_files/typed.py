"""From polars' columns to those of a value."""

import numpy as np
import polars as pl

from rparity.parity.content import NA, Array, Column, Content, Frame, Names, Numbers, Uncaptured
from rparity.tables.formats import UNNAMED_INDEX, Typed

LONGEST_EXACT = 2**53
MANY_LABELS = 10_000
PER_SECOND = {"ms": 1e3, "us": 1e6, "ns": 1e9}


def frame_of(typed: Typed, like: Frame | None = None) -> Frame:
    columns = {column.name: content_of(column, like) for column in typed.frame}
    index = tuple(("" if name.startswith(UNNAMED_INDEX) else name, columns.pop(name)) for name in typed.index)
    return Frame(tuple(columns.items()), typed.frame.height, index)


def content_of(series: pl.Series, like: Frame | None) -> Content:
    column = column_of(series, like)
    return Uncaptured("a column of lists or bytes") if column is None else Array.vector(column)


def column_of(series: pl.Series, like: Frame | None = None) -> Column | None:
    """A file cannot be trusted to keep NaN from NA, nor an empty text from a missing one, so all are NA."""
    dtype = series.dtype
    if dtype in (pl.String, pl.Categorical, pl.Enum, pl.Time):
        return _text(series.cast(pl.String), dtype in (pl.Categorical, pl.Enum), like)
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
    return np.where(np.isnan(cells), NA, cells) if cells.size and np.isnan(cells.min()) else cells


def _whole(series: pl.Series) -> Column:
    cells = _cells(series)
    if max(np.nanmax(cells, initial=0), -np.nanmin(cells, initial=0)) < LONGEST_EXACT:
        return Column("integer", cells)
    rest = series.cast(pl.Int128) - series.cast(pl.Float64).cast(pl.Int128)
    return Column("integer", cells, rest=rest.fill_null(0).cast(pl.Float64).to_numpy())


def _text(texts: pl.Series, is_factor: bool, like: Frame | None) -> Column:
    """Where the other table has the same ids, its labels are taken over, so that the two columns share their codes."""
    known = _labels_like(texts, like)
    table = texts.rename("label").to_frame()
    if not known:
        labels = table.unique(maintain_order=True).filter(pl.col("label") != "")
        known = tuple(labels.to_series().to_list())
        if len(known) == len(texts):
            return Column("factor" if is_factor else "text", np.arange(1.0, len(texts) + 1), known)
    else:
        labels = pl.DataFrame({"label": known})
    if len(known) <= MANY_LABELS:
        codes = texts.cast(pl.Enum(known), strict=False).to_physical()
        return Column("factor" if is_factor else "text", _cells(codes.cast(pl.Float64) + 1), known)
    coded = _coded(table, labels)
    new = coded.filter(pl.col("code").is_null() & (pl.col("label") != "")).select("label").unique(maintain_order=True)
    codes = coded["code"].fill_null(_coded(table, new)["code"] + len(known)) if new.height else coded["code"]
    return Column("factor" if is_factor else "text", _cells(codes), known + tuple(new.to_series().to_list()))


def _coded(table: pl.DataFrame, labels: pl.DataFrame) -> pl.DataFrame:
    return table.join(labels.with_row_index("code", 1), on="label", how="left", maintain_order="left")


def _labels_like(texts: pl.Series, like: Frame | None) -> Names:
    first = set(texts.head(10).drop_nulls())
    theirs = (item.column.labels for _, item in (like.items if like else ()) if isinstance(item, Array))
    return next((labels for labels in theirs if len(labels) > MANY_LABELS and not first.isdisjoint(labels)), ())
