"""Findings on how a score ranks."""

from collections.abc import Iterator

from rparity.results.policy import Limits
from rparity.results.validation import ModelValidation, SampleValidation
from rparity.validation.findings.rule import Reading, Rule, each_score, interval_text, samples_of

LIGHT = "Ranking power"
CHANCE = 0.5
# An interval that holds both chance and this much says that a sample is too small, not that the score is bad.
FAIR_AUC = 0.7


def _reading(place: str, sample: SampleValidation, size: float) -> Reading:
    return Reading(place, size, f"AUC {sample.auc:.3f}", interval_text(sample.auc_ci))


def _aucs(model: ModelValidation) -> Iterator[Reading]:
    return (_reading(place, sample, sample.auc) for place, sample in samples_of(model))


def _upper_ends(model: ModelValidation) -> Iterator[Reading]:
    return (_reading(place, sample, sample.auc_ci[1]) for place, sample in samples_of(model) if sample.auc_ci)


def _lower_ends(model: ModelValidation) -> Iterator[Reading]:
    for place, sample in samples_of(model):
        lower, upper = sample.auc_ci or (0, 1)
        if upper >= CHANCE:
            reading = _reading(place, sample, lower)
            yield reading._replace(at_most="medium") if place and upper >= FAIR_AUC else reading


def _values(model: ModelValidation) -> Iterator[Reading]:
    if model.distinct_scores > 1:
        yield Reading("", model.distinct_scores, f"the score takes only {model.distinct_scores:,} values")


def _later_aucs(model: ModelValidation) -> Iterator[Reading]:
    # A flexible model may fit its own development rows perfectly; that shows as a fall in AUC.
    readings = list(_aucs(model))
    return iter(readings[:-1] or readings)


RULES = [
    Rule(
        id="no-discrimination",
        light=LIGHT,
        name="Better than chance",
        measure="The lower end of the AUC’s 95% interval in each sample",
        side="at or below",
        limits=Limits(red=CHANCE),
        reason=f"0.5 is chance. One of several samples whose interval also reaches {FAIR_AUC:g} is only too small to "
        "tell, and at most amber.",
        title="The score is not shown to beat chance",
        meaning="A score drawn at random has an AUC of 0.5.",
        remedy="Check that scores and outcomes belong to the same rows; then test on more rows, or rebuild the model.",
        readings=each_score(_lower_ends),
    ),
    Rule(
        id="ranks-backwards",
        light=LIGHT,
        name="Direction",
        measure="The upper end of that interval",
        side="below",
        limits=Limits(red=CHANCE),
        reason="The direction is stated, never picked from the data.",
        title="The score ranks backwards",
        meaning="Rows with the event get the scores meant for rows without it. Unless the run says otherwise, a "
        "higher score is taken to mean the event.",
        remedy="Check which outcome is the event and which way the score points. In rparity validate, --event and "
        "--lower-is-event state them.",
        readings=each_score(_upper_ends),
    ),
    Rule(
        id="auc-floor",
        light=LIGHT,
        name="Least AUC",
        measure="The AUC in each sample",
        side="below",
        limits=Limits(),
        reason="How high is high enough depends on the portfolio, so only your own policy sets a floor.",
        title="The AUC is below the policy’s floor",
        meaning="The score separates events from non-events less well than the policy asks.",
        remedy="Review the model’s risk drivers, or limit its use.",
        readings=each_score(_aucs),
    ),
    Rule(
        id="hard-labels",
        light=LIGHT,
        name="A score, not a label",
        measure="The number of values that the score takes",
        side="below",
        limits=Limits(red=3),
        reason="Two values are a decision, not a ranking.",
        title="The score is only a class label",
        meaning="Its ROC curve has one corner, so the AUC measures one cut-off and not the model's ranking.",
        remedy="Validate the probability or score from before the cut-off was applied.",
        readings=each_score(_values),
    ),
    Rule(
        id="near-perfect",
        light=LIGHT,
        name="Leakage",
        measure="The AUC outside the baseline sample",
        side="at or above",
        limits=Limits(amber=0.99),
        reason="So high an AUC more often means that the outcome leaked into a predictor than that the model is good.",
        title="The ranking is suspiciously good",
        meaning="Real outcomes can seldom be predicted this well.",
        remedy="Check that no predictor was recorded after the outcome, and that the model was not fitted to "
        "these rows.",
        readings=each_score(_later_aucs),
    ),
]
