"""Findings on whether probabilities come true."""

from collections.abc import Iterator

from rparity.results.validation import Calibration, ModelValidation
from rparity.validation.criteria import MAX_MISPLACED_SHARE, SLOPE_RANGE
from rparity.validation.findings.rule import Rule, p_text
from rparity.validation.inference import SIGNIFICANCE


def _calibrations(model: ModelValidation) -> Iterator[tuple[str, Calibration]]:
    return ((sample.name, sample.calibration) for sample in model.samples if sample.calibration)


def _is_material(gap: float, predicted: float) -> bool:
    """Measured against the rarer outcome, since one point is a large error at 1% and a small one at 40%."""
    return gap > MAX_MISPLACED_SHARE * min(predicted, 1 - predicted)


def _miscalibrated(model: ModelValidation) -> Iterator[str]:
    for name, calibration in _calibrations(model):
        test, bands = calibration.hosmer_lemeshow, calibration.bands
        misplaced = sum(band.rows * abs(band.observed - band.predicted) for band in bands)
        gap = misplaced / sum(band.rows for band in bands)
        if test and test.p_value < SIGNIFICANCE and _is_material(gap, calibration.predicted):
            yield f"a mean gap of {100 * gap:.2f} points in {name} (Hosmer-Lemeshow {p_text(test.p_value)})"


def _understated(model: ModelValidation) -> Iterator[str]:
    # Bonferroni's correction: otherwise one band in twenty fails by chance.
    tests = sum(len(calibration.bands) for _, calibration in _calibrations(model))
    for name, calibration in _calibrations(model):
        numbers = [
            str(number)
            for number, band in enumerate(calibration.bands, start=1)
            if band.jeffreys_p < SIGNIFICANCE / tests and _is_material(band.observed - band.predicted, band.predicted)
        ]
        if numbers:
            yield f"{'bands' if numbers[1:] else 'band'} {', '.join(numbers)} in {name}"


def _wrong_slope(model: ModelValidation) -> Iterator[str]:
    for name, calibration in _calibrations(model):
        if calibration.slope is None or calibration.slope_ci is None:
            continue
        slope, (lower, upper) = calibration.slope, calibration.slope_ci
        if not SLOPE_RANGE[0] <= slope <= SLOPE_RANGE[1] and not lower <= 1 <= upper:
            yield f"slope {slope:.2f} (95% interval {lower:.2f} to {upper:.2f}) in {name}"


def _certain_and_wrong(model: ModelValidation) -> Iterator[str]:
    for name, calibration in _calibrations(model):
        if wrong := calibration.certain_and_wrong:
            yield f"wrong on {wrong:,} of {calibration.certain_rows:,} such rows in {name}"


RULES = [
    Rule(
        "miscalibrated",
        "medium",
        "Predicted and observed rates differ",
        "The gap is averaged over the bands of probability. It does not affect the ranking.",
        "Recalibrate before the scores are used as probabilities, or use them only to rank.",
        _miscalibrated,
    ),
    Rule(
        "rate-understated",
        "medium",
        "The event is more common than predicted",
        "These bands, counted from the lowest probability, fail the Jeffreys test.",
        "Recalibrate, or raise the probability given to these bands.",
        _understated,
    ),
    Rule(
        "calibration-slope",
        "medium",
        "The calibration slope is not 1",
        "Below 1 the probabilities are too extreme; above 1 they are too timid.",
        "Rescale the log odds by the slope and intercept, estimated on rows that the model was not fitted to.",
        _wrong_slope,
    ),
    Rule(
        "certain-and-wrong",
        "low",
        "A probability of exactly 0 or 1 was wrong",
        "The model called impossible what then happened.",
        "Keep probabilities away from 0 and 1 with a floor and a cap, and do not round them.",
        _certain_and_wrong,
    ),
]
