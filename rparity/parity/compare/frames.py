"""Lining up data frames: columns by name, and rows by position or by key."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from rparity.errors import InputError, suggestion
from rparity.parity.compare.cells import on_one_scale, show_cell
from rparity.parity.compare.names import FRAME_SPELLINGS, match_names
from rparity.parity.compare.pieces import ONLY_IN_PYTHON, ONLY_IN_R, Gap, Mismatch, Piece, Place, Strip
from rparity.parity.content import Array, Column, Content, Frame, Uncaptured
from rparity.results.parity import Cell

Rows = NDArray[np.intp]
ColumnPairs = dict[str, tuple[Column, Column]]


def match_columns(r: Frame, python: Frame, renames: dict[str, str]) -> dict[int, int]:
    """Positions in R's columns, to positions in Python's columns followed by its index."""
    r_names = [name for name, _ in r.items]
    python_names = [name for name, _ in python.items]
    index_names = ["" if name in python_names else name for name, _ in python.index]
    matches = match_names(r_names, python_names + index_names, FRAME_SPELLINGS, renames)
    nameless = all(not name or name.isdigit() for name in python_names) or not any(r_names)
    by_position = r_names == python_names or (nameless and not matches and len(r_names) == len(python_names))
    return {k: k for k in range(len(r_names))} if by_position and not renames else matches


def paired_columns(r: Frame, python: Frame, renames: dict[str, str]) -> ColumnPairs:
    pairs = [(r.items[k], (python.items + python.index)[j][1]) for k, j in match_columns(r, python, renames).items()]
    return {name: (a.column, b.column) for (name, a), b in pairs if isinstance(a, Array) and isinstance(b, Array)}


def align_frames(r: Frame, python: Frame, place: Place) -> Iterator[Piece]:
    matches = match_columns(r, python, place.renames)
    r_rows = python_rows = None
    if place.rules.keys and place.part is None:
        keys = _key_columns(paired_columns(r, python, place.renames), place)
        r_rows, python_rows = _match_rows(keys, place)
        if not len(r_rows) == r.rows == python.rows:
            yield _unmatched_rows(r, python, keys, r_rows, python_rows, place)
    elif r.rows != python.rows:
        cell = Cell(path=f"nrow({place.path})", r=f"{r.rows:,}", python=f"{python.rows:,}")
        yield Mismatch(place, f"R has {r.rows:,} rows and the port {python.rows:,}", cell, r, python)
        return
    for k, (name, column) in enumerate(r.items):
        partner = (python.items + python.index)[matches[k]][1] if k in matches else None
        yield _align_column(column, partner, place.item(name, k), r_rows, python_rows)
    for k, (name, _) in enumerate(python.items):
        if k not in matches.values():
            yield Gap(place.item(name, k).path, "python", ONLY_IN_PYTHON)


def _align_column(
    r: Content, python: Content | None, place: Place, r_rows: Rows | None, python_rows: Rows | None
) -> Piece:
    if not isinstance(r, Array):
        return Gap(place.path, "r", r.reason if isinstance(r, Uncaptured) else ONLY_IN_R)
    if isinstance(python, Uncaptured):
        return Gap(place.path, "python", python.reason)
    if not isinstance(python, Array):
        return Gap(place.path, "r", ONLY_IN_R)
    if r_rows is None or python_rows is None:
        return Strip(place, Array.vector(r.column), python.column)
    return Strip(place, Array.vector(r.column.take(r_rows)), python.column.take(python_rows), r_rows)


def _key_columns(columns: ColumnPairs, place: Place) -> ColumnPairs:
    for key in place.rules.keys:
        if key not in columns:
            raise InputError(
                f"The key {key!r} is not a column that both sides of {place.path} have.{suggestion(key, columns)}"
            )
    return {key: columns[key] for key in place.rules.keys}


def row_identities(columns: ColumnPairs) -> tuple[Rows, Rows]:
    """A number for each row of each side, equal where the rows are equal in these columns."""
    r_rows, python_rows = map(len, next(iter(columns.values())))
    identities = np.zeros(r_rows + python_rows, np.intp)
    for r, python in columns.values():
        distinct, codes = np.unique(np.concatenate(on_one_scale(r, python)), return_inverse=True)
        identities = np.unique(identities * len(distinct) + codes, return_inverse=True)[1]
    return identities[:r_rows], identities[r_rows:]


def _match_rows(keys: ColumnPairs, place: Place) -> tuple[Rows, Rows]:
    identities = row_identities(keys)
    for side, (found, owner) in enumerate(zip(identities, ("R's", "the port's"), strict=True)):
        repeated = np.flatnonzero(np.bincount(found)[found] > 1)
        if repeated.size:
            raise InputError(
                f"The keys do not tell the rows of {owner} {place.path} apart: {_show_key(keys, side, repeated[0])} "
                "is there more than once. Add a key column."
            )
    _, r_rows, python_rows = np.intersect1d(*identities, assume_unique=True, return_indices=True)
    order = np.argsort(r_rows)
    return r_rows[order], python_rows[order]


def _show_key(keys: ColumnPairs, side: int, row: int) -> str:
    return " & ".join(f"{name} == {show_cell(pair[side], row, 15)}" for name, pair in keys.items())


def _unmatched_rows(
    r: Frame, python: Frame, keys: ColumnPairs, r_rows: Rows, python_rows: Rows, place: Place
) -> Mismatch:
    only_r, only_python = (np.setdiff1d(np.arange(r.rows), r_rows), np.setdiff1d(np.arange(python.rows), python_rows))
    key = _show_key(keys, 0, only_r[0]) if only_r.size else _show_key(keys, 1, only_python[0])
    found = ("present", "absent") if only_r.size else ("absent", "present")
    summary = f"by their keys, {only_r.size:,} rows are only in R and {only_python.size:,} only in the port"
    return Mismatch(place, summary, Cell(path=f"subset({place.path}, {key})", r=found[0], python=found[1]), r, python)
