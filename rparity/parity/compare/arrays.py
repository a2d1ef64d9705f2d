"""Lining up vectors and matrices: by name where the names are labels, and otherwise by position."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rparity.parity.compare.cells import level_keys
from rparity.parity.compare.names import COLUMN_SPELLINGS, INTERCEPT, match_names
from rparity.parity.compare.pieces import (
    ONLY_IN_PYTHON,
    ONLY_IN_R,
    Gap,
    Mismatch,
    Piece,
    Place,
    Strip,
    one_sided,
    quote,
)
from rparity.parity.compare.reshaping import squeeze
from rparity.parity.content import Array, Names
from rparity.results.parity import Cell, Side

# Only decides which two terms are meant to be the same; the pair is then held to its tolerance.
SAME_TERM_RTOL = 1e-2


def align_arrays(r: Array, python: Array, place: Place) -> Iterator[Piece]:
    if len(r.shape) != len(python.shape):
        r, python = squeeze(r), squeeze(python)
    whole_r, whole_python = r, python
    for axis in range(len(r.shape) if len(r.shape) == len(python.shape) else 0):
        matches = _match_axis(r, python, axis, place)
        if matches is None:
            r = _without_row_numbers(r, axis)
            continue
        yield from _unmatched(r, python, axis, matches, place)
        r, python = _select(r, axis, list(matches)), _select(python, axis, list(matches.values()))
    if r.shape != python.shape:
        yield _shape_mismatch(whole_r, whole_python, place)
    elif place.part is None and place.rules.parts and (names := r.names[-1]):
        for k, name in enumerate(names):
            last, only = len(r.shape) - 1, np.array([k])
            yield Strip(replace(place, part=name), r.take(last, only), python.take(last, only).column)
    else:
        yield Strip(place, r, python.column)


def _counts_rows(array: Array, axis: int) -> bool:
    """Whether the names are only the numbers that R gives to rows, such as 7 or, for a repeat, 7.1."""
    names = array.names[axis]
    return array.role is None and names is not None and all(name.replace(".", "").isdigit() for name in names)


def _without_row_numbers(array: Array, axis: int) -> Array:
    if not _counts_rows(array, axis):
        return array
    return replace(array, names=(*array.names[:axis], None, *array.names[axis + 1 :]))


def _match_axis(r: Array, python: Array, axis: int, place: Place) -> dict[int, int] | None:
    """From R's positions to Python's, or None where the names settle nothing."""
    r_names, python_names = r.names[axis], python.names[axis]
    if not r_names or not python_names or not _distinct(r_names) or not _distinct(python_names):
        return None
    matches = match_names(r_names, python_names, COLUMN_SPELLINGS, place.renames)
    if r.role in ("counts", "groups") and len(matches) < len(r_names):
        by_level = match_names(level_keys(r_names), level_keys(python_names), (str,))
        matches = max(matches, by_level, key=len)
    complete = len(matches) == len(r_names) == len(python_names)
    if _counts_rows(r, axis) and not (complete and python.role):
        return None
    if not matches and not (r.role == python.role == "mapping"):
        return None
    if r.role is None and (python.role != "mapping" or INTERCEPT in r_names or place.part):
        matches = _pair_the_rest(r, python, axis, matches)
    return matches


def _distinct(names: Names) -> bool:
    return len(set(names)) == len(names) and all(names)


def _pair_the_rest(r: Array, python: Array, axis: int, matches: dict[int, int]) -> dict[int, int]:
    """A port may call `I(age^2)` `age_sq`, or `x3`. As many on each side pair by size, or else in order."""
    taken = set(matches.values())
    r_rest = [k for k in range(r.shape[axis]) if k not in matches and not _needs_no_partner(r, axis, k)]
    python_rest = [k for k in range(python.shape[axis]) if k not in taken]
    if len(r_rest) != len(python_rest):
        r_rest = [k for k in range(r.shape[axis]) if k not in matches]
    if len(r_rest) != len(python_rest):
        return matches
    if axis == 0 and INTERCEPT in (r.names[0] or ()) and len(r.column) and len(python.column):
        by_size = sorted(r_rest, key=r.column.cells.item), sorted(python_rest, key=python.column.cells.item)
        if np.allclose(python.column.cells[by_size[1]], r.column.cells[by_size[0]], rtol=SAME_TERM_RTOL, atol=0):
            r_rest, python_rest = by_size
    return dict(sorted([*matches.items(), *zip(r_rest, python_rest, strict=True)]))


def _needs_no_partner(array: Array, axis: int, position: int) -> bool:
    """An aliased coefficient, which is NA, or a level that no row has."""
    cells = array.column.cells.reshape(array.shape, order="F").take(position, axis)
    return bool(np.all(cells == 0) if array.role == "counts" else np.all(np.isnan(cells)))


def _unmatched(r: Array, python: Array, axis: int, matches: dict[int, int], place: Place) -> Iterator[Piece]:
    """A name on one side only is a difference, except in a record of named results or a matrix's columns."""
    columns = axis == 1 and r.role is None
    record = r.role in ("mapping", "summary")
    sides: tuple[tuple[Side, Array, set[int], bool], ...] = (
        ("r", r, set(matches), record or columns),
        (
            "python",
            python,
            set(matches.values()),
            record or columns or (python.role == "mapping" and not place.part and r.role is None),
        ),
    )
    for side, array, matched, optional in sides:
        counted = replace(array, role=r.role)
        for k, name in enumerate(array.names[axis] or ()):
            if k in matched or _needs_no_partner(counted, axis, k):
                continue
            path = f"{place.path}[{', '.join(quote(name) if a == axis else '' for a in range(len(r.shape)))}]"
            if optional:
                yield Gap(path, side, ONLY_IN_R if side == "r" else ONLY_IN_PYTHON)
            else:
                mismatch = one_sided(replace(place, path=path, part=place.part or name), side, quote(name))
                yield replace(mismatch, r=r, python=python)


def _select(array: Array, axis: int, positions: list[int]) -> Array:
    return array if positions == list(range(array.shape[axis])) else array.take(axis, np.array(positions, np.intp))


def _shape_mismatch(r: Array, python: Array, place: Place) -> Mismatch:
    r_size, python_size = (" × ".join(f"{size:,}" for size in array.shape) for array in (r, python))
    measure = "length" if len(r.shape) == 1 else "dim"
    cell = Cell(path=f"{measure}({place.path})", r=r_size, python=python_size)
    return Mismatch(place, f"R has {r_size} cells and the port {python_size}", cell, r, python)
