"""The two sides hold other rows, or the same rows in another order."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rparity.parity.compare.cells import on_one_scale, show_cell
from rparity.parity.compare.frames import ColumnPairs, paired_columns, row_identities
from rparity.parity.compare.wording import listed
from rparity.parity.content import Array, Column, Frame
from rparity.parity.diagnose.case import Case, are_whole
from rparity.parity.diagnose.fits import Fits
from rparity.results.parity import Diagnosis

COUNTS_ROWS = ("nrow", "NROW", "nobs", "dim")
MEND = (
    "Keep the same rows as R: look at each filter, join and dropna(). "
    "R's subset() and which() drop a row whose test is NA, and glm() drops only rows with NA in its own columns."
)
MEND_ORDER = (
    "Sort the port's rows as R's are (merge() and aggregate() sort theirs), or set `keys` for this value in a config."
)


@dataclass(frozen=True)
class SharedRows:
    """`in_python` says for each of R's rows whether the port has it, and `in_r` the reverse."""

    columns: ColumnPairs
    in_python: NDArray[np.bool_]
    in_r: NDArray[np.bool_]
    reordered: bool


def shared_rows(case: Case) -> SharedRows | None:
    whole = case.fault.r.content, case.fault.python.content
    r, python = whole if all(isinstance(side, Frame) for side in whole) else case.sides
    if isinstance(r, Frame) and isinstance(python, Frame):
        columns = paired_columns(r, python, case.outcome.rules.renames)
    elif isinstance(r, Array) and isinstance(python, Array) and len(r.shape) == len(python.shape) == 1:
        columns = {"": (r.column, python.column)} if r.role is None and not _has_labels(r) else {}
    else:
        return None
    if not columns:
        return None
    left, right = row_identities({name: _rounded(*pair) for name, pair in columns.items()})
    reordered = np.array_equal(np.sort(left), np.sort(right)) and not np.array_equal(left, right)
    return SharedRows(columns, np.isin(left, right), np.isin(right, left), reordered)


def _has_labels(array: Array) -> bool:
    return not all(name.replace(".", "").isdigit() for name in array.names[0] or ())


def _rounded(r: Column, python: Column) -> tuple[Column, Column]:
    """So that rows which differ in their last bits count as the same."""
    left, right = on_one_scale(r, python)
    if r.type == "double" and not are_whole(left[:1000]):
        left, right = left.astype(np.float32).astype(float), right.astype(np.float32).astype(float)
    return Column("double", left), Column("double", right)


def rows_differ(case: Case, fits: Fits | None) -> Diagnosis | None:
    evidence, mend = _fitted_on_other_rows(fits) or _counted_other_rows(case), MEND
    if not evidence and (rows := shared_rows(case)):
        if rows.reordered and len(rows.in_r) > 2 and not case.outcome.rules.keys:
            evidence, mend = (f"Both sides have the same {len(rows.in_r):,} rows, in another order.", MEND_ORDER)
        elif _are_other_rows(case, rows):
            evidence = _describe(rows)
    return Diagnosis(cause="rows-differ", evidence=evidence, mend=mend) if evidence else None


def _fitted_on_other_rows(fits: Fits | None) -> str | None:
    r, python = (fit.numbers("fitted.values").size for fit in (fits.r, fits.python)) if fits else (0, 0)
    if not fits or not r or not python or r == python:
        return None
    dropped = int(fits.r.numbers("dropped.rows").sum())
    why = f" R left out {dropped:,} for a missing value." if dropped else ""
    return f"R's model is fitted to {r:,} rows and the port's to {python:,}.{why}"


def _counted_other_rows(case: Case) -> str | None:
    r, python = case.wrong
    if r.size != 1:
        return None
    for name, frame in case.r.frames():
        for other, python_frame in case.python.frames():
            if case.r.itself_uses(*COUNTS_ROWS) and (frame.rows, python_frame.rows) == (r[0], python[0]):
                return f"These are the numbers of rows of R's `{name}` and of the port's `{other}`."
    return None


def _are_other_rows(case: Case, rows: SharedRows) -> bool:
    sizes = len(rows.in_python), len(rows.in_r)
    if case.strip is None and "" not in rows.columns:
        return sizes[0] != sizes[1] or bool(case.outcome.rules.keys)
    if case.strip is None:
        from_frames = any(frame.rows == sizes[0] for _, frame in case.r.frames()) or any(
            frame.rows == sizes[1] for _, frame in case.python.frames()
        )
        return sizes[0] != sizes[1] and (
            from_frames or (min(sizes) > 2 and bool(rows.in_r.all() or rows.in_python.all()))
        )
    # As many rows, but not the same ones: they differ in most columns at once, and come from one table.
    wrong = {fault.piece.place.part for fault in case.outcome.faults}
    if len(rows.columns) < 2 or 2 * len(wrong) <= len(rows.columns):
        return False
    return any(_holds(parent, case.fault.python.content) for _, parent in case.r.frames())


def _holds(parent: Frame, python: object) -> bool:
    columns = paired_columns(parent, python, {}) if isinstance(python, Frame) else {}
    if len(columns) < 2:
        return False
    left, right = row_identities({name: _rounded(*pair) for name, pair in columns.items()})
    return bool(np.isin(right, left).all())


def _describe(rows: SharedRows) -> str:
    sizes = f"R has {len(rows.in_python):,} rows and the port {len(rows.in_r):,}."
    only_r, only_python = np.flatnonzero(~rows.in_python), np.flatnonzero(~rows.in_r)
    if not only_r.size and not only_python.size:
        return f"{sizes} Each row is on both sides, but not as often."
    if only_r.size and only_python.size:
        some_shared = only_r.size < len(rows.in_python)
        return (
            f"{sizes} {only_r.size:,} are only in R and {only_python.size:,} only in the port."
            if some_shared
            else sizes
        )
    side, extra, owner = (0, only_r, "R") if only_r.size else (1, only_python, "the port")
    found = (
        f"{sizes} {extra.size:,} {'is' if extra.size == 1 else 'are'} only in {owner}, "
        f"the first being its row {extra[0] + 1:,}."
    )
    return found + _common_to(extra, {name: pair[side] for name, pair in rows.columns.items()})


def _common_to(extra: NDArray[np.intp], columns: dict[str, Column]) -> str:
    """What the rows on one side only have that no other row has."""
    missing = {name: np.isnan(column.cells[extra]) for name, column in columns.items()}
    if np.any(list(missing.values()), axis=0).all():
        names = [f"`{name}`" for name, found in missing.items() if name and found.any()]
        return f" Each of those has a missing value{', in ' + listed(names) if names else ''}."
    for name, column in columns.items():
        if (
            np.count_nonzero(column.cells == column.cells[extra[0]]) == extra.size > 1
            and np.ptp(column.cells[extra]) == 0
        ):
            return (
                f" They are the rows where {f'`{name}`' if name else 'the value'} is "
                f"{show_cell(column, int(extra[0]), 7)}."
            )
    return ""
