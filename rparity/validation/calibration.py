"""Whether probabilities come true as often as they say."""

import gc
import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import logit

from rparity import r
from rparity.results.validation import Calibration, Interval
from rparity.validation.bands import calibration_bands, hosmer_lemeshow
from rparity.validation.inference import normal_interval

# The usual rule for a chi-square approximation.
MIN_EXPECTED_COUNT = 5
# statsmodels leaves about 400 bytes a row in reference cycles, which add up over several scores.
ROWS_WORTH_COLLECTING = 100_000


class Line(NamedTuple):
    """The outcome's logistic regression on the log odds, or the reason that there is none."""

    slope: float | None = None
    slope_ci: Interval | None = None
    intercept: float | None = None
    obstacle: str | None = None


def calibration(outcomes: NDArray[np.bool_], probabilities: NDArray[np.float64]) -> Calibration:
    certain = (probabilities == 0) | (probabilities == 1)
    line = _fit_line(outcomes[~certain], logit(probabilities[~certain]))
    if outcomes.size > ROWS_WORTH_COLLECTING:
        gc.collect()
    bands = calibration_bands(outcomes, probabilities)
    thin = sum(band.rows * min(band.predicted, 1 - band.predicted) < MIN_EXPECTED_COUNT for band in bands)
    notes = []
    if line.obstacle:
        notes.append(f"There is no slope: {line.obstacle}.")
    elif certain.any():
        notes.append(f"Rows at a probability of exactly 0 or 1 ({certain.sum():,}) are left out of the slope.")
    if thin:
        notes.append(
            f"In {thin} of {len(bands)} bands fewer than {MIN_EXPECTED_COUNT} events or non-events are "
            "expected, so the Hosmer-Lemeshow p-value is rough."
        )
    rate = outcomes.mean()
    return Calibration(
        brier=np.mean((probabilities - outcomes) ** 2),
        brier_of_event_rate=rate * (1 - rate),
        predicted=probabilities.mean(),
        observed=rate,
        slope=line.slope,
        slope_ci=line.slope_ci,
        intercept=line.intercept,
        certain_rows=certain.sum(),
        certain_and_wrong=(probabilities[certain] != outcomes[certain]).sum(),
        hosmer_lemeshow=hosmer_lemeshow(bands),
        bands=bands,
        notes=notes,
    )


def _fit_line(outcomes: NDArray[np.bool_], log_odds: NDArray[np.float64]) -> Line:
    events, non_events = log_odds[outcomes], log_odds[~outcomes]
    if not events.size or not non_events.size:
        return Line(obstacle="the rows with a probability between 0 and 1 do not hold both outcomes")
    if log_odds.min() == log_odds.max():
        return Line(obstacle="the probabilities between 0 and 1 are all equal")
    if events.min() >= non_events.max() or events.max() <= non_events.min():
        return Line(obstacle="the scores separate the outcomes, so it would be infinite")
    rows = pd.DataFrame({"outcome": outcomes.astype(float), "log_odds": log_odds})
    fit = r.glm("outcome ~ log_odds", rows, family="binomial", warn=False)
    intercept, slope = fit.coefficients
    if not fit.converged or math.isnan(slope):
        return Line(obstacle="its regression did not converge")
    return Line(slope, normal_interval(slope, fit.std_errors["log_odds"]), intercept)
