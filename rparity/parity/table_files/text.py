"""Text and workbooks. What a program wrote is read by polars; what a person shaped, as every command reads it."""

import io
import mmap
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from itertools import islice
from operator import or_
from pathlib import Path

import numpy as np
import polars as pl

from rparity.errors import InputError
from rparity.parity.content import Array, Column, Frame
from rparity.parity.table_files.layout import Layout, likely_has_header, plain_layout
from rparity.parity.table_files.spelt import typed_column, with_last_digit
from rparity.parity.table_files.typed import column_of
from rparity.tables.decimal_mark import find_decimal
from rparity.tables.header import HEAD_ROWS
from rparity.tables.limits import MAX_FILE_BYTES, TO_COMPARE
from rparity.tables.options import ReadOptions, checked_decimal, missing_markers
from rparity.tables.spelling import GROUP_MARKS, MINUS, PLAIN_NUMBER
from rparity.tables.text_file import checked_encoding, decode
from rparity.tables.workbook import workbook_kind

MAX_THREADS = 4
QUOTED_NA = "\0NA"
FRACTION = re.compile(r"-?(0|[1-9]\d*)\.\d+([eE][-+]?\d+)?")


def read_text(path: Path, head: bytes, options: ReadOptions, like: Frame | None) -> Frame:
    whole = len(head) == path.stat().st_size
    if (
        not workbook_kind(head)
        and checked_encoding(options.encoding) == "utf-8"
        and not re.search(rb"\r(?!\n|\Z)", head)
    ):
        text = decode(path.name, head if whole else head[: head.rfind(b"\n") + 1], "utf-8")
        if layout := plain_layout(path.name, "".join(islice(io.StringIO(text), HEAD_ROWS)), options):
            with suppress(pl.exceptions.PolarsError):
                return _refusing_prose(path, _read_plain(path, layout, options, like))
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(
            f"{path.name} has more than {MAX_FILE_BYTES:,} bytes, so it must be plain UTF-8: a header, then rows of "
            "the same number of cells."
        )
    return _refusing_prose(path, _read_shaped(path, options))


def _refusing_prose(path: Path, frame: Frame) -> Frame:
    only = frame.items[0][1] if len(frame.items) == 1 and not frame.index else None
    if ".txt" in path.name.lower() and isinstance(only, Array) and (only.column.is_text or not frame.rows):
        raise InputError(f"{path.name} holds lines of text, and no table.")
    return frame


def _read_plain(path: Path, layout: Layout, options: ReadOptions, like: Frame | None) -> Frame:
    markers = missing_markers(options.missing)
    decimal = checked_decimal(options.decimal) or _decimal(path.name, layout, markers)
    samples = [[cell for cell in cells if cell and cell not in markers] for cells in zip(*layout.rows, strict=True)]
    # Fractions are parsed as they are read. Whole numbers may be codes, so their text is looked at first.
    fractions = [k for k, cells in enumerate(samples) if decimal == "." and len(markers) == 1 and _are_fractions(cells)]
    source: Path | bytes = path

    def read(has_header: bool, parsed: Sequence[int] = (), with_na: Sequence[int] = ()) -> pl.DataFrame:
        names = [f"column_{k + 1}" for k in range(len(layout.first))]
        return pl.read_csv(
            source,
            has_header=False,
            skip_rows=has_header,
            separator=layout.separator,
            schema=dict.fromkeys(names, pl.String) | {names[k]: pl.Float64 for k in parsed},
            null_values={names[k]: "NA" for k in with_na} or None,
            glob=False,
            raise_if_empty=False,
        )

    def typed(columns: list[pl.Series], has_header: bool) -> Frame:
        """It empties `columns`, so that each is freed once it is typed."""
        waiting = {k: columns.pop(0) for k in range(len(columns))}

        def column(k: int) -> Column:
            series = waiting.pop(k)
            parsed = with_last_digit(column_of(series), samples[k]) if series.dtype == pl.Float64 else None
            return parsed or _from_text(series, decimal, markers, like)

        with ThreadPoolExecutor(min(pl.thread_pool_size(), MAX_THREADS)) as pool:
            found = list(pool.map(column, range(len(waiting))))
        return _frame(layout.first if has_header else [""] * len(found), found, has_header and not layout.first[0])

    has_header = likely_has_header(layout) if layout.has_header is None else layout.has_header
    table = None
    # Looking out for NA slows the parser by a third, so it does so at once only if the first rows have one.
    for with_na in [fractions] if any("NA" in row for row in layout.rows) else [(), fractions]:
        with suppress(pl.exceptions.ComputeError):
            table = read(has_header, fractions, with_na) if table is None else table
    table = read(has_header) if table is None else table
    TO_COMPARE.check(path.name, *table.shape)
    texts = (column for column in table if column.dtype == pl.String)
    if any((column == "NA").any() for column in texts) and (marked := _with_quoted_na_marked(path, layout.separator)):
        source = marked
        table = read(has_header)
    others = [typed(read(not has_header).get_columns(), not has_header)] if layout.has_header is None else []
    empty = pl.all_horizontal(pl.all().is_null())
    if (
        table.width > 1
        and table.select(empty.any()).item()
        and (empties := read(has_header).select(empty)).sum().item()
    ):
        # A spreadsheet leaves rows of empty cells, and pandas writes a row of missing values so.
        others.append(typed(table.get_columns(), has_header))
        table = table.filter(~empties.to_series())
    columns = table.get_columns()
    del table
    return replace(typed(columns, has_header), other_readings=tuple(others))


def _are_fractions(cells: list[str]) -> bool:
    return any(map(FRACTION.fullmatch, cells)) and all(map(PLAIN_NUMBER["."].fullmatch, cells))


def _from_text(texts: pl.Series, decimal: str, markers: Sequence[str], like: Frame | None) -> Column:
    absent = reduce(or_, (texts.eq_missing(marker) for marker in (*markers, "", QUOTED_NA)))
    if not absent.any():
        return typed_column(texts, decimal, like)
    column = typed_column(texts.set(absent, None), decimal, like)
    if column.is_text and (texts == QUOTED_NA).any():
        return typed_column(texts.set(absent & (texts != QUOTED_NA), None).replace(QUOTED_NA, "NA"), decimal, like)
    bare = (texts == "NA").fill_null(False)
    return replace(column, spelt_na=bare.to_numpy().astype(float)) if column.is_text and bare.any() else column


def _with_quoted_na_marked(path: Path, separator: str) -> bytes | None:
    """R writes the text NA, Namibia's code, in quotation marks, and a missing value without."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        if content.find(b'"NA"') < 0:
            return None
        edge = re.escape(separator.encode()) + rb"\r\n"
        return re.sub(rb'(?<![^%s])"NA"(?![^%s])' % (edge, edge), QUOTED_NA.encode(), content)


def _decimal(name: str, layout: Layout, markers: Sequence[str]) -> str:
    """Between semicolons a comma is taken for the decimal mark, where the first rows show none."""
    cells = zip(layout.first, zip(*layout.rows, strict=True), strict=False)
    values = {
        column: np.array(list(dict.fromkeys(t for t in texts if t and t not in markers)), object)
        for column, texts in cells
    }
    marked = any("." in text or "," in text for texts in values.values() for text in texts)
    if layout.separator == ";" and not marked:
        return ","
    return find_decimal(values, layout.separator, lambda column, text: name)


def _read_shaped(path: Path, options: ReadOptions) -> Frame:
    # They import pandas, which takes longer than reading most files.
    from rparity.tables.columns import Kind
    from rparity.tables.read import table_in

    table = table_in(path, path.read_bytes(), options, keep_totals=True)
    first = min(table.positions.values()) - table.has_row_numbers
    columns, names = [], table.header.names
    kept = [k for k, name in enumerate(names) if name or k == first]
    for k in kept:
        texts = pl.Series(table.body.cells[:, k].tolist(), dtype=pl.String).replace([*table.missing, ""], None)
        if table.kinds.get(names[k]) is Kind.DRESSED_NUMBER:
            texts = texts.str.replace_all(f"[{GROUP_MARKS[table.decimal]}]", "").str.replace(MINUS, "-")
        columns.append(typed_column(texts, table.decimal))
    return _frame([names[k] for k in kept], columns, not names[first])


def _frame(names: list[str], columns: list[Column], has_index: bool) -> Frame:
    """Row names that run from 0 or 1 in order say nothing, and are left out."""
    items, rows = tuple(zip(names, map(Array.vector, columns), strict=True)), len(columns[0])
    counts = not columns[0].is_text and any(np.array_equal(columns[0].cells, np.arange(rows) + k) for k in (0, 1))
    return Frame(items[has_index:], rows, items[:1] if has_index and not counts else ())
