"""Findings on how a score ranks."""

from collections.abc import Iterator

from rparity.results.validation import ModelValidation, SampleValidation
from rparity.validation.criteria import MIN_CLASS_ROWS, SUSPECT_AUC
from rparity.validation.findings.rule import Rule

CHANCE = 0.5


def _auc_text(sample: SampleValidation) -> str:
    interval = " (95% interval {:.3f} to {:.3f})".format(*sample.auc_ci) if sample.auc_ci else ""
    return f"AUC {sample.auc:.3f}{interval} in {sample.name}"


def _backwards(model: ModelValidation) -> Iterator[str]:
    for sample in model.samples:
        if sample.auc_ci and sample.auc_ci[1] < CHANCE:
            yield _auc_text(sample)


def _like_chance(model: ModelValidation) -> Iterator[str]:
    for sample in model.samples:
        lower, upper = sample.auc_ci or (0, 1)
        if lower <= CHANCE <= upper:
            yield _auc_text(sample) + (", which leans backwards" if sample.auc < CHANCE else "")


def _class_label(model: ModelValidation) -> Iterator[str]:
    if model.distinct_scores == 2:
        yield "the score takes only two values"


def _near_perfect(model: ModelValidation) -> Iterator[str]:
    # A flexible model may fit its own development rows perfectly; that shows as a fall in AUC.
    for sample in model.samples[1:] or model.samples:
        if sample.auc >= SUSPECT_AUC:
            yield f"AUC {sample.auc:.3f} in {sample.name}"


def _few_rows(model: ModelValidation) -> Iterator[str]:
    for sample in model.samples:
        if min(sample.events, sample.rows - sample.events) < MIN_CLASS_ROWS:
            yield f"events in {sample.events:,} of {sample.rows:,} rows in {sample.name}"


RULES = [
    Rule(
        "ranks-backwards",
        "high",
        "The score ranks backwards",
        "Rows with the event get the scores meant for rows without it. Unless the run says otherwise, a "
        "higher score is taken to mean the event.",
        "Check which outcome is the event and which way the score points. In rparity validate, --event and "
        "--lower-is-event state them.",
        _backwards,
    ),
    Rule(
        "no-discrimination",
        "high",
        "The score is not shown to beat chance",
        "A score drawn at random has an AUC of 0.5.",
        "Check that scores and outcomes belong to the same rows; then test on more rows, or rebuild the model.",
        _like_chance,
    ),
    Rule(
        "hard-labels",
        "high",
        "The score is only a class label",
        "Its ROC curve has one corner, so the AUC measures one cut-off and not the model's ranking.",
        "Validate the probability or score from before the cut-off was applied.",
        _class_label,
    ),
    Rule(
        "near-perfect",
        "medium",
        "The ranking is suspiciously good",
        "Real outcomes can seldom be predicted this well.",
        "Check that no predictor was recorded after the outcome, and that the model was not fitted to these rows.",
        _near_perfect,
    ),
    Rule(
        "small-sample",
        "low",
        "A sample is small",
        f"With fewer than {MIN_CLASS_ROWS} rows of either outcome, a test that passes says little.",
        "Read the intervals rather than the point figures, and repeat the validation when there are more rows.",
        _few_rows,
    ),
]
