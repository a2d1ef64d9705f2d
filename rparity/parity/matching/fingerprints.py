"""Finding, among many values, the few that may equal a given one."""

import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rparity.parity.compare.cells import DAY
from rparity.parity.compare.reshaping import as_array
from rparity.parity.content import Array, Column, Content, Frame, Items, Model
from rparity.parity.trace import Value

# Only narrows the search; a pair is then held to its tolerance, the widest of which is that of standard errors.
SEARCH_RTOL = 1e-2
MAX_COLUMNS = 200
MAX_PROBES = 3


class Fingerprint(NamedTuple):
    """What a column keeps in any order of its cells. `slack` is how far its rounding may have moved `total`."""

    cells: int
    total: float
    slack: float

    def fits(self, other: "Fingerprint", rtol: float) -> bool:
        near = abs(self.total - other.total) <= self.slack + other.slack + rtol * self.total
        return near and self.cells == other.cells


def fingerprint(column: Column) -> Fingerprint:
    present = column.cells[np.isfinite(column.cells)]
    if column.is_text and present.size == 1:
        return Fingerprint(1, zlib.crc32(column.labels[int(present[0]) - 1].casefold().encode(errors="replace")), 0)
    if column.is_text:
        return Fingerprint(present.size, float((np.bincount(present.astype(np.intp)) ** 2).sum()), 0)
    with np.errstate(over="ignore"):
        total = float(np.abs(present).sum()) * (DAY if column.type == "date" else 1)
    # A table's zeros may be left out on one side.
    cells = int(np.count_nonzero(present)) if column.last_digit is None or present.size > 1 else 1
    return Fingerprint(cells or 1, total, 0 if column.last_digit is None else float(np.nansum(column.last_digit)))


def columns_of(content: Content, joined: bool = True) -> Iterator[Column]:
    """With `joined`, also a list of scalars as one column, and a matrix both whole and by its columns."""
    if isinstance(content, Array):
        is_matrix = len(content.shape) == 2 and content.shape[1] <= MAX_COLUMNS
        if joined or not is_matrix:
            yield content.column
        rows = content.shape[0]
        yield from (content.column.take(slice(k * rows, (k + 1) * rows)) for k in range(is_matrix and content.shape[1]))
    elif isinstance(content, Items):
        one_row = not isinstance(content, Frame) or content.rows == 1
        if joined and one_row and len(content.items) > 1 and _all_scalars(content) and (array := as_array(content)):
            yield array.column
        for _, item in content.items[:MAX_COLUMNS]:
            yield from columns_of(item, joined)


def _all_scalars(content: Items) -> bool:
    return not isinstance(content, Model) and all(isinstance(i, Array) and len(i.column) == 1 for _, i in content.items)


class ContentIndex:
    def __init__(self, values: Sequence[Value]) -> None:
        known: dict[Column, Fingerprint] = {}
        self.owners: list[Value] = []
        prints = []
        for value in values:
            for column in columns_of(value.content):
                if column not in known:
                    known[column] = fingerprint(column)
                self.owners.append(value)
                prints.append(known[column])
        self.cells, self.totals, self.slacks = np.array(prints, np.float64).reshape(-1, 3).T

    def near(self, content: Content) -> list[Value]:
        """The values that have a column like one of the most telling of `content`, the nearest first."""
        columns = sorted(columns_of(content), key=lambda column: (column.type != "double", column.is_text))
        found: dict[Value, None] = {}
        for probe in map(fingerprint, columns[:MAX_PROBES]):
            with np.errstate(invalid="ignore"):
                distances = np.abs(self.totals - probe.total)
            rounded = self.slacks + probe.slack
            fitting = (distances <= rounded + SEARCH_RTOL * probe.total) & ((self.cells == probe.cells) | (rounded > 0))
            positions = np.flatnonzero(fitting)
            # Rounding noise must not put an inner value before an equal one of the top level.
            rank = np.where(distances[positions] <= rounded[positions] + 1e-9 * probe.total, 0, distances[positions])
            found.update(dict.fromkeys(self.owners[k] for k in positions[np.argsort(rank, kind="stable")]))
        return list(found)
