"""Matching the rows of two data frames by their key columns."""

import numpy as np

from rparity.parity.compare.cells import on_one_scale, show_cell
from rparity.parity.compare.pieces import ColumnPairs, RowMatch, Rows
from rparity.parity.content import Numbers


def show_key(match: RowMatch, side: int, row: int) -> str:
    """The key of a row of R's (side 0) or of the port's, as a test in R."""
    return " & ".join(f"{name} == {show_cell(pair[side], row, 15)}" for name, pair in match.keys.items())


def row_identities(columns: ColumnPairs) -> tuple[Rows, Rows]:
    """A number for each row of each side, equal where the rows are equal in these columns."""
    r_rows = len(next(iter(columns.values()))[0])
    identities: Rows | None = None
    for r, python in columns.values():
        parts = [np.concatenate(on_one_scale(r, python))]
        if r.type == python.type == "integer" and (r.rest is not None or python.rest is not None):
            parts.append(np.concatenate([np.zeros(len(s)) if s.rest is None else s.rest for s in (r, python)]))
        for codes in map(_codes, parts):
            identities = codes if identities is None else _codes(identities * (codes.max(initial=0) + 1) + codes)
    assert identities is not None
    return identities[:r_rows], identities[r_rows:]


def _codes(cells: Numbers | Rows) -> Rows:
    """Small numbers from 0, equal where the cells are. Whole numbers that lie close together need no sorting."""
    low, high = (cells.min(), cells.max()) if cells.size else (np.nan, np.nan)
    if np.isfinite(low) and np.isfinite(high) and high / 2 - low / 2 < cells.size:
        codes = (cells - low).astype(np.intp)
        if np.array_equal(codes + low, cells):
            return codes
    return np.unique(cells, return_inverse=True)[1]


def match_rows(keys: ColumnPairs) -> RowMatch:
    """Rows that share a key are paired in the order in which they come."""
    r, python = row_identities(keys)
    repeated = np.flatnonzero(np.bincount(r)[r] > 1), np.flatnonzero(np.bincount(python)[python] > 1)
    if repeated[0].size or repeated[1].size:
        turns = np.concatenate([_turns(r), _turns(python)])
        r, python = np.split(_codes(np.concatenate([r, python]) * (turns.max() + 1) + turns), [r.size])
    row_of = np.full(max(r.max(initial=0), python.max(initial=0)) + 1, -1)
    row_of[python] = np.arange(python.size)
    partners = row_of[r]
    found, spare = partners >= 0, np.ones(python.size, bool)
    spare[partners[found]] = False
    return RowMatch(
        keys, np.flatnonzero(found), partners[found], np.flatnonzero(~found), np.flatnonzero(spare), repeated
    )


def _turns(identities: Rows) -> Rows:
    """For each row, how many earlier ones have its key."""
    order = np.argsort(identities, kind="stable")
    turns = np.empty_like(order)
    turns[order] = np.arange(order.size) - np.searchsorted(identities[order], identities[order])
    return turns
