"""The criteria that a report prints."""

from collections.abc import Mapping

from rparity.results.base import Criterion
from rparity.results.policy import Policy
from rparity.results.validation import ModelValidation
from rparity.validation.findings import DEFAULT_POLICY, judge_all, without_pd
from rparity.validation.findings.judgement import Judgement, significance_criterion
from rparity.validation.findings.rule import Assessed

ONE_SPLIT = Criterion(
    name="Severity in a study",
    threshold="The models are tested on the first split. Red is a high finding only where a score does not beat "
    "chance, ranks backwards or is a label; anything else is a low one.",
    reason="One random split is weak evidence.",
)


def criteria_of(judgements: list[Judgement], policy: Policy) -> list[Criterion]:
    criteria = [judgement.criterion for judgement in judgements]
    return criteria + [significance_criterion(policy)] * any(judgement.rule.test for judgement in judgements)


def validation_criteria(models: Mapping[str, ModelValidation]) -> list[Criterion]:
    """A study's criteria: those of the default policy that apply to at least one of `models`."""
    criteria = criteria_of(judge_all(Assessed(models)), DEFAULT_POLICY)
    return [*(Criterion(**{field: without_pd(text) for field, text in one}) for one in criteria), ONE_SPLIT]
