"""The rows of a text file, whichever separator and line end it has."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from rparity.errors import InputError
from rparity.tables.header import HEAD_ROWS
from rparity.tables.options import SEPARATORS, setting
from rparity.tables.source import BLANKS, Record

# Excel reads such a first line as the name of the separator.
SEPARATOR_LINE = re.compile(r'"?sep=([,;\t|])"?[,;\t|]*\n', re.IGNORECASE)
LINES_BLOCK = 1 << 20
OTHER_ENCODING = (
    f"Save the file as UTF-8, or name its encoding, such as cp1251 or utf-16: {setting('encoding', 'cp1252')}."
)


def checked_encoding(encoding: str | None) -> str:
    try:
        "".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        raise InputError(f"encoding is {encoding!r}, which is not known. Try cp1252 or utf-16.") from None
    return codecs.lookup(encoding or "utf-8").name.removesuffix("-sig")


def decode(name: str, content: bytes, encoding: str) -> str:
    """The text, with every line end as a line feed."""
    try:
        text = content.decode(encoding)
    except UnicodeError as error:
        line = len((content[: getattr(error, "start", 0)] + b".").splitlines())
        raise InputError(f"{name}, line {line}: this is not {encoding} text. {OTHER_ENCODING}") from None
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(
            f"{name}, line {line}: a NUL character, so the file is damaged or not {encoding} text. " + OTHER_ENCODING
        )
    return text


def text_records(name: str, text: str, separator: str) -> Iterator[Record]:
    """Every row that is not an empty line."""
    reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=separator != " ")
    line = 1
    try:
        for cells in reader:
            if cells:
                yield Record(line, reader.line_num, cells)
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{name}, line {line}: a cell passes the limit of {csv.field_size_limit():,} characters. "
            "Is a quotation mark left open?"
        ) from None


def find_separator(name: str, text: str) -> str:
    """The separator that cuts most rows into the same number of cells."""
    if declared := SEPARATOR_LINE.match(text):
        return declared[1]
    fits = {separator: _fit(name, text, separator) for separator in SEPARATORS.values()}
    best, second = sorted(fits, key=fits.__getitem__, reverse=True)[:2]
    if fits[best] == fits[second] and fits[best][0]:
        raise InputError(
            f"{name}, line 1: both {best!r} and {second!r} could be the separator. "
            f"Say which: {setting('separator', second)}."
        )
    return best


def _fit(name: str, text: str, separator: str) -> tuple[int, int]:
    """How many of the first rows have the commonest width above one, and that width."""
    widths: Counter[int] = Counter()
    # Under the wrong separator a quotation mark can seem to stay open.
    with suppress(InputError):
        for record in islice(text_records(name, text, separator), HEAD_ROWS):
            if len(record.cells) > 1 and "".join(record.cells).strip(BLANKS):
                widths[len(record.cells)] += 1
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _lines(text: str) -> Iterator[str]:
    """Line by line, a block at a time: StringIO takes four bytes a character."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + LINES_BLOCK) + 1 or len(text)
        yield from io.StringIO(text[start:end])
        start = end
