"""Findings on the change from the baseline sample."""

import math
from collections.abc import Iterator
from functools import partial

from rparity.results.validation import ModelValidation
from rparity.validation.criteria import MAX_AUC_FALL, PSI_LARGE_SHIFT, PSI_SHIFT
from rparity.validation.findings.rule import Rule, p_text
from rparity.validation.inference import SIGNIFICANCE

SHIFT_MEANING = "The scores are spread differently, so the model meets rows unlike those of the baseline."


def _shifted(above: float, at_most: float, model: ModelValidation) -> Iterator[str]:
    for change in model.stability:
        p_value = change.psi_p_value
        if above < change.psi <= at_most and p_value is not None and p_value < SIGNIFICANCE:
            yield f"PSI {change.psi:.3f} from {change.baseline} to {change.sample} ({p_text(p_value)})"


def _auc_fell(model: ModelValidation) -> Iterator[str]:
    for change in model.stability:
        p_value, fall = change.auc_change_p_value, -change.auc_change
        if fall > MAX_AUC_FALL and p_value is not None and p_value < SIGNIFICANCE:
            yield f"down {fall:.3f} from {change.baseline} to {change.sample} ({p_text(p_value)})"


RULES = [
    Rule(
        "large-population-shift",
        "high",
        "The scores have shifted a long way",
        SHIFT_MEANING,
        "Find which predictors moved, and refit the model on rows like those that it now meets.",
        partial(_shifted, PSI_LARGE_SHIFT, math.inf),
    ),
    Rule(
        "population-shift",
        "medium",
        "The scores have shifted",
        SHIFT_MEANING,
        "Find which predictors moved, and check that the cut-offs still suit.",
        partial(_shifted, PSI_SHIFT, PSI_LARGE_SHIFT),
    ),
    Rule(
        "auc-fall",
        "medium",
        "The AUC falls outside the baseline sample",
        "The model is overfitted, or the link between predictors and outcome has changed.",
        "Quote the later sample's AUC, and simplify or refit the model.",
        _auc_fell,
    ),
]
