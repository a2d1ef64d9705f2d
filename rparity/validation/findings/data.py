"""Findings on the rows themselves: too few, left out, or not what they seem."""

import math
from collections.abc import Iterator

from rparity.results.policy import Limits
from rparity.results.validation import FaultyCells, ModelValidation, ScoredData
from rparity.validation.findings.rule import Assessed, Reading, Rule, each_score, percent, samples_of

LIGHT = "Data"


def _sizes(model: ModelValidation) -> Iterator[Reading]:
    for place, sample in samples_of(model):
        size = min(sample.events, sample.rows - sample.events)
        yield Reading(place, size, f"{sample.events:,} events in {sample.rows:,} rows")


def _cells(data: ScoredData, cells: FaultyCells, fault: str) -> Reading:
    text = f"{fault} in {cells.rows:,} of {data.rows_in_file:,} rows"
    place = f"column {cells.column}"
    return Reading(place, cells.rows / data.rows_in_file, text, f"first at {cells.first}", subject=place)


def _gaps(assessed: Assessed) -> Iterator[Reading]:
    if data := assessed.data:
        yield from (_cells(data, cells, "no value") for cells in data.gaps)


def _strays(assessed: Assessed) -> Iterator[Reading]:
    if data := assessed.data:
        yield from (_cells(data, cells, "outside 0 to 1") for cells in data.strays)


def _left_out(model: ModelValidation) -> Iterator[Reading]:
    if rows := model.left_out:
        lower, higher = sorted((rows.observed, rows.observed_in_scored))
        text = f"rate {percent(rows.observed)} in the rows left out, and {percent(rows.observed_in_scored)} in the rest"
        more = f"{rows.events:,} events in {rows.rows:,} rows with no score"
        riskier = rows.observed > rows.observed_in_scored
        size = higher / lower - 1 if lower else math.inf
        yield Reading("", size, text, more, rows.p_value, at_most="high" if riskier else "medium")


def _empty_grades(assessed: Assessed) -> Iterator[Reading]:
    for name, model in assessed.models.items() if assessed.scale else ():
        held = {grade.grade for grade in model.grades}
        for grade in assessed.scale.grades if assessed.scale else ():
            if grade not in held:
                yield Reading(f"grade {grade}", 1, f"no rows in {model.sample}", subject=f"grade {grade}", score=name)


def _repeats(assessed: Assessed) -> Iterator[Reading]:
    if assessed.data and (share := assessed.data.repeated_events) is not None:
        yield Reading("", share, f"{percent(share)} of the events recur in the same obligor’s next row")


RULES = [
    Rule(
        id="small-sample",
        light=LIGHT,
        name="Sample size",
        measure="The rows of the rarer outcome in each sample",
        side="below",
        limits=Limits(watch=100),
        reason="With fewer, the tests miss real faults and the intervals are rough.",
        title="A sample is small",
        meaning="With so few rows of one outcome, a test that passes says little.",
        remedy="Read the intervals rather than the point figures, and repeat the validation when there are more rows.",
        readings=each_score(_sizes),
    ),
    Rule(
        id="missing-values",
        light=LIGHT,
        name="Missing values",
        measure="The share of rows with no value in a column",
        in_percent=True,
        limits=Limits(watch=0, amber=0.05),
        reason="A few gaps are usual; many leave a part of the portfolio unvalidated.",
        title="Rows were left out",
        meaning="A model is judged on the rows with an outcome, a sample, a weight and its score. A row with no grade, "
        "period, segment or id is left out only of the tests that need it.",
        remedy="Find out why the values are missing: if it is not by chance, the figures are biased.",
        readings=_gaps,
    ),
    Rule(
        id="missing-not-at-random",
        light=LIGHT,
        name="Rows with no score",
        measure="The excess of the higher event rate over the lower, between the rows with a score and those without",
        in_percent=True,
        limits=Limits(amber=0.1, red=0.5),
        test="Fisher’s two-sided test",
        reason="Leaving out riskier rows flatters a model. If they are the safer ones, this is at most amber.",
        title="The rows with a missing score have a different event rate",
        meaning="The scores are not missing at random, so the figures here do not describe the whole portfolio.",
        remedy="Find out why these rows have no score, and give them one or a prudent default.",
        readings=each_score(_left_out),
    ),
    Rule(
        id="not-a-probability",
        light=LIGHT,
        name="Stray scores",
        measure="The share of rows outside 0 to 1 in a column of probabilities",
        in_percent=True,
        limits=Limits(amber=0),
        reason="One slip would otherwise switch off calibration unseen.",
        title="A few scores are not probabilities",
        meaning="So calibration was not tested.",
        remedy="Mend these cells. If one marks a missing score, give it with --missing; if all are in percent, give "
        "--percent.",
        readings=_strays,
    ),
    Rule(
        id="empty-grade",
        light=LIGHT,
        name="Empty grades",
        measure="A grade with no rows in the last sample, counted as 1",
        limits=Limits(watch=0),
        reason="Its PD cannot be tested.",
        title="There are no rows in {where}",
        meaning="The back-test says nothing of it.",
        remedy="Check whether the grade is still in use.",
        readings=_empty_grades,
    ),
    Rule(
        id="overlapping-outcomes",
        light=LIGHT,
        name="Overlapping outcomes",
        measure="The share of events that the same obligor has again in the next period",
        in_percent=True,
        limits=Limits(watch=0.5),
        reason="The tests take rows as independent.",
        title="One default is counted in several periods",
        meaning="The periods are shorter than the outcome’s horizon, or defaulted obligors stay in the data. Tests of "
        "one period hold, but those that pool periods are too sure of themselves.",
        remedy="Keep snapshots a full horizon apart, and only obligors not yet in default.",
        readings=_repeats,
    ),
]
