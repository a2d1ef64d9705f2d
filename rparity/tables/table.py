"""A table that has been read, with the record of how."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rparity.errors import InputError
from rparity.tables.body import Body, Texts
from rparity.tables.columns import Kind
from rparity.tables.header import Header
from rparity.tables.names import resolve_column
from rparity.tables.options import SEPARATORS
from rparity.tables.source import DataSource, SheetSource, Source


@dataclass(frozen=True, eq=False)
class Table:
    """`frame` holds float64 and str columns. `positions` has each one's place among the file's cells."""

    path: Path
    sha256: str
    frame: pd.DataFrame
    source: Source
    header: Header
    body: Body
    positions: dict[str, int]
    kinds: dict[str, Kind]
    decimal: str
    missing: tuple[str, ...]
    has_row_numbers: bool

    @property
    def lines(self) -> NDArray[np.int64]:
        """The line of the file, or the row of the sheet, that each row starts on."""
        return self.body.lines

    def place(self, row: int) -> str:
        return f"{self.path.name}, {'row' if isinstance(self.source, DataSource) else 'line'} {self.lines[row]}"

    def cells(self, column: str) -> Texts:
        """A column as it was typed."""
        return self.body.cells[:, self.positions[column]]

    def column(self, name: str) -> str:
        try:
            return resolve_column(name, self.positions)
        except InputError as error:
            line = f", line {self.header.line}" if self.header.line else ""
            raise InputError(f"{self.path.name}{line}: {error}") from None

    @property
    def reading(self) -> dict[str, str]:
        """How the file was read, in words for a report."""
        left_out = [
            self.header.line > 1 and f"{_count(self.header.line - 1, 'line')} above the header",
            self.has_row_numbers and "an unnamed column of row numbers",
            self.body.empty_rows > 0 and _count(self.body.empty_rows, "empty row"),
            self.body.total_line is not None and f"the totals on line {self.body.total_line}",
            self.body.trimmed and "blanks at the ends of cells",
        ]
        facts = {
            **self._format(),
            "Decimal mark": "" if isinstance(self.source, DataSource) else "point" if self.decimal == "." else "comma",
            "Missing values": ", ".join(marker or '""' for marker in self.missing) + " and an empty number",
            "Size": f"{_count(len(self.frame), 'row')}, {_count(len(self.positions), 'column')}",
            "Left out": "; ".join(thing for thing in left_out if thing),
            "TRUE and FALSE read as 1 and 0": self._columns_of(Kind.TRUTH),
            "Thousands marks or typeset minus signs": self._columns_of(Kind.DRESSED_NUMBER),
        }
        return {label: text for label, text in facts.items() if text}

    def _format(self) -> dict[str, str]:
        if isinstance(self.source, DataSource):
            return {"Format": self.source.kind}
        if isinstance(self.source, SheetSource):
            return {"Format": f"Excel workbook (.{self.source.kind})", "Sheet": self.source.sheet}
        words = {character: word for word, character in SEPARATORS.items()}
        separator = words.get(self.source.separator, repr(self.source.separator))
        return {"Format": f"text, {self.source.encoding}", "Separator": separator}

    def _columns_of(self, kind: Kind) -> str:
        return ", ".join(name for name in self.kinds if self.kinds[name] is kind)


def _count(number: int, thing: str) -> str:
    return f"{number:,} {thing}" + "s" * (number != 1)
