"""The score columns, and what the table itself shows to be wrong with them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rparity.errors import InputError
from rparity.results.base import Finding
from rparity.tables.checks import require_finite, require_numbers
from rparity.tables.columns import Kind
from rparity.tables.table import Table
from rparity.workflows.validate.groups import Groups
from rparity.workflows.validate.request import Request

MAX_SCORES = 12
# With fewer scores outside 0 to 1 than this for each one inside, the column was meant to hold probabilities.
STRAY_SHARE = 0.05


@dataclass(frozen=True)
class Score:
    """`name` is as the user typed it. `values` are NaN in every row that is left out."""

    name: str
    column: str
    values: NDArray[np.float64]
    higher_is_event: bool

    @property
    def rows(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.values)

    @property
    def strays(self) -> NDArray[np.bool_]:
        return (self.values < 0) | (self.values > 1)

    @property
    def fractions(self) -> NDArray[np.bool_]:
        return (self.values > 0) & (self.values < 1)

    @property
    def is_probability(self) -> bool:
        """A column of nothing but 0 and 1 is a class label."""
        return bool(self.fractions.any() and not self.strays.any())


def read_scores(table: Table, request: Request, outcomes: Groups, in_use: NDArray[np.bool_]) -> list[Score]:
    names = {table.column(name): name for name in request.scores}
    if not 1 <= len(names) <= MAX_SCORES:
        raise InputError(f"Give --score 1 to {MAX_SCORES} times, not {len(names)}.")
    downwards = {table.column(name) for name in request.lower_is_event}
    for column in sorted(downwards - names.keys()):
        raise InputError(f"--lower-is-event-for names {column!r}, which is not one of the --score columns.")
    scores = []
    for column, name in names.items():
        values = np.where(in_use, _values(table, column, outcomes, in_use), np.nan)
        if np.isnan(values).all():
            raise InputError(f"{table.place(0)}: column {column!r} has no score in any row that has an outcome.")
        scores.append(Score(name, column, values, column not in downwards))
    return scores


def _values(table: Table, column: str, outcomes: Groups, in_use: NDArray[np.bool_]) -> NDArray[np.float64]:
    cells = table.frame[column]
    if table.kinds[column] is Kind.TEXT and (cells.isna() | cells.isin(["", *outcomes.labels])).all():
        # Predicted classes are validated as 0 and 1, and become a finding.
        return cells.map({label: code for code, label in enumerate(outcomes.labels)}).to_numpy(float)
    require_finite(table, column, in_use)
    return require_numbers(table, column)


def _where(table: Table, rows: NDArray[np.bool_]) -> str:
    return f"in {rows.sum():,} of {rows.size:,} rows, first at {table.place(int(rows.argmax()))}"


def stray_findings(table: Table, scores: list[Score]) -> list[Finding]:
    """One slip in a column of probabilities would otherwise switch off calibration unseen."""
    evidence = [
        f"{score.name}: outside 0 to 1 {_where(table, score.strays)}."
        for score in scores
        if 0 < score.strays.sum() < STRAY_SHARE * score.fractions.sum()
    ]
    if not evidence:
        return []
    return [
        Finding(
            id="not-a-probability",
            severity="medium",
            title="A few scores are not probabilities",
            detail=" ".join([*evidence, "So calibration was not tested."]),
            remedy="Mend these cells. If one marks a missing score, give it with --missing.",
        )
    ]


def missing_findings(table: Table, absences: dict[str, NDArray[np.bool_]]) -> list[Finding]:
    """`absences` has the rows in which each column is empty."""
    evidence = [f"{column}: no value {_where(table, rows)}." for column, rows in absences.items() if rows.any()]
    if not evidence:
        return []
    return [
        Finding(
            id="missing-values",
            severity="medium",
            title="Rows were left out",
            detail=" ".join([*evidence, "A model is judged on the rows with an outcome, a sample and its score."]),
            remedy="Find out why the values are missing: if it is not by chance, the figures are biased.",
        )
    ]
