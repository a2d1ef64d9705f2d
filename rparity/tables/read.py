"""Read a table as people save it: the values of a clean CSV file, or a message that says why not."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from rparity.errors import InputError
from rparity.r.reading.numbers import parse_numbers
from rparity.tables.body import Body, Texts, read_body
from rparity.tables.columns import Kind, kind_of, number_markers, to_numbers
from rparity.tables.decimal_mark import find_decimal
from rparity.tables.formats import format_of, read_typed
from rparity.tables.header import HEAD_ROWS, Header, find_header
from rparity.tables.limits import MAX_FILE_BYTES, check_size, to_analyse
from rparity.tables.options import ReadOptions, checked_decimal, checked_separator, missing_markers
from rparity.tables.quoting import has_quoted_cells
from rparity.tables.source import DataSource, Record, Source, TextSource
from rparity.tables.table import Table
from rparity.tables.text_file import SEPARATOR_LINE, checked_encoding, decode, find_separator, text_records
from rparity.tables.typed import cells_of, doubles_of
from rparity.tables.workbook import open_sheet, workbook_kind

Cells = tuple[Source, Header, Iterator[Record]]


def read_table(
    path: str | Path,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    missing: Sequence[str | float] | None = None,
) -> Table:
    """Read text, an Excel workbook or one of the `formats`. The encoding is UTF-8 unless given; the rest is found.

    `missing` are the texts, besides NA, that stand for a missing value.
    """
    return table_in(Path(path), _content(Path(path)), ReadOptions(separator, decimal, encoding, missing))


def table_in(path: Path, content: bytes, options: ReadOptions, keep_totals: bool = False) -> Table:
    """The table that `content`, the bytes of `path`, holds."""
    decimal, markers = checked_decimal(options.decimal), missing_markers(options.missing)
    kind = workbook_kind(content)
    source: Source
    doubles: dict[str, np.ndarray] = {}
    if data_format := format_of(path.name, content):
        source, decimal = DataSource(data_format.name), "."
        stored = read_typed(path.name, content, data_format, to_analyse())
        (header, body), doubles = cells_of(path.name, stored), doubles_of(stored)
    else:
        source, header, records = (
            _sheet_cells(path.name, content, kind, decimal or ".")
            if kind
            else _text_cells(path.name, content, checked_separator(options.separator), options.encoding)
        )
        body = read_body(path.name, header, records, keep_totals)
    positions, has_row_numbers = _positions(header, body)
    columns = {name: body.cells[:, position] for name, position in positions.items()}
    coded = {name: _coded(cells, markers) for name, cells in columns.items()}

    def place(column: str, text: str) -> str:
        return f"{path.name}, line {body.lines[np.argmax(columns[column] == text)]}"

    if decimal is None:
        separator = source.separator if isinstance(source, TextSource) else None
        decimal = find_decimal({name: values for name, (_, values) in coded.items()}, separator, place)
        if kind and decimal == ",":
            # Numbers kept as text have decimal commas, so the true numbers must be spelt with them too.
            return table_in(path, content, replace(options, decimal=decimal), keep_totals)
    kinds = {name: kind_of(values, decimal) for name, (_, values) in coded.items()}
    typed = {name: _typed(columns[name], *coded[name], kinds[name], decimal, markers) for name in columns}
    # R's parser, which reads the text, may be a bit away from the number that the file holds.
    typed |= {name: typed[name].mask(typed[name].notna(), pd.Series(numbers)) for name, numbers in doubles.items()}
    return Table(
        path=path,
        sha256=hashlib.sha256(content).hexdigest(),
        frame=pd.DataFrame(typed),
        source=source,
        header=header,
        body=body,
        positions=positions,
        kinds=kinds,
        decimal=decimal,
        missing=markers,
        has_row_numbers=has_row_numbers,
    )


def _content(path: Path) -> bytes:
    if path.is_dir() or not path.exists():
        raise InputError(f"{path}: no such file.")
    with path.open("rb") as file:
        content = b"" if path.stat().st_size > MAX_FILE_BYTES else file.read(MAX_FILE_BYTES + 1)
    if max(path.stat().st_size, len(content)) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES:,} bytes for a table.")
    return content


def _sheet_cells(name: str, content: bytes, kind: str, decimal: str) -> Cells:
    source, records = open_sheet(name, content, kind, decimal)
    header, records = _split_at_header(name, records)
    return source, header, records


def _text_cells(name: str, content: bytes, separator: str | None, encoding: str | None) -> Cells:
    encoding = checked_encoding(encoding)
    text = decode(name, content, encoding)
    separator = separator or find_separator(name, text)
    records = text_records(name, text, separator)
    if SEPARATOR_LINE.match(text):
        next(records)
    header, records = _split_at_header(name, records)
    quoted = has_quoted_cells(name, text, separator, header.line - 1)
    return TextSource(encoding, separator, quoted), header, records


def _split_at_header(name: str, records: Iterator[Record]) -> tuple[Header, Iterator[Record]]:
    seen, head = [], []
    for record in records:
        seen.append(record)
        check_size(f"{name}, line {record.line}", len(seen), len(record.cells))
        if any(record.trimmed()):
            head.append(record)
        if len(head) == HEAD_ROWS:
            break
    if not head:
        raise InputError(f"{name} is empty.")
    header = find_header(name, head)
    return header, chain((record for record in seen if record.line > header.line), records)


def _positions(header: Header, body: Body) -> tuple[dict[str, int], bool]:
    """Where each column is, and whether an unnamed one before them numbers the rows."""
    positions = {name: position for position, name in enumerate(header.names) if name}
    before = min(positions.values()) - 1
    if before < 0 or not any(body.cells[:, before]):
        return positions, False
    if all(map(str.isdigit, body.cells[:, before])):
        return positions, True
    name = "X"  # as R calls a column with no name
    while name in positions:
        name += ".1"
    return {name: before, **positions}, False


def _coded(cells: Texts, markers: tuple[str, ...]) -> tuple[np.ndarray, Texts]:
    """The distinct values, and each cell's index among them: -1 where it is empty or missing."""
    texts = pd.Series(cells, dtype=object)
    return pd.factorize(texts.mask(texts.isin(["", *markers])).to_numpy())


def _typed(
    cells: Texts, codes: np.ndarray, values: Texts, kind: Kind, decimal: str, markers: tuple[str, ...]
) -> pd.Series:
    if kind is Kind.TEXT:
        texts = pd.Series(cells, dtype="str")
        return texts.mask(texts.isin(markers))
    numbers = to_numbers(values, kind, decimal)
    if kind is not Kind.TRUTH:
        numbers[np.isin(numbers, parse_numbers(number_markers(markers)))] = np.nan
    return pd.Series(np.append(numbers, np.nan)[codes])
