"""`rparity score`: add a unit-weight score and its rank to a table that has no outcomes."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from rparity.errors import InputError
from rparity.files import write_whole
from rparity.guard import guard_file
from rparity.study.unit_weights import Numbers, fit_weights, weighted_sum
from rparity.tables.checks import require_finite, require_numbers
from rparity.tables.formats import FORMATS
from rparity.tables.table import Table
from rparity.tables.write import with_columns

NOT_TEXT = (".xlsx", ".xls", ".xlsm", ".ods", *(suffix for entry in FORMATS.values() for suffix in entry.suffixes))
# Beyond 2 to this power, or below its inverse, a column's squares or its range can leave what a double holds.
LARGEST_SAFE_EXPONENT = 400


@dataclass(frozen=True)
class Scoring:
    weights: dict[str, float]
    added_columns: tuple[str, str]
    unscored_lines: list[int]


def score_table(table: Table, plus: Sequence[str], minus: Sequence[str], scale: str, out: Path) -> Scoring:
    """Rank 1 is the highest score, and ties share the best of their ranks. A row with a gap gets neither."""
    check_destination(out, table.path)
    signs = _signs(table, plus, minus)
    columns = {name: require_numbers(table, name) for name in signs}
    for name, values in columns.items():
        require_finite(table, name)
        if pd.Series(values).nunique() < 2:
            raise InputError(f"Column {name!r} does not vary, so it has no {scale} to divide by. Leave it out.")
    weights, scores = _weights_and_scores(columns, signs, scale)
    if np.isnan(scores).all():
        raise InputError(f"{table.place(0)}: neither this row nor any other has a value in every signed column.")
    ranks = pd.Series(scores).rank(method="min", ascending=False)
    names = _unused("score", table.positions), _unused("rank", table.positions)
    out.parent.mkdir(parents=True, exist_ok=True)
    write_whole(out, with_columns(table, {names[0]: scores, names[1]: np.asarray(ranks, np.float64)}))
    return Scoring(weights, names, table.lines[np.isnan(scores)].tolist())


def check_destination(out: Path, data: Path) -> None:
    guard_file(out, reads=[data])
    if out.name.lower().endswith(NOT_TEXT):
        raise InputError(f"--out {out}: the scores are written as CSV text. Name a file such as scores.csv.")


def _weights_and_scores(
    columns: dict[str, Numbers], signs: dict[str, int], scale: str
) -> tuple[dict[str, float], Numbers]:
    """A score does not depend on a column's unit, so a huge or tiny column is first brought near 1 by a power of 2."""
    exponents = {name: math.frexp(np.nanmax(np.abs(values)))[1] for name, values in columns.items()}
    shifts = {name: -exponent if abs(exponent) > LARGEST_SAFE_EXPONENT else 0 for name, exponent in exponents.items()}
    with np.errstate(over="ignore", under="ignore"):
        shifted = {name: np.ldexp(values, shifts[name]) for name, values in columns.items()}
        weights = fit_weights(shifted, signs, scale)
        in_own_units = {name: float(np.ldexp(weight, shifts[name])) for name, weight in weights.items()}
    return in_own_units, weighted_sum(shifted, weights)


def _signs(table: Table, plus: Sequence[str], minus: Sequence[str]) -> dict[str, int]:
    signs: dict[str, int] = {}
    for sign, typed in [*((1, name) for name in plus), *((-1, name) for name in minus)]:
        name = table.column(typed)
        if name in signs:
            raise InputError(f"Column {name!r} is given twice. Give it one --plus or one --minus.")
        signs[name] = sign
    if not signs:
        raise InputError("Name at least one column with --plus or --minus.")
    return signs


def _unused(name: str, columns: Iterable[str]) -> str:
    taken = {column.casefold() for column in columns}
    while name in taken:
        name = f"unit_{name}"
    return name
