"""The score columns."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rparity.errors import InputError
from rparity.results.validation import Scale
from rparity.tables.checks import require_finite, require_numbers
from rparity.tables.columns import Kind
from rparity.tables.table import Table
from rparity.validation.sample import Doubles, Flags, Groups, Rows
from rparity.workflows.validate.request import Request
from rparity.workflows.validate.scales import fractions, lie_within, scale_of

MAX_SCORES = 12
# With fewer scores outside 0 to 1 than this for each one inside, the column was meant to hold probabilities.
STRAY_SHARE = 0.05


@dataclass(frozen=True)
class Score:
    """`name` is as the user typed it. `values` are NaN in every row that is left out, and percents are fractions."""

    name: str
    column: str
    values: Doubles
    higher_is_event: bool
    scale: Scale

    @property
    def rows(self) -> Flags:
        return ~np.isnan(self.values)

    @property
    def is_probability(self) -> bool:
        return self.scale in ("probability", "percent", "taken as percent")

    @property
    def strays(self) -> Flags:
        """The few scores outside 0 to 1 among many inside; none where there are more."""
        outside = (self.values < 0) | (self.values > 1)
        return outside & (outside.sum() < STRAY_SHARE * fractions(self.values).sum())


def read_scores(
    table: Table, request: Request, outcomes: Groups, weights: Doubles | None, in_use: Flags
) -> list[Score]:
    names = {table.column(name): name for name in request.scores}
    if not 1 <= len(names) <= MAX_SCORES:
        raise InputError(f"Give --score 1 to {MAX_SCORES} times, not {len(names)}.")
    downwards = {table.column(name) for name in request.lower_is_event}
    for column in sorted(downwards - names.keys()):
        raise InputError(f"--lower-is-event-for names {column!r}, which is not one of the --score columns.")
    scores = []
    for column, name in names.items():
        signed = _with_percent_signs(table, column)
        values = np.where(in_use, _values(table, column, outcomes, in_use) if signed is None else signed, np.nan)
        if np.isnan(values).all():
            raise InputError(f"{table.place(0)}: column {column!r} has no score in any row that has an outcome.")
        rows = Rows(column, outcomes.codes == 1, values, weights).take(~np.isnan(values))
        scale: Scale = "rank"
        if request.calibrate:
            stated = request.percent or signed is not None
            scale = "percent" if stated and lie_within(rows.scores, 100) else scale_of(rows, column not in downwards)
        in_percent = scale in ("percent", "taken as percent")
        scores.append(Score(name, column, values / 100 if in_percent else values, column not in downwards, scale))
    if request.percent and request.calibrate and not any(score.scale == "percent" for score in scores):
        row = int(np.argmax((scores[0].values < 0) | (scores[0].values > 100)))
        text, column = table.cells(scores[0].column)[row], scores[0].column
        raise InputError(f"--percent: {table.place(row)}: {text!r} in column {column!r} is outside 0 to 100.")
    return scores


def _with_percent_signs(table: Table, column: str) -> Doubles | None:
    """The numbers of a column whose cells are all like 2.5%."""
    if table.kinds[column] is not Kind.TEXT:
        return None
    codes, texts = pd.factorize(table.frame[column].mask(table.frame[column] == ""))
    if not all(re.fullmatch(r"\d+([.,]\d+)?\s?%", text) for text in texts):
        return None
    numbers: Doubles = np.array([*(float(text.rstrip("%").replace(",", ".")) for text in texts), np.nan])
    return numbers[np.asarray(codes, dtype=np.intp)]


def _values(table: Table, column: str, outcomes: Groups, in_use: Flags) -> Doubles:
    cells = table.frame[column]
    if table.kinds[column] is Kind.TEXT and (cells.isna() | cells.isin(["", *outcomes.labels])).all():
        # Predicted classes are validated as 0 and 1, and become a finding.
        return np.asarray(cells.map({label: code for code, label in enumerate(outcomes.labels)}), dtype=np.float64)
    require_finite(table, column, in_use)
    return require_numbers(table, column)
