"""Find the row of column names, below any title."""

from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest

from rparity.errors import InputError
from rparity.tables.source import Record
from rparity.tables.spelling import is_number, is_word

# The layout is judged from this many rows at the top of the file.
HEAD_ROWS = 200


@dataclass(frozen=True)
class Header:
    """`names` has an entry for each cell of a row up to the last named one: "" where there is no name."""

    line: int
    last_line: int
    names: list[str]


def find_header(name: str, head: list[Record]) -> Header:
    """`head` holds the first rows that are not empty."""
    rows = [record.trimmed() for record in head]
    lower_half = list(zip_longest(*rows[len(rows) // 2 :], fillvalue=""))
    number_columns = [position for position, cells in enumerate(lower_half) if _mostly_numbers(cells)]
    labelling = [_words_in(row, number_columns) for row in rows]
    index = _header_index(head, [sum(map(bool, row)) for row in rows], rows, labelling)
    record, names, below = head[index], rows[index], rows[index + 1 :]
    if not below:
        raise InputError(f"{name}, line {record.line}: there is a header, but no row below it.")
    if all(is_number(cell) for cell in names if cell):
        raise InputError(f"{name}, line {record.line}: the first row holds numbers. Add a row of column names.")
    if len(number_columns) > 1 and labelling[index + 1]:
        raise InputError(
            f"{name}, line {head[index + 1].line}: this looks like a second header row, with words above the "
            "numbers. Keep one row of column names."
        )
    if _lacks_row_name_cell(names, below):
        names = ["", *names]
    while not names[-1]:
        names = names[:-1]
    _refuse_repeats(f"{name}, line {record.line}", names)
    return Header(record.line, record.last_line, names)


def _header_index(head: list[Record], filled: list[int], rows: list[list[str]], labelling: list[bool]) -> int:
    """The first row about as full as the table's rows, unless that is a note above a narrow table."""
    usual = sorted(filled)[len(filled) * 3 // 4]
    first = next(
        index for index, count in enumerate(filled) if 2 * count > usual or _over_row_names(rows[index], usual)
    )
    for index in range(first + 1, min(len(head) // 2 + 1, len(head) - 1)):
        after_gap = head[index].line > head[index - 1].last_line + 1
        before_gap = head[index + 1].line > head[index].last_line + 1
        stands_out = filled[index] > max(filled[:index]) or (after_gap and not before_gap and usual <= 2)
        if labelling[index] and stands_out:
            return index
    return first


def _over_row_names(row: list[str], usual: int) -> bool:
    return usual == len(row) == 2 and not row[0]


def _mostly_numbers(cells: tuple[str, ...]) -> bool:
    return sum(map(is_number, cells)) > 4 * sum(map(is_word, cells))


def _words_in(row: list[str], positions: list[int]) -> bool:
    """Whether the row has a word in each of these columns. The first, if it numbers the rows, has no name."""
    named = [position for position in positions if position or row[0]]
    return bool(named) and all(position < len(row) and is_word(row[position]) for position in named)


def _lacks_row_name_cell(names: list[str], below: list[list[str]]) -> bool:
    """R's write.table numbers the rows and leaves the header one cell short."""
    return (
        all(len(row) == len(names) + 1 and row[0].isdigit() for row in below)
        and any(row[-1] for row in below)
        and len({row[0] for row in below}) == len(below) > 1
    )


def _refuse_repeats(place: str, names: list[str]) -> None:
    for column, count in Counter(names).items():
        if column and count > 1:
            raise InputError(f"{place}: {count} columns are named {column!r}. Give each a name of its own.")
