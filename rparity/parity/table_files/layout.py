"""How a program laid out a text file, judged from its first rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from rparity.errors import InputError
from rparity.tables.header import HEAD_ROWS
from rparity.tables.options import ReadOptions, checked_separator
from rparity.tables.quoting import has_quoted_cells
from rparity.tables.spelling import NUMBER, PLAIN_NUMBER, is_number, is_word
from rparity.tables.text_file import SEPARATOR_LINE, find_separator, text_records


@dataclass(frozen=True)
class Layout:
    """`first` and `rows` are the first row and some below it. `first` has "" over row names.

    `has_header` is None where the first row could be either.
    """

    separator: str
    first: list[str]
    rows: list[list[str]]
    has_header: bool | None


def plain_layout(name: str, head: str, options: ReadOptions) -> Layout | None:
    """None where the file has what people add: a title, padding, thousands marks, rows of other widths."""
    separator = checked_separator(options.separator) or _separator(name, head)
    rows = [record.cells for record in text_records(name, head, separator)]
    if head.count("\n") >= HEAD_ROWS and head.count('"') % 2:
        # The head ends inside a quoted cell.
        rows.pop()
    if not rows or SEPARATOR_LINE.match(head) or head.startswith("\n"):
        return None
    first, *below = rows
    if below and all(len(row) == len(first) + 1 for row in below) and any(row[-1] for row in below):
        # R's write.table leaves the header one cell short.
        first = ["", *first]
    line = head.partition("\n")[0]
    padded = f"{separator} " in line or any(cell != cell.strip() for cell in first)
    if padded or not all(first[1:]) or not any(first) or any(len(row) != len(first) for row in below):
        return None
    if any(map(_has_dressed_number, below)) or _has_broken_quotes(name, head, separator):
        return None
    has_header = line.startswith('""') or (line.endswith('"') and is_number(first[-1])) or _is_header(first, below)
    if has_header and below and (len(set(first)) < len(first) or first in below or _labels_numbers(below)):
        return None
    return Layout(separator, first, below, has_header)


def _separator(name: str, head: str) -> str:
    """write.table and savetxt put a blank between cells. One column of labels may have blanks too."""
    separator = find_separator(name, head)
    rows = [record.cells for record in islice(text_records(name, head, separator), HEAD_ROWS)]
    if 2 * sum(len(row) > 1 for row in rows) > len(rows):
        # One column with decimal commas has no comma in its header.
        return (
            ";"
            if separator == "," and len(rows[0]) == 1 and all(is_number(",".join(r)) for r in rows[1:])
            else separator
        )
    spaced = [record.cells for record in islice(text_records(name, head, " "), HEAD_ROWS)]
    widths = {len(row) for row in spaced[1:]}
    fits = len(widths) == 1 and min(widths) > 1 and min(widths) - len(spaced[0]) in (0, 1)
    meant = head.startswith('"') or not name.lower().endswith(".csv") or (fits and all(map(is_number, spaced[0])))
    return " " if fits and meant else separator


def _has_dressed_number(row: list[str]) -> bool:
    return any(
        any(NUMBER[mark].fullmatch(cell) for mark in NUMBER)
        and not any(p.fullmatch(cell) for p in PLAIN_NUMBER.values())
        for cell in row
        if not PLAIN_NUMBER["."].fullmatch(cell)
    )


def _has_broken_quotes(name: str, head: str, separator: str) -> bool:
    try:
        return '"' in head and not has_quoted_cells(name, head, separator, 0)
    except InputError:
        # The head may end inside a quoted cell.
        return head.count('"') % 2 == 0


def _number_columns(rows: Sequence[list[str]]) -> list[int]:
    columns = list(zip(*rows, strict=True))
    return [k for k, cells in enumerate(columns) if any(map(is_number, cells)) and not any(map(is_word, cells))]


def _labels_numbers(below: list[list[str]]) -> bool:
    """Whether the second row has words above all the numbers, and so is the header, or a second one."""
    numbers = [] if any(map(is_number, below[0][1:])) else _number_columns(below[1:])
    return len(numbers) > 1 and all(is_word(below[0][k]) for k in numbers)


def _is_header(first: list[str], below: list[list[str]]) -> bool | None:
    if all(map(is_word, first)):
        return True
    numbers = _number_columns(below or [first])
    if not first[0] or not numbers or any(is_word(first[k]) for k in numbers):
        return True
    # pandas numbers its columns, and a table of counts may have years or classes for them.
    return None if all(first[k].isdigit() for k in numbers) else False


def likely_has_header(layout: Layout) -> bool:
    first, numbers = layout.first, _number_columns(layout.rows or [layout.first])
    if len(first) > 1 and [first[k] for k in numbers] == list(map(str, range(len(numbers)))):
        return True
    words = [k for k in range(len(first)) if k not in numbers]
    return bool(words) and not any(first[k] == row[k] for k in words for row in layout.rows)
