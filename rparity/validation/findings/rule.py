"""A test of the policy: what it measures, its default limits, and the words for when it fails."""

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rparity.results.base import Severity
from rparity.results.policy import Limits
from rparity.results.rates import Interval, Rates
from rparity.results.rating import RatingScale
from rparity.results.validation import ModelValidation, SampleValidation, ScoredData

Side = Literal["above", "below", "at or above", "at or below"]
SIDES: dict[Side, Callable[[float, float], bool]] = {
    "above": operator.gt,
    "below": operator.lt,
    "at or above": operator.ge,
    "at or below": operator.le,
}


@dataclass(frozen=True)
class Assessed:
    """All that the rules judge."""

    models: Mapping[str, ModelValidation]
    scale: RatingScale | None = None
    data: ScoredData | None = None


class Reading(NamedTuple):
    """One place where a rule applies. `size` is held against the limits, and `p` against the significance.

    `text` is short enough for the first page, and `more` goes into the finding. `subject` is the grade or segment.
    `tests` counts the tests that this one was the worst of. `group` takes the light that results.
    """

    place: str
    size: float
    text: str
    more: str = ""
    p: float | None = None
    subject: str = ""
    score: str = ""
    tests: int = 1
    at_most: Severity = "high"
    group: Rates | None = None


Readings = Callable[[Assessed], Iterator[Reading]]


@dataclass(frozen=True, kw_only=True)
class Rule:
    """`id` names the rule in a policy and its finding in a narrative. `light` is its row on the first page.

    `test` names the source of the p-values, if there are any. With `in_percent`, the size is a share. The breaches
    of a rule that is `reported_with` another go into that one's finding, as one fault would often raise both.
    """

    id: str
    light: str
    name: str
    measure: str
    side: Side = "above"
    in_percent: bool = False
    limits: Limits
    test: str | None = None
    reason: str
    title: str
    meaning: str
    remedy: str
    readings: Readings
    id_if_high: str | None = None
    reported_with: str | None = None


def each_score(read: Callable[[ModelValidation], Iterator[Reading]]) -> Readings:
    def readings(assessed: Assessed) -> Iterator[Reading]:
        for name, model in assessed.models.items():
            yield from (reading._replace(score=name) for reading in read(model))

    return readings


def samples_of(model: ModelValidation) -> Iterator[tuple[str, SampleValidation]]:
    """The headline sample first, each with its name as a place, which a sole sample does not need."""
    return ((sample.name if model.samples[1:] else "", sample) for sample in reversed(model.samples))


def within(place: str, wider: str) -> str:
    return f"{place} in {wider}" if wider else place


def percent(share: float) -> str:
    return f"{100 * share:.3g}%"


def interval_text(ends: Interval | None, decimals: int = 3) -> str:
    return f"95% interval {ends[0]:.{decimals}f} to {ends[1]:.{decimals}f}" if ends else ""


def counts_text(group: Rates) -> str:
    return f"{group.events:,} event{'s' * (group.events != 1)} in {group.rows:,} rows"
