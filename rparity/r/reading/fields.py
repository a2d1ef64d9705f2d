"""Text into lines and fields, as R's `scan` splits it.

Unlike in Python's csv module, a quote opens anywhere in a field, and a line with too many fields runs on into a
further row.
"""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# Lone surrogates cannot occur in decoded text, so they can mark what has a meaning outside quotes.
FIELD_END, LINE_END, QUOTE_MARK = "\ud800", "\ud801", "\ud802"
# R drops a byte order mark last of all: until then it is text, which keeps a line from being empty.
START_MARK = "\ud803"
# After an empty pair of quotes a field is still empty, so R goes on dropping its leading blanks.
LEADING_BLANKS = re.compile(f"(?:[ \t]|{QUOTE_MARK}{QUOTE_MARK})*")


class Lines(NamedTuple):
    """The lines that are not empty, with their fields and quotes marked."""

    marked: list[str]
    unclosed_quote_line: int | None


def split_lines(text: str, separator: str, quotes: str) -> Lines:
    """Split at the line ends outside quotes."""
    text = re.sub("\\A\ufeff", START_MARK, text)
    quoted = "|".join(f"{mark}(?:[^{mark}]++|{mark}{mark})*+{mark}?" for mark in map(re.escape, quotes))
    parts = re.split(f"({quoted})", text) if quotes else [text]
    unclosed_line = None
    if len(parts) > 1 and parts[-2].count(parts[-2][0]) % 2:
        unclosed_line = text.count("\n", 0, len(text) - len(parts[-2])) + 1
        parts[-2] += parts[-2][0]
    parts[::2] = [part.replace(separator, FIELD_END).replace("\n", LINE_END) for part in parts[::2]]
    parts[1::2] = [QUOTE_MARK + part[1:-1].replace(part[0] * 2, part[0]) + QUOTE_MARK for part in parts[1::2]]
    return Lines([line for line in "".join(parts).split(LINE_END) if line], unclosed_line)


def field_text(marked: str, strip_white: bool) -> str:
    """A field's text. Blanks inside quotes are always kept."""
    if strip_white:
        marked = LEADING_BLANKS.sub("", marked, count=1).rstrip(" \t")
    return marked.replace(QUOTE_MARK, "").removeprefix(START_MARK)


def number_text(marked: str) -> str:
    """The text of a field that must be a number. R drops every blank in it, and keeps any quote."""
    return re.sub("[ \t]", "", marked).replace(QUOTE_MARK, '"').removeprefix(START_MARK)


def line_fields(line: str, strip_white: bool) -> list[str]:
    """The texts of one line's fields; a line of one empty field has none."""
    fields = [field_text(field, strip_white) for field in line.split(FIELD_END)]
    return [] if fields == [""] else fields


def marked_cells(
    lines: Iterable[str], width: int, first_text: Callable[[str], str], most_rows: int | None
) -> NDArray[np.object_]:
    """The fields as rows of `width`: short lines are filled with blanks, and long ones run on, even past `most_rows`.

    A field that would start a row, and ends its line, is skipped if its `first_text` is empty.
    """
    cells: list[str] = []
    # Most cells of a table repeat; keeping each text once saves most of the memory.
    seen: dict[str, str] = {}
    for line in lines:
        fields = line.split(FIELD_END)
        if (len(fields) - 1) % width == 0 and not first_text(fields[-1]):
            fields.pop()
        cells += map(seen.setdefault, fields, fields)
        cells += [""] * (-len(fields) % width)
        if most_rows is not None and len(cells) >= most_rows * width:
            break
    return np.array(cells, dtype=object).reshape(-1, width)
