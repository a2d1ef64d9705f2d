"""The traffic lights: a row for each subject that one or more rules test."""

from typing import get_args

from rparity.results.base import Colour
from rparity.results.policy import Light
from rparity.validation.findings.judgement import COLOURS, SEVERITIES, Breach, Judgement
from rparity.validation.findings.rule import Assessed
from rparity.validation.findings.wording import brief, capitalised

ORDER: tuple[Colour, ...] = get_args(Colour)
# Of these one reading speaks for the row when all is well. Of the others, the number of tests does.
HEADLINED = {"auc-floor", "no-discrimination", "auc-fall", "portfolio-understated", "calibration-slope"}
HEADLINED |= {"concentration", "small-sample", "population-shift"}


def traffic_lights(judgements: list[Judgement], assessed: Assessed) -> list[Light]:
    rows: dict[str, list[Judgement]] = {}
    for judgement in judgements:
        rows.setdefault(judgement.rule.light, []).append(judgement)
    return [_light(name, tested, len(assessed.models) > 1) for name, tested in rows.items()]


def worst(colours: list[Colour]) -> Colour:
    return max(colours, key=ORDER.index, default="green")


def mark_groups(judgements: list[Judgement]) -> None:
    """Give each grade, band, period and segment the light that its tests came to."""
    for judgement in judgements:
        for reading in judgement.readings:
            if reading.group:
                reading.group.light = reading.group.light or "green"
        for severity, reading in judgement.breaches:
            if reading.group:
                reading.group.light = worst([reading.group.light or "green", COLOURS[severity]])


def _light(name: str, judgements: list[Judgement], several_scores: bool) -> Light:
    breaches = sorted((one for tested in judgements for one in tested.breaches), key=_rank)
    scores = dict.fromkeys(one.score for tested in judgements for one in tested.readings if one.score)
    if breaches:
        reading, others = breaches[0].reading, len({one.reading.place for one in breaches}) - 1
        text = (
            "a low finding: " * (breaches[0].severity == "low") + brief(reading) + f" (+{others} more)" * bool(others)
        )
    elif judgements[0].rule.id in HEADLINED:
        reading = judgements[0].readings[0]
        text = brief(reading)
    else:
        first = judgements[0].readings[0]
        count = sum(one.tests for tested in judgements for one in tested.readings if one.score == first.score)
        reading, text = first._replace(score=""), f"no breach in {count:,} test{'s' * (count != 1)}"
    return Light(
        name=name,
        colour=COLOURS[breaches[0].severity if breaches else None],
        reading=f"{reading.score}: {text}" if several_scores and reading.score else capitalised(text),
        scores={
            score: worst([COLOURS[one.severity] for one in breaches if one.reading.score == score]) for score in scores
        },
        tests=[judgement.rule.id for judgement in judgements],
    )


def _rank(breach: Breach) -> int:
    return SEVERITIES.index(breach.severity)
