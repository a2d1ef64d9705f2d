"""Gather the rows below the header into columns of text, refusing rows that do not fit it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rparity.errors import InputError
from rparity.tables.header import Header
from rparity.tables.limits import check_size
from rparity.tables.options import setting
from rparity.tables.source import BLANKS, Record, Texts

BLOCK_CELLS = 100_000
TOTAL_LABEL = re.compile(r"((grand )?totals?|summ?e?|gesamt|итого|всего):?", re.IGNORECASE)


@dataclass(frozen=True)
class Body:
    """`cells` is rows by columns, trimmed. Empty rows are left out, and so is a last row of totals."""

    cells: Texts
    lines: NDArray[np.int64]
    empty_rows: int
    trimmed: bool
    total_line: int | None


def read_body(name: str, header: Header, records: Iterator[Record], keep_totals: bool = False) -> Body:
    width = len(header.names)
    blocks, line_blocks, rows, trimmed = [], [], 0, False
    for cells, starts in _blocks(name, header, records):
        rows += len(starts)
        check_size(f"{name}, line {starts[-1]}", rows, width)
        # Equal texts share one object from here on, which is most of the memory of a large table.
        codes, texts = pd.factorize(np.array(cells, dtype=object))
        bare = np.array([text.strip(BLANKS) for text in texts], dtype=object)
        trimmed |= bool((bare != texts).any())
        by_row = codes.reshape(-1, width)
        filled = (bare != "")[by_row].any(axis=1)
        blocks.append(bare[by_row[filled]])
        line_blocks.append(np.array(starts)[filled])
        _refuse_misfits(name, header, blocks[-1], line_blocks[-1])
    grid, lines = np.concatenate(blocks), np.concatenate(line_blocks)
    empty_rows = int(rows - len(lines))
    if not keep_totals and _ends_in_totals(grid):
        return Body(grid[:-1], lines[:-1], empty_rows, trimmed, int(lines[-1]))
    return Body(grid, lines, empty_rows, trimmed, None)


def _blocks(name: str, header: Header, records: Iterator[Record]) -> Iterator[tuple[list[str], list[int]]]:
    """Some rows at a time: their cells end to end, and their lines."""
    width = len(header.names)
    while True:
        cells, lines = [], []
        for row in islice(records, BLOCK_CELLS // width):
            cells += row.cells if len(row.cells) == width else _fitted(name, header, row)
            lines.append(row.line)
        if not lines:
            return
        yield cells, lines


def _fitted(name: str, header: Header, row: Record) -> list[str]:
    """Spare empty cells are harmless. Any other misfit may have moved values into the wrong column."""
    width, cells = len(header.names), row.trimmed()
    if not any(cells):
        return [""] * width
    if len(cells) < width:
        raise InputError(
            f"{name}, line {row.line}: {len(cells)} of the {width} cells that the header on line "
            f"{header.line} has. The row is cut short, or is a note that does not belong in the table."
        )
    if any(cells[width:]):
        raise _beyond_header(name, header, row.line, next(cell for cell in cells[width:] if cell))
    return row.cells[:width]


def _refuse_misfits(name: str, header: Header, cells: Texts, lines: NDArray[np.int64]) -> None:
    first_named = next(position for position, column in enumerate(header.names) if column)
    # The column just before the first name may hold row numbers.
    unnamed = [at for at, column in enumerate(header.names) if not column and at != first_named - 1]
    for row, position in np.argwhere(cells[:, unnamed] != "")[:1]:
        raise _beyond_header(name, header, lines[row], cells[row, unnamed[position]])
    repeats = lines[(cells == np.array(header.names, dtype=object)).all(axis=1)]
    if repeats.size:
        raise InputError(f"{name}, line {repeats[0]}: the header comes again. Delete this line.")


def _beyond_header(name: str, header: Header, line: int, cell: str) -> InputError:
    return InputError(
        f"{name}, line {line}: {cell[:40]!r} is in a column that has no name on line {header.line}. "
        "Either the column needs a name, or a separator in an unquoted cell has shifted the row: export the "
        f"file again. For another separator, give {setting('separator', ';')}."
    )


def _ends_in_totals(cells: Texts) -> bool:
    """A last row whose only word is one such as Total, which no other row has in that column."""
    filled = np.flatnonzero(cells[-1] != "")
    label, *rest = cells[-1, filled]
    return (
        len(cells) > 2
        and bool(TOTAL_LABEL.fullmatch(label))
        and label not in cells[:-1, filled[0]]
        and not any(cell[0].isalpha() for cell in rest)
    )
