"""Read the table, assess each score, compare them, and publish."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from rparity.errors import InputError
from rparity.results.base import most_severe_first
from rparity.results.document import Results
from rparity.results.validation import ModelComparison, ModelValidation
from rparity.validation.assess import assess_model
from rparity.validation.comparison import compare_on_sample
from rparity.validation.criteria import validation_criteria
from rparity.validation.discrimination import Ranking
from rparity.validation.findings import all_findings
from rparity.validation.sample import Sample
from rparity.workflows.provenance import now, provenance
from rparity.workflows.publish import Published, ReportOptions, publish
from rparity.workflows.validate.reading import ScoredRows, read_scored_rows
from rparity.workflows.validate.request import Request
from rparity.workflows.validate.scores import Score

Announce = Callable[[str], None]


def validate(request: Request, out: Path, options: ReportOptions, announce: Announce) -> Published:
    options.check(out)
    results = validation_results(request, announce)
    announce("Writing the results")
    return publish(results, out, options)


def validation_results(request: Request, announce: Announce = lambda step: None) -> Results:
    announce(f"Reading {request.file.name}")
    data = read_scored_rows(request)
    models = {}
    for score in data.scores:
        announce(f"Assessing {score.name}")
        models[score.name] = _assess(score, data, probability=request.calibrate and score.is_probability)
    findings = all_findings(models) + data.findings
    return Results(
        kind="validation",
        verdict="unchecked",
        created=now(),
        title=f"Model validation: {request.file.name}",
        findings=most_severe_first(findings),
        criteria=validation_criteria(models),
        scored_data=data.description,
        models=models,
        comparisons=_compare(data),
        provenance=provenance({request.file.name: data.sha256}),
    )


def _assess(score: Score, data: ScoredRows, probability: bool) -> ModelValidation:
    masks = {label: score.rows & (data.samples.codes == code) for code, label in enumerate(data.samples.labels)}
    try:
        samples = [Sample(label, data.events[rows], score.values[rows]) for label, rows in masks.items()]
    except InputError as error:
        raise InputError(f"Score {score.name!r}: {error}") from None
    return assess_model(samples, probability=probability, higher_is_event=score.higher_is_event)


def _compare(data: ScoredRows) -> list[ModelComparison]:
    """On the rows of the last sample that every model scored, as the test is paired."""
    labels = data.samples.labels
    rows = np.logical_and.reduce([data.samples.codes == len(labels) - 1, *(score.rows for score in data.scores)])
    events = data.events[rows]
    if len(data.scores) < 2 or np.unique(events).size < 2:
        return []
    return compare_on_sample(
        {
            score.name: Ranking(Sample(labels[-1], events, score.values[rows]), score.higher_is_event)
            for score in data.scores
        }
    )
