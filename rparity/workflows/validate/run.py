"""Read the table, assess each score, judge the figures by the policy, and publish."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from rparity.errors import InputError
from rparity.report.evidence import RESULTS_FILE, sha256
from rparity.results.base import most_severe_first
from rparity.results.document import Results
from rparity.results.policy import Light
from rparity.results.validation import ModelComparison, ModelValidation, ScoredData
from rparity.validation.assess import assess_model
from rparity.validation.breakdown import Breakdown, left_out
from rparity.validation.comparison import compare_on_sample
from rparity.validation.criteria import criteria_of
from rparity.validation.discrimination import Ranking
from rparity.validation.findings import DEFAULT_POLICY, judge_all
from rparity.validation.findings.lights import mark_groups, traffic_lights, worst
from rparity.validation.findings.rule import Assessed
from rparity.validation.findings.wording import findings_of
from rparity.validation.migration import next_rows, repeated_events
from rparity.validation.policy import read_policy
from rparity.validation.previous import beside_previous, earlier_initial_auc, earlier_names
from rparity.validation.sample import Sample
from rparity.validation.stability import InitialAuc
from rparity.workflows.provenance import now, provenance
from rparity.workflows.publish import Published, ReportOptions, publish
from rparity.workflows.report import read_evidence
from rparity.workflows.validate.rating_scale import STATED, rating_scale
from rparity.workflows.validate.reading import ScoredRows, read_scored_rows
from rparity.workflows.validate.request import Request
from rparity.workflows.validate.scales import scale_findings
from rparity.workflows.validate.scores import Score

Announce = Callable[[str], None]
# With fewer, a high share of events that recur may be chance.
MIN_EVENTS_FOLLOWED = 20


def validate(request: Request, out: Path, options: ReportOptions, announce: Announce) -> Published:
    reads = [request.file, request.policy, request.previous / RESULTS_FILE if request.previous else None]
    options.check(out, reads=reads)
    results = validation_results(request, announce)
    announce("Writing the results")
    return publish(results, out, options, reads=reads)


def validation_results(request: Request, announce: Announce = lambda step: None) -> Results:
    request.check()
    policy = read_policy(request.policy) if request.policy else DEFAULT_POLICY
    earlier = _read_previous(request.previous) if request.previous else None
    announce(f"Reading {request.file.name}")
    data = read_scored_rows(request, policy.window)
    scale, initial_aucs = rating_scale(data, request.initial_cv, earlier), _initial_aucs(request, data, earlier)
    models = {}
    for score in data.scores:
        announce(f"Assessing {score.name}")
        models[score.name] = _assess(score, data, initial_aucs.get(score.name))
    assessed = Assessed(models, scale, description := _described(data))
    judgements = judge_all(assessed, policy)
    mark_groups(judgements)
    lights = traffic_lights(judgements, assessed) + _untested(models, request)
    overstated = {name: one.pd / one.observed for name, model in models.items() if (one := model.portfolio) and one.pd}
    findings = findings_of(judgements, name_scores=len(models) > 1) + scale_findings(description.scales, overstated)
    hashes = {request.file.name: data.sha256}
    if request.policy:
        hashes[request.policy.name] = sha256(request.policy.read_bytes())
    results = Results(
        kind="validation",
        verdict="unchecked",
        created=now(),
        title=f"Model validation: {request.file.name}",
        findings=most_severe_first(findings),
        criteria=criteria_of(judgements, policy),
        scored_data=description,
        models=models,
        comparisons=_compare(data),
        rating_scale=scale,
        light=worst([light.colour for light in lights if light.colour]),
        lights=lights,
        policy=policy,
        provenance=provenance(hashes),
    )
    return beside_previous(results, earlier) if earlier else results


def _read_previous(folder: Path) -> Results:
    try:
        evidence = read_evidence(folder)
    except InputError as error:
        raise InputError(f"--previous: {error}") from None
    if evidence.results.kind != "validation":
        raise InputError(
            f"--previous: {folder} holds the results of a {evidence.results.kind}, not of rparity validate."
        )
    if not evidence.is_as_sealed:
        raise InputError(
            f"--previous: {folder / RESULTS_FILE} was changed after its run, and no longer fits its run id."
        )
    return evidence.results


def _initial_aucs(request: Request, data: ScoredRows, earlier: Results | None) -> dict[str, InitialAuc]:
    """Those that do not come from this file's own initial rows."""
    if request.initial_aucs:
        return {name: InitialAuc(STATED, auc) for name, auc in zip(request.scores, request.initial_aucs, strict=True)}
    if earlier is None or data.portfolio.initial:
        return {}
    names = earlier_names([score.name for score in data.scores], earlier)
    return {name: earlier_initial_auc(earlier.models[old], earlier) for name, old in names.items()}


def _assess(score: Score, data: ScoredRows, initial_auc: InitialAuc | None) -> ModelValidation:
    rows, portfolio = data.rows(score).take(score.rows), data.portfolio.take(score.rows)
    parts = (rows.take(part.rows, part.name) for part in map(portfolio.sample, range(len(portfolio.samples.labels))))
    try:
        samples = [Sample(part.name, part.outcomes, part.scores, part.weights) for part in parts]
    except InputError as error:
        raise InputError(f"Score {score.name!r}: {error}") from None
    model = assess_model(samples, probability=score.is_probability, higher_is_event=score.higher_is_event)
    model = Breakdown(model, rows, portfolio).completed_model(initial_auc)
    return model.model_copy(update={"left_out": left_out(data.rows(score))})


def _described(data: ScoredRows) -> ScoredData:
    if data.obligors is None or data.portfolio.periods is None:
        return data.description
    followed, share = repeated_events(data.events, next_rows(data.obligors, data.portfolio.periods.codes))
    return data.description.model_copy(update={"repeated_events": share if followed >= MIN_EVENTS_FOLLOWED else None})


def _untested(models: dict[str, ModelValidation], request: Request) -> list[Light]:
    """A green page must not hide that a PD was never tested."""
    if not (names := [name for name, model in models.items() if model.brier is None]):
        return []
    why = "Not read as a probability" if request.calibrate else "Switched off with --no-calibration"
    return [Light(name="Calibration", colour=None, reading=f"{why}: {', '.join(names)}")]


def _compare(data: ScoredRows) -> list[ModelComparison]:
    """On the rows of the last sample that every model scored, as the test is paired."""
    last = data.portfolio.sample(-1)
    shared = np.logical_and.reduce([last.rows, *(score.rows for score in data.scores)])
    if len(data.scores) < 2 or np.unique(data.events[shared]).size < 2:
        return []
    return compare_on_sample(
        {one.name: Ranking(data.rows(one).take(shared, last.name), one.higher_is_event) for one in data.scores}
    )
