"""R's `read.csv` and `read.csv2`, quirks and all. For files as people save them, see `rparity.tables`."""

import sys
import warnings
from collections.abc import Mapping, Sequence
from functools import partial
from os import PathLike
from typing import IO, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rparity.errors import InputError, NotPortedError, RWarning, suggestion
from rparity.r.arguments import whole_number
from rparity.r.factors import factor
from rparity.r.reading.columns import NUMBER_CLASSES, convert_texts, forced_column
from rparity.r.reading.fields import QUOTE_MARK, Lines, field_text, line_fields, marked_cells, number_text, split_lines
from rparity.r.reading.names import make_names
from rparity.r.reading.source import source_text

# R counts the columns in this many lines, the header among them; fixtures/base/thresholds.R pins it.
LINES_LOOKED_AT = 5


def read_csv(
    file: str | PathLike[str] | IO[str] | None = None,
    header: bool = True,
    sep: str = ",",
    quote: str = '"',
    dec: str = ".",
    *,
    na_strings: str | Sequence[str] = "NA",
    strings_as_factors: bool = False,
    check_names: bool = True,
    strip_white: bool = False,
    row_names: int | str | None = None,
    col_classes: str | Sequence[str | None] | Mapping[str, str] | None = None,
    skip: int = 0,
    nrows: int = -1,
    file_encoding: str = "utf-8",
    text: str | None = None,
    collation: str = "ICU",
) -> pd.DataFrame:
    """`read.csv(file, ...)`: a data frame with R's names, types and last bits.

    Args:
        file: A path, or a file that is open in text mode.
        header: Whether the first line has the names. If it is one field short, the first column gives the index.
        sep: The character between fields.
        quote: The characters that quote, or "" for none.
        dec: The decimal mark.
        na_strings: The texts that are missing. A blank is missing too, except in a column of text.
        strings_as_factors: Whether text becomes a factor, as it did by default before R 4.0.
        check_names: Whether names go through `make.names`, so that "Loan amount" is "Loan.amount".
        strip_white: Whether to trim blanks around text that is not quoted.
        row_names: The name, or the number from 1, of the column that becomes the index.
        col_classes: "character", "factor", "numeric", "integer" or "NULL": one for all, a list, or a dict by name.
        skip: How many lines to pass over first.
        nrows: The most rows to read, or -1 for all.
        file_encoding: The file's encoding, under Python's name for it or as "UTF-8-BOM".
        text: The content itself, in place of `file`.
        collation: The order of text: "ICU" as R in an English or C.UTF-8 locale, or "C" by code point.
    """
    _check_marks(sep, dec)
    skip, nrows = (whole_number(n, name, -sys.maxsize, sys.maxsize) for n, name in ((skip, "skip"), (nrows, "nrows")))
    lines = split_lines(source_text(file, text, file_encoding, skip), sep, quote)
    names, has_row_names = _column_names(lines, header, strip_white, nrows)
    if check_names:
        names = make_names(names, unique=True)
    classes = _column_classes(col_classes, ["row.names"] * has_row_names + names)
    if has_row_names:
        names, row_names, classes[0] = ["row.names", *names], row_names or 1, classes[0] or "character"
    text_of = [
        number_text if kind in NUMBER_CLASSES else partial(field_text, strip_white=strip_white) for kind in classes
    ]
    cells = marked_cells(lines.marked[bool(header) :], len(names), text_of[0], nrows if nrows > 0 else None)
    missing = {na_strings} if isinstance(na_strings, str) else set(na_strings)
    columns = {}
    for position, (name, kind) in enumerate(zip(names, classes, strict=True)):
        codes, marked = _distinct(cells[:, position].tolist())
        texts = [None if (cell := text_of[position](field)) in missing else cell for field in marked]
        if kind in NUMBER_CLASSES and any(QUOTE_MARK in field for field in marked):
            raise InputError(f"Column {name!r} has quoted values, so its class cannot be set to {kind}.")
        values = convert_texts(texts, dec) if kind is None else forced_column(texts, dec, kind, name)
        if kind == "factor" or (kind is None and strings_as_factors and values.dtype.kind == "O"):
            values = factor(values, collation=collation)
        if kind != "NULL":
            columns[position] = values.take(codes)
    frame = pd.DataFrame(columns).set_axis([names[position] for position in columns], axis="columns")
    return frame if row_names is None else _with_row_names(frame, row_names)


def read_csv2(
    file: str | PathLike[str] | IO[str] | None = None,
    header: bool = True,
    sep: str = ";",
    quote: str = '"',
    dec: str = ",",
    **options: Any,
) -> pd.DataFrame:
    """`read.csv2(file, ...)`: `read_csv` with semicolons and decimal commas.

    Args:
        file: A path, or a file that is open in text mode.
        header: Whether the first line has the names.
        sep: The character between fields.
        quote: The characters that quote, or "" for none.
        dec: The decimal mark.
        options: The other arguments of `read_csv`.
    """
    return read_csv(file, header, sep, quote, dec, **options)


def _distinct(fields: list[str]) -> tuple[NDArray[np.intp], list[str]]:
    """As `pd.factorize`, which in pandas 2.2 takes all texts with our marks in them for one."""
    positions = {field: position for position, field in enumerate(dict.fromkeys(fields))}
    return np.fromiter(map(positions.__getitem__, fields), np.intp, len(fields)), list(positions)


def _check_marks(sep: str, dec: str) -> None:
    if sep == "":
        raise NotPortedError('sep="", which splits at any run of blanks, is not ported.')
    for name, mark in ("sep", sep), ("dec", dec):
        if not isinstance(mark, str) or len(mark.encode()) != 1:
            raise InputError(f"{name} must be one ASCII character, not {mark!r}.")


def _column_names(lines: Lines, header: bool, strip_white: bool, nrows: int) -> tuple[list[str], bool]:
    """The names, and whether the rows have one field more, which then holds their names."""
    looked_at = LINES_LOOKED_AT if nrows < 0 else min(LINES_LOOKED_AT, header + nrows)
    if lines.unclosed_quote_line is not None:
        problem = f"The quote that opens in line {lines.unclosed_quote_line} is never closed"
        if len(lines.marked) <= LINES_LOOKED_AT:
            raise NotPortedError(f"{problem}. R loses rows of such a file; close it, or set quote=''.")
        warnings.warn(f"EOF within quoted string. {problem}", RWarning, stacklevel=3)
    if not lines.marked:
        raise InputError("There are no lines to read: the file is empty.")
    first = line_fields(lines.marked[0], strip_white=True)
    width = max([len(first), *(len(line_fields(line, strip_white)) for line in lines.marked[1:looked_at])])
    if not width:
        raise NotPortedError("The first lines of the file are blank, so its columns cannot be counted.")
    if not header:
        return [f"V{number}" for number in range(1, width + 1)], False
    if width > len(first) + 1:
        raise InputError(
            f"A row has {width} fields, but the header has {len(first)}. "
            "Check sep and dec, or skip a title above the header."
        )
    return first, width > len(first)


def _column_classes(given: Any, names: list[str]) -> list[str | None]:
    if isinstance(given, Mapping):
        for name in given.keys() - set(names):
            message = f"not all columns named in 'colClasses' exist: there is no {name!r}.{suggestion(name, names)}"
            warnings.warn(message, RWarning, stacklevel=3)
        return [given.get(name) for name in names]
    recycled = [given] if given is None or isinstance(given, str) else list(given) or [None]
    return [recycled[position % len(recycled)] for position in range(len(names))]


def _with_row_names(frame: pd.DataFrame, column: int | str) -> pd.DataFrame:
    names = list(frame.columns)
    if column not in names and column not in range(1, len(names) + 1):
        raise InputError(f"row_names={column!r} is no column's name or number.{suggestion(str(column), names)}")
    position = names.index(column) if isinstance(column, str) else column - 1
    labels = pd.Index(frame.iloc[:, position].to_numpy())
    if labels.hasnans or labels.has_duplicates:
        raise InputError(
            f"Column {position + 1} gives the row names, but some are missing or repeated. "
            "R takes the first column as row names when the header has one field fewer than the rows."
        )
    return frame.iloc[:, [other for other in range(len(names)) if other != position]].set_axis(labels)
