"""This validation beside the last one: which findings are new, still open or closed."""

from rparity.results.base import Finding
from rparity.results.document import Results
from rparity.results.previous import Previous, PreviousModel
from rparity.results.validation import ModelValidation
from rparity.validation.findings import RULES
from rparity.validation.inference import normal_interval
from rparity.validation.stability import InitialAuc

TEST_OF_ID = {id: rule.id for rule in RULES for id in (rule.id, rule.id_if_high) if id}
# These have a reading only while there is a fault, so having none means that it is gone.
ONLY_WHEN_AT_FAULT = {"missing-values", "missing-not-at-random", "not-a-probability", "empty-grade"}


def earlier_names(names: list[str], earlier: Results) -> dict[str, str]:
    """Each score's name last time. Where each run has one score, they pair whatever they are called."""
    if len(names) == len(earlier.models) == 1:
        return {names[0]: next(iter(earlier.models))}
    by_folded_name = {name.casefold(): name for name in earlier.models}
    return {name: by_folded_name[name.casefold()] for name in names if name.casefold() in by_folded_name}


def earlier_initial_auc(model: ModelValidation, earlier: Results) -> InitialAuc:
    """The initial AUC that the last validation used, or else its own."""
    if test := model.auc_against_initial:
        return InitialAuc(test.initial_source, test.initial, test.initial_error)
    error = (model.auc - model.auc_ci[0]) / normal_interval(0, 1)[1] if model.auc_ci else None
    return InitialAuc(f"the run of {earlier.created:%Y-%m-%d}", model.auc, error)


def beside_previous(results: Results, earlier: Results) -> Results:
    names = earlier_names(list(results.models), earlier)
    renamed = {old: new for new, old in names.items()}
    before = [_renamed(finding, renamed) for finding in earlier.findings]
    findings = [
        finding.model_copy(update={"status": "open" if any(_is_same(finding, old) for old in before) else "new"})
        for finding in results.findings
    ]
    gone = [old for old in before if not any(_is_same(finding, old) for finding in findings)]
    assert earlier.scored_data is not None
    previous = Previous(
        run_id=earlier.run_id,
        created=earlier.created,
        file=earlier.scored_data.file,
        same_policy=_limits(results) == _limits(earlier),
        models={name: _summary(old, earlier.models[old]) for name, old in names.items()},
        lights={light.name: light.colour for light in earlier.lights if light.colour},
        closed=[old for old in gone if _was_retested(old, results)],
        not_retested=[old for old in gone if not _was_retested(old, results)],
    )
    return results.model_copy(update={"findings": findings, "previous": previous})


def _renamed(finding: Finding, names: dict[str, str]) -> Finding:
    subjects = [(names.get(score, score), subject) for score, subject in finding.subjects]
    return finding.model_copy(update={"subjects": subjects, "test": TEST_OF_ID.get(finding.id), "status": None})


def _is_same(finding: Finding, old: Finding) -> bool:
    """The same test of the same score and, where both name grades or segments, of one of the same."""
    if (finding.test or finding.id) != (old.test or old.id):
        return False
    for score in {score for score, _ in finding.subjects} & {score for score, _ in old.subjects}:
        now, then = ({name for whose, name in one.subjects if whose == score and name} for one in (finding, old))
        if not now or not then or now & then:
            return True
    return not finding.subjects or not old.subjects


def _was_retested(old: Finding, results: Results) -> bool:
    if old.test is None or old.test in ONLY_WHEN_AT_FAULT:
        return True
    lights = [light for light in results.lights if old.test in light.tests]
    segments = {f"segment {one.segment}" for model in results.models.values() for one in model.segments}
    return bool(lights) and all(
        (not score or score in lights[0].scores) and (not subject.startswith("segment ") or subject in segments)
        for score, subject in old.subjects
    )


def _limits(results: Results) -> object:
    return results.policy and results.policy.model_dump(exclude={"name", "file"})


def _summary(name: str, model: ModelValidation) -> PreviousModel:
    sample = model.samples[-1]
    return PreviousModel(
        name=name,
        rows=sample.rows,
        events=sample.events,
        observed=sample.portfolio.observed if sample.portfolio else sample.events / sample.rows,
        pd=sample.calibration.predicted if sample.calibration else None,
        grades=model.grades,
        **model.model_dump(include={"auc", "gini", "ks", "brier"}),
    )
