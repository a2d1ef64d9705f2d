"""Findings on the shape of the calibration curve."""

import math
from collections.abc import Iterator

from scipy import stats

from rparity.results.policy import Limits
from rparity.results.validation import Calibration, ModelValidation
from rparity.validation.findings.rule import Reading, Rule, each_score, interval_text, samples_of
from rparity.validation.inference import normal_interval

LIGHT = "Calibration curve"


def _calibrations(model: ModelValidation) -> Iterator[tuple[str, Calibration]]:
    return ((place, sample.calibration) for place, sample in samples_of(model) if sample.calibration)


def _slopes(model: ModelValidation) -> Iterator[Reading]:
    for place, calibration in _calibrations(model):
        if calibration.slope is None or calibration.slope_ci is None:
            continue
        slope, ends = calibration.slope, calibration.slope_ci
        error = (ends[1] - slope) / normal_interval(0, 1)[1]
        factor = max(slope, 1 / slope) if slope > 0 else math.inf
        p = 2 * stats.norm.sf(abs(slope - 1) / error) if error else None
        yield Reading(place, factor, f"slope {slope:.2f}", interval_text(ends, 2), p)


def _mean_gaps(model: ModelValidation) -> Iterator[Reading]:
    for place, calibration in _calibrations(model):
        if (test := calibration.hosmer_lemeshow) is None:
            continue
        bands, room = calibration.bands, min(calibration.predicted, 1 - calibration.predicted)
        sizes = [band.weight or band.rows for band in bands]
        gap = sum(size * abs(band.observed - band.pd) for size, band in zip(sizes, bands, strict=True)) / sum(sizes)
        yield Reading(place, gap / room if room else math.inf, f"a mean gap of {100 * gap:.2f} points", p=test.p_value)


def _certain_and_wrong(model: ModelValidation) -> Iterator[Reading]:
    for place, calibration in _calibrations(model):
        wrong = calibration.certain_and_wrong
        yield Reading(place, wrong, f"wrong on {wrong:,} of {calibration.certain_rows:,} rows at 0 or 1")


RULES = [
    Rule(
        id="calibration-slope",
        light=LIGHT,
        name="Calibration slope",
        measure="The slope or its inverse, whichever is larger",
        limits=Limits(amber=1.25),
        test="Wald’s test that the slope is 1",
        reason="Outside 0.8 to 1.25 the log odds are a quarter too wide or a fifth too narrow.",
        title="The calibration slope is not 1",
        meaning="Below 1 the probabilities are too extreme; above 1 they are too timid.",
        remedy="Rescale the log odds by the slope and intercept, estimated on rows that the model was not fitted to.",
        readings=each_score(_slopes),
    ),
    Rule(
        id="miscalibrated",
        light=LIGHT,
        name="Fit of the deciles",
        measure="The mean gap either way between the deciles’ rates and their PD, as a share of the mean PD",
        in_percent=True,
        limits=Limits(watch=0.1),
        test="the Hosmer-Lemeshow test",
        reason="It cannot tell a prudent gap from a dangerous one, so the tests of each direction set the colour.",
        title="Predicted and observed rates differ",
        meaning="The gap is averaged over the deciles. It does not affect the ranking.",
        remedy="Recalibrate before the scores are used as probabilities, or use them only to rank.",
        readings=each_score(_mean_gaps),
    ),
    Rule(
        id="certain-and-wrong",
        light=LIGHT,
        name="Certainty",
        measure="The rows with a PD of exactly 0 or 1 and the other outcome",
        limits=Limits(watch=0),
        reason="One such row refutes the figure.",
        title="A probability of exactly 0 or 1 was wrong",
        meaning="The model called impossible what then happened.",
        remedy="Keep probabilities away from 0 and 1 with a floor and a cap, and do not round them.",
        readings=each_score(_certain_and_wrong),
    ),
]
