"""Turning a model's statistics into findings."""

from collections.abc import Mapping

from rparity.results.base import Finding
from rparity.results.validation import ModelValidation
from rparity.validation.findings import calibration, discrimination, stability
from rparity.validation.findings.rule import Rule

SEVERITIES = ("high", "medium", "low")
RULES: list[Rule] = sorted(
    [*discrimination.RULES, *calibration.RULES, *stability.RULES], key=lambda rule: SEVERITIES.index(rule.severity)
)


def all_findings(models: Mapping[str, ModelValidation]) -> list[Finding]:
    """One finding for each rule that any model breaks, the most severe first."""
    return [finding for rule in RULES if (finding := rule.apply(models))]


def model_findings(name: str, model: ModelValidation) -> list[Finding]:
    return all_findings({name: model})
