"""Findings on the gap between a group's PD and its event rate. A PD that is too low is judged the more strictly."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from rparity.results.policy import Limits
from rparity.results.rates import Band, Grade, Group
from rparity.results.validation import Calibration, ModelValidation
from rparity.validation.calibration import MIN_EXPECTED_COUNT, is_thin
from rparity.validation.findings.rule import Reading, Rule, counts_text, each_score, percent, samples_of, within

# Past so many values, a score's deciles are tested beside them, as each value may have few rows.
MAX_VALUES_ALONE = 30
TEST = (
    f"the Jeffreys test, or the exact binomial where fewer than {MIN_EXPECTED_COUNT} events or non-events are expected"
)
MEASURE = "The excess of the event rate over the PD, as a share of the PD (of 1 − PD above 50%),"
IN_A_GROUP = Limits(amber=0.1, red=0.5)
UNDERSTATED = "Risk is understated there, and so is any loss, price or capital computed from it."
SEGMENT_REMEDY = (
    "Find what sets this segment apart, and since when. Then calibrate it on its own, or add a risk driver."
)


class Place(NamedTuple):
    name: str
    group: Band | Group
    subject: str = ""
    tests: int = 1


Places = Callable[[ModelValidation], Iterator[Place]]


def _portfolios(model: ModelValidation) -> Iterator[Place]:
    yield from (Place(place, sample.portfolio) for place, sample in samples_of(model) if sample.portfolio)
    if model.recent:
        yield Place(model.recent.period, model.recent)


def _grades(grades: list[Grade], wider: str) -> Iterator[Place]:
    return (Place(within(f"grade {one.grade}", wider), one, f"grade {one.grade}") for one in grades)


def _bands(calibration: Calibration, wider: str) -> Iterator[Place]:
    levels = calibration.levels
    alone = len(levels) <= MAX_VALUES_ALONE and all(band.lower == band.upper for band in levels)
    for band in levels if alone else [*levels, *calibration.bands]:
        ends = " to ".join(dict.fromkeys(map(percent, (band.lower, band.upper))))
        yield Place(within(f"the rows with a PD of {ends}", wider), band)


def _grades_and_bands(model: ModelValidation) -> Iterator[Place]:
    for place, sample in samples_of(model):
        yield from _grades(sample.grades, place)
        if sample.calibration and not model.pd_by_grade:
            yield from _bands(sample.calibration, place)
    if model.recent:
        yield from _grades(model.recent_grades, model.recent.period)


def _periods(model: ModelValidation) -> Iterator[Place]:
    return (Place(f"period {period.period}", period) for period in model.periods)


def _segments(model: ModelValidation) -> Iterator[Place]:
    for segment in model.segments:
        name = f"segment {segment.segment}"
        yield Place(name, segment, name)
        if segment.recent:
            yield Place(within(name, segment.recent.period), segment.recent, name)


def _segments_by_period(model: ModelValidation) -> Iterator[Place]:
    for segment in model.segments:
        name = f"segment {segment.segment}"
        unkept = segment.trend.periods - len(segment.worst_periods) if segment.trend else 0
        for rank, period in enumerate(segment.worst_periods):
            yield Place(within(name, period.period), period, name, 1 + (unkept if rank == 0 else 0))


def _everywhere(model: ModelValidation) -> Iterator[Place]:
    return (place for places in (_portfolios, _grades_and_bands, _periods, _segments) for place in places(model))


def _readings(places: Places, too_low: bool) -> Callable[[ModelValidation], Iterator[Reading]]:
    def read(model: ModelValidation) -> Iterator[Reading]:
        for name, group, subject, tests in places(model):
            if group.pd is None:
                continue
            # Against the rarer outcome, since one point is a large error at 1% and a small one at 40%.
            gap, room = (group.observed - group.pd) * (1 if too_low else -1), min(group.pd, 1 - group.pd)
            size = gap / room if room else math.inf if gap > 0 else 0
            p = group.too_high_p if not too_low else group.binomial_p if is_thin(group) else group.jeffreys_p
            text, more = f"rate {percent(group.observed)} against a PD of {percent(group.pd)}", counts_text(group)
            if isinstance(group, Band) and group.lower == group.upper:
                text, more = f"rate {percent(group.observed)}", f"{more} at {group.pd:.6g}"
            yield Reading(name, size, text, more, p, subject, tests=tests, group=group)

    return read


def _too_low(id: str, light: str, name: str, where: str, places: Places, remedy: str, **changes: object) -> Rule:
    fields = {
        "limits": IN_A_GROUP,
        "reason": "A tenth is within a usual margin of conservatism; a half is about a notch of a master scale.",
        "title": "The PD is too low in {where}",
    }
    return Rule(
        id=id,
        light=light,
        name=name,
        measure=f"{MEASURE} {where}",
        in_percent=True,
        test=TEST,
        meaning=UNDERSTATED,
        remedy=remedy,
        readings=each_score(_readings(places, too_low=True)),
        **fields | changes,  # type: ignore[arg-type]
    )


RULES = [
    _too_low(
        "portfolio-understated",
        "PD of the portfolio",
        "PD too low overall",
        "in each sample, and in the last periods if there are any",
        _portfolios,
        "Recalibrate the level of the PD, and add a margin until that is done.",
        limits=Limits(amber=0.1, red=0.25),
        reason="Gaps in single groups may offset each other, but this one carries through to the total.",
        title="The PD is too low overall",
    ),
    _too_low(
        "rate-understated",
        "PD by grade or band",
        "PD too low in a grade or band",
        "in each grade, value or band of the score",
        _grades_and_bands,
        "Raise the PD of these rows, or recalibrate the scale.",
    ),
    _too_low(
        "period-understated",
        "PD by period",
        "PD too low in a period",
        "in each period",
        _periods,
        "Find what changed then. A PD meant to hold through the cycle may be exceeded in a downturn; if it is not "
        "that, recalibrate.",
    ),
    _too_low(
        "segment-understated",
        "PD by segment",
        "PD too low in a segment",
        "in each segment, over all periods and over the last ones",
        _segments,
        SEGMENT_REMEDY,
    ),
    _too_low(
        "segment-period-understated",
        "PD by segment",
        "PD too low in a segment’s period",
        "in each period of each segment",
        _segments_by_period,
        SEGMENT_REMEDY,
        reported_with="segment-understated",
    ),
    Rule(
        id="rate-overstated",
        light="PD not too high",
        name="PD too high",
        measure="The shortfall of the event rate below the PD, as the same share, in all of these groups",
        in_percent=True,
        limits=Limits(watch=0.1, amber=0.4),
        test="the exact binomial test",
        reason="A PD that is too high is prudent, so it is never red by default. It still misprices.",
        title="The PD is too high in {where}",
        meaning="This errs on the safe side, but overstates the risk of these rows.",
        remedy="If a margin of conservatism explains the gap, record that. If not, recalibrate.",
        readings=each_score(_readings(_everywhere, too_low=False)),
    ),
]
