"""Holding cells to a tolerance, one by one."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
from numpy.typing import NDArray

from rparity.parity.compare.names import NUMBER, label_spelling
from rparity.parity.compare.pieces import quote
from rparity.parity.content import Column, Numbers, is_na
from rparity.results.parity import Tolerance

DAY = 86400
# A double holds a time of this century to a quarter of a microsecond.
TIME_RESOLUTION = 1e-6
INTERVAL = re.compile(rf"[(\[][^,]+, ?({NUMBER.pattern}|[Ii]nf)[)\]]")
# cut() labels its intervals to three digits.
INTERVAL_DIGITS = 3
MAX_SHOWN_TEXT = 80
# Stands for a label that is no number: it equals nothing, and is not missing.
UNLIKE_ANY = np.finfo(np.float64).max


@dataclass(frozen=True)
class CellCheck:
    """`gaps` are the absolute differences, with 0 where either cell is not finite. It is None for text."""

    differs: NDArray[np.bool_]
    gaps: Numbers | None


def check_cells(r: Column, python: Column, tolerance: Tolerance) -> CellCheck:
    """Python has only NaN for a missing float, so its NaN agrees with R's NA; its None is not R's NaN."""
    left, right = on_one_scale(r, python)
    missing = np.isnan(left) & np.isnan(right) & (is_na(left) | ~is_na(right))
    same = (left == right) | missing
    if r.is_text or python.is_text:
        numeric = not (r.is_text and python.is_text) and not np.any((left == UNLIKE_ANY) | (right == UNLIKE_ANY))
        if not numeric:
            return CellCheck(~same, None)
    with np.errstate(invalid="ignore", over="ignore"):
        gaps = np.abs(right - left)
        finite = np.isfinite(gaps)
        gaps[~finite] = 0
        return CellCheck(~(same | (finite & (gaps <= allowance(r, left, tolerance)))), gaps)


def allowance(r: Column, numbers: Numbers, tolerance: Tolerance) -> Numbers | float:
    """A time's size is its distance from 1970, which says nothing of its precision, so rtol is not for it."""
    if r.is_time:
        return max(tolerance.atol, TIME_RESOLUTION)
    return tolerance.atol + tolerance.rtol * np.abs(numbers)


def on_one_scale(r: Column, python: Column) -> tuple[Numbers, Numbers]:
    """Both columns as numbers that are equal where the cells mean the same."""
    if r.is_text and python.is_text:
        return _shared_codes(r, python)
    if r.is_time or python.is_time:
        by_clock = python.clock is not None or python.type != "time" or r.type != "time"
        return _seconds(r, by_clock), _seconds(python, by_clock)
    if r.unit and python.unit:
        return r.cells, python.cells * python.unit / r.unit
    return as_numbers(r), as_numbers(python)


def as_numbers(column: Column) -> Numbers:
    """A factor's "0" and "1" are the port's 0 and 1."""
    if not column.is_text:
        return column.cells
    spelled = [label_spelling(label.strip()) for label in column.labels]
    known = {"TRUE": 1.0, "FALSE": 0.0}
    return column.look_up([float(s) if NUMBER.fullmatch(s) else known.get(s, UNLIKE_ANY) for s in spelled])


def _shared_codes(r: Column, python: Column) -> tuple[Numbers, Numbers]:
    if r.labels == python.labels:
        return r.cells, python.cells
    levels = "factor" in (r.type, python.type)
    codes: dict[str, int] = {}
    left, right = (
        column.look_up(
            [codes.setdefault(key, len(codes)) for key in (level_keys(column.labels) if levels else column.labels)]
        )
        for column in (r, python)
    )
    return left, right


def level_keys(labels: tuple[str, ...]) -> list[str]:
    """Levels in one spelling. An interval is known by its upper end, as pandas moves the lowest end."""

    def key(label: str) -> str:
        if interval := INTERVAL.fullmatch(label):
            return f"up to {float(interval[1]):.{INTERVAL_DIGITS}g}"
        return label_spelling(label) if NUMBER.fullmatch(label) or label in ("True", "False") else label

    keys = [key(label) for label in labels]
    return keys if len(set(keys)) == len(keys) else [label.replace(", ", ",") for label in labels]


def _seconds(column: Column, by_clock: bool) -> Numbers:
    if column.is_text:
        return column.look_up([_parse_time(label) for label in column.labels])
    if column.type == "date":
        return column.cells * DAY
    return column.clock if by_clock and column.clock is not None else column.cells


def _parse_time(text: str) -> float:
    try:
        return (datetime.fromisoformat(text).replace(tzinfo=None) - datetime(1970, 1, 1)).total_seconds()
    except ValueError:
        return UNLIKE_ANY


def show_cell(column: Column, position: int, digits: int = 17) -> str:
    cell = column.cells[position]
    if np.isnan(cell):
        return "NA" if is_na(column.cells[position : position + 1])[0] else "NaN"
    if column.is_text:
        label = column.labels[int(cell) - 1]
        return quote(label if len(label) <= MAX_SHOWN_TEXT else label[: MAX_SHOWN_TEXT - 1] + "…")
    if column.type == "logical":
        return "TRUE" if cell else "FALSE"
    if column.is_time:
        with suppress(OverflowError):
            moment = datetime(1970, 1, 1) + timedelta(
                seconds=_seconds(column.take(slice(position, position + 1)), True)[0]
            )
            return moment.isoformat(" ").removesuffix(" 00:00:00")
    return f"{cell:.0f}" if cell.is_integer() and abs(cell) < 1e15 else f"{cell:.{digits}g}"


def show_pair(r: Column, python: Column, position: int) -> tuple[str, str]:
    """Both cells, with two digits more than it takes to tell them apart, and at least seven."""
    needed = next((d for d in range(5, 16) if show_cell(r, position, d) != show_cell(python, position, d)), 15)
    return show_cell(r, position, needed + 2), show_cell(python, position, needed + 2)
