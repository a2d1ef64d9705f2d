"""Turning a model's statistics into findings."""

from collections.abc import Mapping

from rparity.results.base import Finding, most_severe_first
from rparity.results.validation import ModelValidation
from rparity.validation.findings import calibration, discrimination, stability

RULES = [*discrimination.RULES, *calibration.RULES, *stability.RULES]


def all_findings(models: Mapping[str, ModelValidation]) -> list[Finding]:
    """One finding for each rule that any model breaks, the most severe first."""
    return most_severe_first([finding for rule in RULES if (finding := rule.apply(models))])
