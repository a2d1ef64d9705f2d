"""Findings on change: from the baseline sample, through time, and between segments."""

from collections.abc import Iterator

from rparity.results.policy import Limits
from rparity.results.rates import MIN_ROWS_FOR_PSI, RankedGroup
from rparity.results.validation import ModelValidation, Stability
from rparity.validation.findings.rule import Assessed, Reading, Rule, each_score
from rparity.validation.stability import fall_p_value

# With fewer, the far tail of the normal approximation gives false alarms among many groups.
MIN_CLASS_ROWS_FOR_AUC = 20
AUC_GROUPS = f"with at least {MIN_CLASS_ROWS_FOR_AUC} rows of each outcome"


def _between_samples(assessed: Assessed, in_order: bool) -> Iterator[tuple[str, Stability]]:
    if in_order == (assessed.data is None or assessed.data.samples_in_order):
        yield from ((name, one) for name, model in assessed.models.items() for one in reversed(model.stability))


def _psi_reading(name: str, change: Stability) -> Reading:
    text = f"PSI {change.psi:.3f} against {change.baseline}"
    return Reading(change.sample, change.psi, text, p=change.psi_p_value, score=name)


def _shifts(assessed: Assessed) -> Iterator[Reading]:
    yield from (_psi_reading(*named) for named in _between_samples(assessed, in_order=True))
    since = assessed.data.initial_rows if assessed.data else None
    for name, model in assessed.models.items():
        groups: list[tuple[str, str, RankedGroup]] = [(model.recent.period, "", model.recent)] if model.recent else []
        groups += [(f"period {one.period}", "", one) for one in reversed(model.periods)]
        groups += [(f"segment {one.segment}", f"segment {one.segment}", one) for one in model.segments]
        for place, subject, group in groups:
            if group.psi is not None and (group.psi_rows or 0) >= MIN_ROWS_FOR_PSI:
                text = f"PSI {group.psi:.3f} against {since}"
                yield Reading(place, group.psi, text, p=group.psi_p_value, subject=subject, score=name)


def _differences(assessed: Assessed) -> Iterator[Reading]:
    return (_psi_reading(*named) for named in _between_samples(assessed, in_order=False))


def _can_be_ranked(group: RankedGroup) -> bool:
    return min(group.events, group.rows - group.events) >= MIN_CLASS_ROWS_FOR_AUC


def _falls(assessed: Assessed) -> Iterator[Reading]:
    for name, model in assessed.models.items():
        if test := model.auc_against_initial:
            initial, source, error = test.initial, test.initial_source, test.initial_error
            later = {test.current_source: (test.current, test.current_error)}
        else:
            initial, source, error = model.samples[0].auc, model.samples[0].name, model.samples[0].auc_error
            later = {}
        if assessed.data is None or assessed.data.samples_in_order:
            later |= {sample.name: (sample.auc, sample.auc_error) for sample in reversed(model.samples[1:])}
        for group in [model.recent, *reversed(model.periods)] if test else []:
            if group and group.auc is not None and _can_be_ranked(group):
                later.setdefault(group.period, (group.auc, group.auc_error))
        for place, (auc, own_error) in later.items():
            p = fall_p_value(initial - auc, own_error, error)
            yield Reading(
                place, initial - auc, f"AUC {auc:.3f} against {initial:.3f}", f"initial: {source}", p, score=name
            )


def _weak_segments(model: ModelValidation) -> Iterator[Reading]:
    for segment in model.segments:
        if segment.auc is not None and segment.expected_auc is not None and _can_be_ranked(segment):
            name, fall = f"segment {segment.segment}", segment.expected_auc - segment.auc
            text = f"AUC {segment.auc:.3f}, where {segment.expected_auc:.3f} is expected"
            yield Reading(name, fall, text, p=fall_p_value(fall, segment.auc_error), subject=name)


RANKING_RULES = [
    Rule(
        id="auc-fall",
        light="AUC against initial",
        name="Fall in AUC",
        measure=f"The fall from the initial AUC, in each later sample and in each period {AUC_GROUPS}",
        limits=Limits(amber=0.05, red=0.1),
        test="a one-sided z-test with DeLong’s variances of both AUCs",
        reason="0.05 is 10 points of Gini, more than usually separates rival models.",
        title="The AUC has fallen in {where}",
        meaning="The model is overfitted, the link between predictors and outcome has changed, or the rows have "
        "become more alike.",
        remedy="Quote the later AUC. Find which predictors have lost power, and review the model.",
        readings=_falls,
    ),
    Rule(
        id="segment-ranking",
        light="Ranking by segment",
        name="Ranking in a segment",
        measure=f"The shortfall of the AUC below that expected from its own scores, in each segment {AUC_GROUPS}",
        limits=Limits(amber=0.05, red=0.15),
        test="a one-sided z-test with DeLong’s variance",
        reason="A segment of similar obligors has a low AUC by design, so it is not held against the portfolio’s.",
        title="The score ranks poorly in {where}",
        meaning="The score tells events from non-events less well there than the same scores do in the portfolio.",
        remedy="Check this segment’s inputs, and whether the model’s risk drivers suit it.",
        readings=each_score(_weak_segments),
    ),
]
RULES = [
    Rule(
        id="population-shift",
        id_if_high="large-population-shift",
        light="Population stability",
        name="Population stability",
        measure=f"The PSI against the initial rows, in each later sample and in each period and segment of at least "
        f"{MIN_ROWS_FOR_PSI} rows a period",
        limits=Limits(amber=0.1, red=0.25),
        test="the chi-square approximation",
        reason="These are the customary limits for scorecards. A segment is compared only with its own past.",
        title="The scores have shifted in {where}",
        meaning="The scores are spread differently, so the model meets rows unlike those that it met at first. That "
        "alone does not make it wrong.",
        remedy="Find which predictors moved, and check that the model and its cut-offs still suit these rows.",
        readings=_shifts,
    ),
    Rule(
        id="samples-differ",
        light="Population stability",
        name="Samples in no order",
        measure="The PSI between samples that are not known to follow each other",
        limits=Limits(watch=0.1),
        test="the chi-square approximation",
        reason="Products or regions differ by design, which is no fault of a model.",
        title="The samples have different scores",
        meaning="Nothing in their names says that one came before another, so this is not taken as drift.",
        remedy="If they are segments, give the column with --segment. If they follow each other, name the first with "
        "--baseline.",
        readings=_differences,
    ),
]
