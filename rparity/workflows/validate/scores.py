"""The score columns, and the scale that each is on."""

import math
import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rparity.errors import InputError
from rparity.results.base import Finding
from rparity.results.validation import Scale
from rparity.tables.checks import require_finite, require_numbers
from rparity.tables.columns import Kind
from rparity.tables.table import Table
from rparity.validation.sample import Doubles, Flags, Groups, Rows
from rparity.workflows.validate.request import Request

MAX_SCORES = 12
# With fewer scores outside 0 to 1 than this for each one inside, the column was meant to hold probabilities.
STRAY_SHARE = 0.05
PD_NAME = re.compile(r"(?<![a-z])pd|pd(?![a-z])|prob|pct|percent(?!ile)|%")
RANK_NAME = re.compile(r"points|rank|grade|rating|class|band|decile|percentile")
# Points from 0 to 100 centre near 50, so only the mean of a rare event's PD can be told from them by its size.
RARE_EVENT, NEAR_FACTOR = 0.2, 3
# PDs in percent that all lie below 1 are about 100 times the event rate.
SUSPECT_FACTOR = 30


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
        return outside & (outside.sum() < STRAY_SHARE * _fractions(self.values).sum())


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
            scale = "percent" if stated and _within(rows.scores, 100) else _scale(rows, column not in downwards)
        in_percent = scale in ("percent", "taken as percent")
        scores.append(Score(name, column, values / 100 if in_percent else values, column not in downwards, scale))
    if request.percent and request.calibrate and not any(score.scale == "percent" for score in scores):
        row = int(np.argmax((scores[0].values < 0) | (scores[0].values > 100)))
        text, column = table.cells(scores[0].column)[row], scores[0].column
        raise InputError(f"--percent: {table.place(row)}: {text!r} in column {column!r} is outside 0 to 100.")
    return scores


def _fractions(values: Doubles) -> Flags:
    return (values > 0) & (values < 1)


def _within(values: Doubles, top: float) -> bool:
    return bool(values.min() >= 0 and values.max() <= top)


def _scale(rows: Rows, higher_is_event: bool) -> Scale:
    """`rows` are named after the column. One of nothing but 0 and 1 is a class label."""
    if _within(rows.scores, 1):
        return "probability" if _fractions(rows.scores).any() else "rank"
    name, mean, rate = rows.name.casefold(), rows.mean(rows.scores), rows.mean(rows.outcomes)
    if not _within(rows.scores, 100) or not higher_is_event or RANK_NAME.search(name) or not rate:
        return "rank"
    as_percent, as_fraction = (abs(math.log(mean / unit / rate)) for unit in (100, 1))
    if as_fraction < as_percent:
        return "rank"
    near = rate < RARE_EVENT and as_percent < math.log(NEAR_FACTOR) and (rows.scores % 1).any()
    return "taken as percent" if near or PD_NAME.search(name) else "may be percent"


def _with_percent_signs(table: Table, column: str) -> Doubles | None:
    """The numbers of a column whose cells are all like 2.5%."""
    if table.kinds[column] is not Kind.TEXT:
        return None
    codes, texts = pd.factorize(table.frame[column].mask(table.frame[column] == ""))
    if not all(re.fullmatch(r"\d+([.,]\d+)?\s?%", text) for text in texts):
        return None
    return np.array([*(float(text.rstrip("%").strip().replace(",", ".")) for text in texts), np.nan])[codes]


def _values(table: Table, column: str, outcomes: Groups, in_use: Flags) -> Doubles:
    cells = table.frame[column]
    if table.kinds[column] is Kind.TEXT and (cells.isna() | cells.isin(["", *outcomes.labels])).all():
        # Predicted classes are validated as 0 and 1, and become a finding.
        return cells.map({label: code for code, label in enumerate(outcomes.labels)}).to_numpy(float)
    require_finite(table, column, in_use)
    return require_numbers(table, column)


def scale_findings(scales: dict[str, Scale], overstated: dict[str, float]) -> list[Finding]:
    """What was guessed of a score's scale, or could not be. `overstated` has each mean PD over its event rate."""
    suspect = [name for name, factor in overstated.items() if factor > SUSPECT_FACTOR and scales[name] == "probability"]
    kinds = (
        (
            "taken-as-percent",
            [name for name, scale in scales.items() if scale == "taken as percent"],
            "The PD was read in percent",
            "The values lie between 0 and 100 and look like a PD in percent, so they were divided by 100.",
            "Confirm it with --percent. If they are points, give --no-calibration.",
        ),
        (
            "may-be-percent",
            [name for name, scale in scales.items() if scale == "may be percent"],
            "Calibration was not tested, though the score may be a PD in percent",
            "The values lie between 0 and 100, and nothing shows whether they are percents or points.",
            "Give --percent to test them as a PD, or --no-calibration if they only rank.",
        ),
        (
            "small-percents",
            suspect,
            "The PD may be in percent",
            f"The values lie between 0 and 1 and were tested as fractions, but are over {SUSPECT_FACTOR} times "
            "the event rate.",
            "If they are in percent, give --percent. If events were oversampled, give --weight.",
        ),
    )
    return [
        Finding(id=id, severity="low", title=f"{title} ({', '.join(names)})", detail=detail, remedy=remedy)
        for id, names, title, detail, remedy in kinds
        if names
    ]
