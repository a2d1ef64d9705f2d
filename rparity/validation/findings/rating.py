"""Findings on the rating scale: the order of its grades, their concentration, and migration between them."""

import math
from collections.abc import Iterator
from itertools import pairwise

from rparity.results.policy import Limits
from rparity.results.validation import ModelValidation
from rparity.validation.findings.rule import Assessed, Reading, Rule, each_score, percent, samples_of, within

# With fewer, chance alone moves the index by as much as the limit.
MIN_ROWS_FOR_A_RISE = 200


def _inversions(assessed: Assessed) -> Iterator[Reading]:
    """The grades are the same for every score, so the one that scored most rows speaks for all."""
    model = max(assessed.models.values(), key=lambda model: sum(sample.rows for sample in model.samples))
    for place, sample in samples_of(model):
        rates = {grade.grade: grade.observed for grade in sample.grades}
        for rank, grade in enumerate(sample.grades):
            if grade.order_against is not None:
                name, better = f"grade {grade.grade}", rates[grade.order_against]
                text = f"rate {percent(grade.observed)}, below the {percent(better)} of grade {grade.order_against}"
                size = better / grade.observed - 1 if grade.observed else math.inf if better else 0
                yield Reading(within(name, place), size, text, p=grade.order_p, subject=name, tests=rank)


def _pd_falls(model: ModelValidation) -> Iterator[Reading]:
    for better, grade in pairwise(model.grades if model.pd_by_grade else []):
        if better.pd and grade.pd is not None:
            name = f"grade {grade.grade}"
            text = f"a PD of {percent(grade.pd)}, after {percent(better.pd)} in grade {better.grade}"
            yield Reading(name, 1 - grade.pd / better.pd, text, subject=name)


def _concentration(assessed: Assessed) -> Iterator[Reading]:
    if scale := assessed.scale:
        now = scale.concentration
        share, grade = max(zip(now.shares, scale.grades, strict=True))
        yield Reading("", now.index, f"Herfindahl index {now.index:.3f}; {percent(share)} in grade {grade}", now.source)


def _concentration_rise(assessed: Assessed) -> Iterator[Reading]:
    if (scale := assessed.scale) and (before := scale.initial_concentration):
        now = scale.concentration
        if min(now.rows or math.inf, before.rows or math.inf) < MIN_ROWS_FOR_A_RISE:
            return
        text = f"Herfindahl index up from {before.index:.3f} to {now.index:.3f}"
        yield Reading("", now.index - before.index, text, f"{before.source}; {now.source}", scale.concentration_p_value)


def _jumps(assessed: Assessed) -> Iterator[Reading]:
    if not (scale := assessed.scale) or not scale.migration:
        return
    for start, (shares, p_values) in enumerate(zip(scale.migration.shares, scale.migration.p_values, strict=True)):
        for end, p in enumerate(p_values):
            if p is not None:
                name, nearer = f"grade {scale.grades[start]}", end + (1 if end < start else -1)
                text = f"{percent(shares[end])} go to grade {scale.grades[end]}, and {percent(shares[nearer])} "
                text += "stay" if nearer == start else f"to grade {scale.grades[nearer]}"
                yield Reading(f"from {name}", shares[end] - shares[nearer], text, p=p, subject=name)


def _bandwidths(assessed: Assessed) -> Iterator[Reading]:
    if assessed.scale and (moves := assessed.scale.migration):
        for place, width in (("the downgrades", moves.upper), ("the upgrades", moves.lower)):
            if width is not None:
                yield Reading(place, width, f"bandwidth {width:.3f}")


RULES = [
    Rule(
        id="grade-order",
        light="Order of the grades",
        name="Rates rise with the grades",
        measure="The excess of a better grade’s event rate over a worse one’s, as a share of the latter",
        in_percent=True,
        limits=Limits(amber=0, red=0.5),
        test="Fisher’s one-sided test of each pair of grades",
        reason="Small grades change places by chance, so only a significant inversion counts.",
        title="Default rates are not monotonic: they fall at {where}",
        meaning="A worse grade defaults less often than a better one, so the grades are out of order there.",
        remedy="Review how obligors are assigned to these grades, overrides included; or merge the grades.",
        readings=_inversions,
    ),
    Rule(
        id="pd-order",
        light="Order of the grades",
        name="The PD rises with the grades",
        measure="Where each grade has one PD, its fall from that of the grade before",
        in_percent=True,
        limits=Limits(amber=0),
        reason="A master scale has no sampling error.",
        title="The PD falls at {where}",
        meaning="A worse grade has a lower PD than a better one.",
        remedy="Check the master scale, and the order of the grades, which --grade-order states.",
        readings=each_score(_pd_falls),
    ),
    Rule(
        id="concentration",
        light="Concentration",
        name="Concentration",
        measure="The Herfindahl index of the current rows, from 0 (even) to 1 (all in one grade)",
        limits=Limits(amber=0.45, red=0.7),
        reason="Of twelve grades, these are as if only four, or two, were in use.",
        title="The rows are concentrated in few grades",
        meaning="Obligors of different risk then share a grade and a PD.",
        remedy="Split the largest grades, or show that their obligors are alike in risk.",
        readings=_concentration,
    ),
    Rule(
        id="concentration-rise",
        light="Concentration",
        name="Rise in concentration",
        measure=f"The rise of that index from its initial value, given {MIN_ROWS_FOR_A_RISE} rows on each side",
        limits=Limits(amber=0.1, significance=1, red_significance=1),
        test="the test of the coefficients of variation",
        reason="The test of the coefficients of variation misses even large rises, so by default the size decides.",
        title="Concentration has risen",
        meaning="The scale tells obligors apart less than it did.",
        remedy="Find which grades have grown, and whether the portfolio or the rating process changed.",
        readings=_concentration_rise,
    ),
    Rule(
        id="migration-stability",
        light="Migration",
        name="Stability of migration",
        measure="The excess of a share of the migration matrix over its neighbour nearer the diagonal",
        in_percent=True,
        limits=Limits(watch=0.01, amber=0.05),
        test="the z-test of the two shares",
        reason="A long move should be rarer than a short one, but a wide grade also draws more than a narrow one.",
        title="Migration from {where} is irregular",
        meaning="More obligors make the longer move than the shorter one.",
        remedy="Look for overrides, a change of model or stale inputs behind these moves.",
        readings=_jumps,
    ),
    Rule(
        id="migration-bandwidth",
        light="Migration",
        name="Bandwidth of migration",
        measure="The upper and the lower matrix weighted bandwidth",
        limits=Limits(),
        reason="It depends on the number of grades and the length of a period, so only your own policy sets a limit.",
        title="Obligors move by many grades at once",
        meaning="The ratings are more volatile than the policy allows.",
        remedy="Find which inputs drive the long moves.",
        readings=_bandwidths,
    ),
]
