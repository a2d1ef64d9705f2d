"""A check on a model's statistics, with the words for when it fails."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from rparity.results.base import Finding, Severity
from rparity.results.validation import ModelValidation

MAX_SAMPLES_NAMED = 3
MAX_MODELS_IN_TITLE = 2


@dataclass(frozen=True)
class Rule:
    """`evidence` yields a phrase for each place where a model breaks the rule."""

    id: str
    severity: Severity
    title: str
    meaning: str
    remedy: str
    evidence: Callable[[ModelValidation], Iterator[str]]

    def apply(self, models: Mapping[str, ModelValidation]) -> Finding | None:
        breaches = {name: phrases for name, model in models.items() if (phrases := list(self.evidence(model)))}
        if not breaches:
            return None
        # Models that share their evidence, such as a sample's size, are named together.
        names_by_evidence: dict[str, list[str]] = {}
        for name, phrases in breaches.items():
            names_by_evidence.setdefault(_listed(phrases), []).append(name)
        sentences = [f"{', '.join(names)}: {evidence}." for evidence, names in names_by_evidence.items()]
        who = " and ".join(breaches) if len(breaches) <= MAX_MODELS_IN_TITLE else f"{len(breaches)} models"
        return Finding(
            id=self.id,
            severity=self.severity,
            title=f"{self.title} ({who})",
            detail=" ".join([*sentences, self.meaning]),
            remedy=self.remedy,
        )


def p_text(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


def _listed(phrases: list[str]) -> str:
    unnamed = len(phrases) - MAX_SAMPLES_NAMED
    return "; ".join(phrases[:MAX_SAMPLES_NAMED]) + (f"; and {unnamed} more" if unnamed > 0 else "")
