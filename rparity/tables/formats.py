"""The formats that keep their columns' types. Each is told by its first bytes, and read by its own library."""

from __future__ import annotations

import io
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from rparity.errors import InputError
from rparity.tables.limits import Limits

if TYPE_CHECKING:
    import polars as pl

# What pandas calls an index that has no name, in a file.
UNNAMED_INDEX = "__index_level_"
SAS_SIGNATURE = bytes(12) + bytes.fromhex("c2ea8160b31411cfbd92080009c7318c181f1011")
# Stata's files before version 13 start with their version, byte order and a 1.
OLD_STATA_VERSIONS = range(102, 116)


@dataclass(frozen=True)
class Typed:
    """`index` names the columns that were a pandas index or R's row names. They come first."""

    frame: pl.DataFrame
    index: tuple[str, ...] = ()


@dataclass(frozen=True)
class Format:
    """`read` takes the file's name and bytes. `in_r` is the R that reads `file`, for a study's script."""

    name: str
    suffixes: tuple[str, ...]
    fits: Callable[[bytes], bool]
    read: Callable[[str, bytes, Limits], Typed]
    in_r: str


def _parquet(name: str, content: bytes, limits: Limits) -> Typed:
    import polars as pl

    # A small file can unpack to a huge table, so its size is asked first.
    lazy = pl.scan_parquet(io.BytesIO(content))
    limits.check(name, lazy.select(pl.len()).collect().item(), len(lazy.collect_schema()))
    written = json.loads(pl.read_parquet_metadata(io.BytesIO(content)).get("pandas", "{}"))
    frame = lazy.collect()
    return Typed(frame, tuple(level for level in written.get("index_columns", ()) if level in frame.columns))


def _feather(name: str, content: bytes, limits: Limits) -> Typed:
    import polars as pl

    frame = pl.read_ipc(io.BytesIO(content))
    return Typed(frame, tuple(column for column in frame.columns if column.startswith(UNNAMED_INDEX)))


def _by_readstat(reader: str, **options: bool) -> Callable[[str, bytes, Limits], Typed]:
    def read(name: str, content: bytes, limits: Limits) -> Typed:
        import pyreadstat

        read_file = getattr(pyreadstat, reader)
        _, about = read_file(io.BytesIO(content), metadataonly=True, output_format="polars")
        limits.check(name, about.number_rows or 0, about.number_columns)
        return Typed(read_file(io.BytesIO(content), output_format="polars", **options)[0])

    return read


def _saved_by_r(name: str, content: bytes, limits: Limits) -> Typed:
    import pandas as pd
    import polars as pl

    from rparity.r.saved.loading import read_data_frame

    def converted(column: pd.Series) -> pl.Series:
        if isinstance(column.dtype, np.dtype) and column.dtype.kind in "fiub":
            return pl.Series(str(column.name), column.to_numpy())
        return pl.Series(str(column.name), column.astype(object).where(column.notna(), None).tolist(), strict=False)

    frame = read_data_frame(content, name)
    index = () if isinstance(frame.index, pd.RangeIndex) else (f"{UNNAMED_INDEX}0__",)
    columns = [*(frame.index.to_series(name=level) for level in index), *(column for _, column in frame.items())]
    return Typed(pl.DataFrame(list(map(converted, columns))), index)


def _is_saved_by_r(content: bytes) -> bool:
    from rparity.r.saved.format.container import is_saved_file

    return is_saved_file(content)


def _is_stata(content: bytes) -> bool:
    old = len(content) > 4 and content[0] in OLD_STATA_VERSIONS and content[1:4] in (b"\1\1\0", b"\2\1\0")
    return old or content.startswith(b"<stata_dta>")


_ALL = (
    Format(
        "Parquet",
        (".parquet", ".pq"),
        lambda c: c[:4] == b"PAR1" == c[-4:] or c[:5] == b"PAR1\x15",
        _parquet,
        "arrow::read_parquet(file)",
    ),
    Format(
        "Feather",
        (".feather", ".arrow", ".ipc"),
        lambda c: c.startswith((b"ARROW1\0\0", b"FEA1\0\0\0\0")),
        _feather,
        "arrow::read_feather(file)",
    ),
    Format(
        "SAS",
        (".sas7bdat",),
        lambda c: c.startswith(SAS_SIGNATURE),
        _by_readstat("read_sas7bdat"),
        "haven::read_sas(file)",
    ),
    Format(
        "SAS transport",
        (".xpt",),
        lambda c: c.startswith(b"HEADER RECORD*******LIB"),
        _by_readstat("read_xport"),
        "haven::read_xpt(file)",
    ),
    Format(
        "Stata",
        (".dta",),
        _is_stata,
        _by_readstat("read_dta", apply_value_formats=True),
        "haven::as_factor(haven::read_dta(file))",
    ),
    Format(
        "R data",
        (".rds", ".rdata", ".rda"),
        _is_saved_by_r,
        _saved_by_r,
        "tryCatch(readRDS(file), error = function(e) Filter(is.data.frame, mget(load(file)))[[1]])",
    ),
)
FORMATS = {entry.name: entry for entry in _ALL}


def format_of(name: str, content: bytes) -> Format | None:
    """None for text and for workbooks."""
    found = next((entry for entry in FORMATS.values() if entry.fits(content)), None)
    claimed = next((entry for entry in FORMATS.values() if name.lower().endswith(entry.suffixes)), None)
    if claimed and not found:
        raise InputError(f"{name} is damaged, or is not the {claimed.name} file that its name says.")
    return found


def read_typed(name: str, content: bytes, data_format: Format, limits: Limits) -> Typed:
    import polars as pl

    try:
        typed = data_format.read(name, content, limits)
    except (InputError, MemoryError, ImportError):
        raise
    except (Exception, pl.exceptions.PanicException) as error:  # each library has errors of its own
        reason = str(error).partition("\n")[0]
        raise InputError(f"{name} is damaged, or is a {data_format.name} file that cannot be read: {reason}") from None
    limits.check(name, *typed.frame.shape)
    if not typed.frame.width:
        raise InputError(f"{name} is empty.")
    return typed
