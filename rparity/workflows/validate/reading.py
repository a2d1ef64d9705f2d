"""From the user's file to outcomes, samples and scores. The file's text is then let go, to save memory."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rparity.errors import InputError
from rparity.results.base import Finding
from rparity.results.validation import ScoredData
from rparity.tables.read import read_table
from rparity.tables.table import Table
from rparity.workflows.validate.groups import NO_GROUP, Groups, outcome_groups, sample_groups
from rparity.workflows.validate.request import Request
from rparity.workflows.validate.scores import Score, missing_findings, read_scores, stray_findings


@dataclass(frozen=True)
class ScoredRows:
    description: ScoredData
    sha256: str
    events: NDArray[np.bool_]
    samples: Groups
    scores: list[Score]
    findings: list[Finding]


def read_scored_rows(request: Request) -> ScoredRows:
    table = read_table(request.file, **vars(request.reading))
    target, sample_column = _grouping_columns(table, request)
    outcomes = outcome_groups(table, target, request.event)
    samples = sample_groups(table, sample_column, request.baseline)
    in_use = (outcomes.codes != NO_GROUP) & (samples.codes != NO_GROUP)
    scores = read_scores(table, request, outcomes, in_use)

    absences = {target: outcomes.codes == NO_GROUP}
    if sample_column:
        absences[sample_column] = samples.codes == NO_GROUP
    absences |= {score.column: in_use & ~score.rows for score in scores}
    findings = missing_findings(table, absences) + (stray_findings(table, scores) if request.calibrate else [])
    description = ScoredData(
        file=request.file.name,
        reading=table.reading,
        target=target,
        event=outcomes.labels[1],
        non_event=outcomes.labels[0],
        sample_column=sample_column,
        rows_in_file=in_use.size,
        rows=in_use.sum(),
    )
    return ScoredRows(description, table.sha256, outcomes.codes == 1, samples, scores, findings)


def _grouping_columns(table: Table, request: Request) -> tuple[str, str | None]:
    target = table.column(request.target)
    sample = None if request.sample is None else table.column(request.sample)
    if target == sample:
        raise InputError(f"Column {target!r} is given as both --target and --sample.")
    for column in map(table.column, request.scores):
        if column in (target, sample):
            role = "--target" if column == target else "--sample"
            raise InputError(f"Column {column!r} is given as both {role} and --score.")
    return target, sample
