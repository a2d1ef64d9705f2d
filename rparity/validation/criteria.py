"""The thresholds that turn a statistic into a finding, each with its reason."""

from collections.abc import Mapping

from rparity.results.base import Criterion
from rparity.results.validation import ModelValidation
from rparity.validation.inference import SIGNIFICANCE

SUSPECT_AUC = 0.99
MIN_CLASS_ROWS = 100
MAX_MISPLACED_SHARE = 0.10
SLOPE_RANGE = (0.8, 1.25)
PSI_SHIFT = 0.10
PSI_LARGE_SHIFT = 0.25
MAX_AUC_FALL = 0.05

DISCRIMINATION = [
    Criterion(
        name="Discrimination",
        threshold=f"The AUC's 95% interval lies above 0.5, and the AUC is below {SUSPECT_AUC:g}",
        reason="0.5 is chance. A near-perfect AUC more often means that the outcome leaked into a predictor "
        "than that the model is good. How high is high enough depends on the use, so no floor is set.",
    ),
    Criterion(
        name="Sample size",
        threshold=f"At least {MIN_CLASS_ROWS} events and {MIN_CLASS_ROWS} non-events in each sample",
        reason="With fewer, the tests miss real faults and the intervals are rough.",
    ),
]
CALIBRATION = [
    Criterion(
        name="Calibration",
        threshold=f"Predicted and observed rates differ by at most {MAX_MISPLACED_SHARE:.0%} of the "
        "predicted rate, or by chance (Hosmer-Lemeshow overall, Jeffreys in each band, at "
        f"{SIGNIFICANCE:.0%})",
        reason="A large sample makes any gap significant and a small one makes gaps by chance, so a finding "
        "needs both size and significance.",
    ),
    Criterion(
        name="Calibration slope",
        threshold=f"Between {SLOPE_RANGE[0]:g} and {SLOPE_RANGE[1]:g}, or its 95% interval includes 1",
        reason="Outside this range the log odds are a quarter too wide or a fifth too narrow.",
    ),
]
STABILITY = [
    Criterion(
        name="Population stability",
        threshold=f"PSI at most {PSI_SHIFT:.2f} (above {PSI_LARGE_SHIFT:.2f} is severe), or within chance",
        reason="These are the customary limits for scorecards. Small samples pass them by chance alone, so "
        f"a finding also needs significance at {SIGNIFICANCE:.0%}.",
    ),
    Criterion(
        name="Change in AUC",
        threshold=f"A fall from the baseline of at most {MAX_AUC_FALL:g}, or within chance",
        reason=f"That is {200 * MAX_AUC_FALL:g} points of Gini, more than usually separates rival models.",
    ),
]


def validation_criteria(models: Mapping[str, ModelValidation]) -> list[Criterion]:
    """The criteria that apply to at least one of `models`."""
    criteria = list(DISCRIMINATION)
    if any(model.brier is not None for model in models.values()):
        criteria += CALIBRATION
    if any(model.stability for model in models.values()):
        criteria += STABILITY
    return criteria
