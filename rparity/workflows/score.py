"""`rparity score`: add a unit-weight score and its rank to a table that has no outcomes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from rparity.errors import InputError
from rparity.files import write_whole
from rparity.study.unit_weights import fit_weights, weighted_sum
from rparity.tables.checks import require_finite, require_numbers
from rparity.tables.table import Table
from rparity.tables.write import with_columns

WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".xlsm", ".ods")


@dataclass(frozen=True)
class Scoring:
    weights: dict[str, float]
    added_columns: tuple[str, str]
    unscored_lines: list[int]


def score_table(table: Table, plus: Sequence[str], minus: Sequence[str], scale: str, out: Path) -> Scoring:
    """Rank 1 is the highest score, and ties share the best of their ranks. A row with a gap gets neither."""
    _check_destination(out, table)
    signs = _signs(table, plus, minus)
    columns = {name: require_numbers(table, name) for name in signs}
    for name, values in columns.items():
        require_finite(table, name)
        if pd.Series(values).nunique() < 2:
            raise InputError(f"Column {name!r} does not vary, so it has no {scale} to divide by. Leave it out.")
    weights = fit_weights(columns, signs, scale)
    scores = weighted_sum(columns, weights)
    if np.isnan(scores).all():
        raise InputError(f"{table.place(0)}: neither this row nor any other has a value in every signed column.")
    ranks = pd.Series(scores).rank(method="min", ascending=False).to_numpy()
    names = _unused("score", table.positions), _unused("rank", table.positions)
    out.parent.mkdir(parents=True, exist_ok=True)
    write_whole(out, with_columns(table, dict(zip(names, (scores, ranks), strict=True))))
    return Scoring(weights, names, table.lines[np.isnan(scores)].tolist())


def _check_destination(out: Path, table: Table) -> None:
    if out.exists() and out.samefile(table.path):
        raise InputError(f"--out {out} is the data file itself. Give another name.")
    if out.is_dir() or out.suffix.lower() in WORKBOOK_SUFFIXES:
        raise InputError(f"--out {out}: the scores are written as CSV text. Name a file such as scores.csv.")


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
