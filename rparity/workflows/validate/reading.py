"""From the user's file to outcomes, groups and scores. The file's text is then let go, to save memory."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rparity.errors import InputError
from rparity.results.validation import FaultyCells, ScoredData
from rparity.tables.checks import require_finite, require_numbers
from rparity.tables.read import read_table
from rparity.tables.table import Table
from rparity.validation.portfolio import Portfolio
from rparity.validation.sample import NO_GROUP, Codes, Doubles, Flags, Groups, Rows
from rparity.workflows.validate import groups
from rparity.workflows.validate.grade_column import read_grades
from rparity.workflows.validate.request import Request
from rparity.workflows.validate.scores import Score, read_scores

ROLES = ("target", "sample", "grade", "period", "segment", "id", "weight")
# A grade may be its own score, and a column of years may give both the samples and the periods.
MAY_SHARE = ({"grade", "score"}, {"sample", "period"}, {"sample", "segment"}, {"grade", "segment"})
# Their squares must stay finite, and above 0.
SMALLEST_WEIGHT, LARGEST_WEIGHT = 1e-100, 1e100


@dataclass(frozen=True)
class ScoredRows:
    """Every array covers the rows in use. `grade_order` says how the grades were put in order."""

    description: ScoredData
    sha256: str
    events: Flags
    weights: Doubles | None
    portfolio: Portfolio
    obligors: Codes | None
    grade_order: str
    scores: list[Score]

    def rows(self, score: Score) -> Rows:
        return Rows(score.name, self.events, score.values, self.weights)


def read_scored_rows(request: Request, window: int = 0) -> ScoredRows:
    table = read_table(request.file, **vars(request.reading))
    columns = _columns(table, request)
    outcomes = groups.outcome_groups(table, columns["target"], request.event)
    samples, in_order = groups.sample_groups(table, columns.get("sample"), request.baseline)
    weights = _weights(table, columns["weight"]) if "weight" in columns else None
    in_use = (outcomes.codes != NO_GROUP) & (samples.codes != NO_GROUP) & (True if weights is None else weights > 0)
    scores = read_scores(table, request, outcomes, weights, in_use)
    grades, grade_order = read_grades(table, columns["grade"], request, scores) if "grade" in columns else (None, "")
    periods = groups.period_groups(table, columns["period"]) if "period" in columns else None
    segments = groups.segment_groups(table, columns["segment"]) if "segment" in columns else None
    obligors = _obligors(table, columns["id"], periods) if "id" in columns and periods else None
    if periods:
        # The latest periods often have no outcomes yet.
        periods = periods.reordered(np.flatnonzero(periods.take(in_use).totals()).tolist())
    portfolio = Portfolio(samples, grades, periods, segments, in_order, window).take(in_use)
    absences = {column: ~groups.present(table, column) for column in columns.values()}
    absences |= {score.column: in_use & ~score.rows for score in scores}
    description = ScoredData(
        file=request.file.name,
        reading=table.reading,
        target=columns["target"],
        event=outcomes.labels[1],
        non_event=outcomes.labels[0],
        sample_column=columns.get("sample"),
        rows_in_file=in_use.size,
        rows=int(in_use.sum()),
        columns={role: column for role, column in columns.items() if role not in ("target", "sample")},
        samples_in_order=in_order,
        total_weight=None if weights is None else weights[in_use].sum(),
        zero_weight_rows=0 if weights is None else (weights == 0).sum(),
        periods=periods.labels if periods else [],
        initial_rows=initial.name if (initial := portfolio.initial) else None,
        scales={score.name: score.scale for score in scores},
        gaps=_faults(table, absences),
        strays=_faults(table, {score.column: score.strays for score in scores if request.calibrate}),
    )
    return ScoredRows(
        description,
        table.sha256,
        (outcomes.codes == 1)[in_use],
        None if weights is None else weights[in_use],
        portfolio,
        None if obligors is None else obligors[in_use],
        grade_order,
        [Score(**vars(score) | {"values": score.values[in_use]}) for score in scores],
    )


def _columns(table: Table, request: Request) -> dict[str, str]:
    columns = {role: table.column(name) for role in ROLES if (name := getattr(request, role)) is not None}
    roles = [*columns.items(), *(("score", table.column(name)) for name in request.scores)]
    for count, (role, column) in enumerate(roles):
        for earlier, other in roles[:count]:
            if other == column and earlier != role and {earlier, role} not in MAY_SHARE:
                raise InputError(f"Column {column!r} is given as both --{earlier} and --{role}.")
    return columns


def _faults(table: Table, faulty: dict[str, Flags]) -> list[FaultyCells]:
    return [
        FaultyCells(column=column, rows=int(rows.sum()), first=table.place(int(rows.argmax())))
        for column, rows in faulty.items()
        if rows.any()
    ]


def _weights(table: Table, column: str) -> Doubles:
    require_finite(table, column)
    weights = require_numbers(table, column)
    extreme = (weights > LARGEST_WEIGHT) | ((weights > 0) & (weights < SMALLEST_WEIGHT))
    for rows, fault in ((weights < 0, "is negative"), (extreme, "is too large or too small to compute with")):
        for row in np.flatnonzero(rows)[:1].tolist():
            raise InputError(
                f"{table.place(row)}: the weight {table.cells(column)[row]!r} in column {column!r} {fault}. A "
                "sampling weight is the number of rows that a row stands for."
            )
    if not (weights > 0).any():
        raise InputError(f"--weight: column {column!r} has no weight above 0.")
    return weights


def _obligors(table: Table, column: str, periods: Groups) -> Codes:
    codes, labels = groups.typed_codes(table, column)
    keys = codes * len(periods.labels) + periods.codes
    known = np.flatnonzero((codes != NO_GROUP) & (periods.codes != NO_GROUP))
    repeated = known[pd.Index(keys[known]).duplicated()]
    for row in repeated[:1].tolist():
        raise InputError(
            f"{table.place(row)}: {labels[codes[row]]!r} in column {column!r} has a second row in period "
            f"{periods.labels[periods.codes[row]]!r}. Migration needs one row for each obligor and period."
        )
    return codes
