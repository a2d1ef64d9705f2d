"""The calibration slope: the outcome's logistic regression on the log odds of the PD."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from rparity import r
from rparity.results.rates import Interval
from rparity.validation.inference import normal_interval
from rparity.validation.sample import Rows


class Line(NamedTuple):
    """The regression, or the reason that there is none."""

    slope: float | None = None
    slope_ci: Interval | None = None
    intercept: float | None = None
    obstacle: str | None = None


def calibration_line(rows: Rows) -> Line:
    """The scores of `rows` are log odds."""
    if not rows.has_both_outcomes:
        return Line(obstacle="the rows with a probability between 0 and 1 do not hold both outcomes")
    events, non_events = rows.scores[rows.outcomes], rows.scores[~rows.outcomes]
    if rows.scores.min() == rows.scores.max():
        return Line(obstacle="the probabilities between 0 and 1 are all equal")
    if events.min() >= non_events.max() or events.max() <= non_events.min():
        return Line(obstacle="the scores separate the outcomes, so it would be infinite")
    return _fit(rows)


def _fit(rows: Rows) -> Line:
    frame = pd.DataFrame({"outcome": rows.outcomes.astype(float), "log_odds": rows.scores})
    # Large weights would start R's iterations at probabilities next to 0 and 1, from where they may diverge.
    weights = None if rows.weights is None else rows.weights / rows.weights.mean()
    fit = r.glm("outcome ~ log_odds", frame, family="binomial", weights=weights, warn=False)
    intercept, slope = fit.coefficients
    if not fit.converged or math.isnan(slope):
        return Line(obstacle="its regression did not converge")
    error = fit.std_errors["log_odds"] if weights is None else _sandwich_error(rows, intercept, slope)
    return Line(slope, normal_interval(slope, error), intercept)


def _sandwich_error(rows: Rows, intercept: float, slope: float) -> float:
    """The slope's linearised standard error: Binder (1983), as in the survey package's `svyglm`."""
    fitted = expit(intercept + slope * rows.scores)
    information = rows.mass * fitted * (1 - fitted)
    centred = rows.scores - np.average(rows.scores, weights=information)
    influences = rows.mass * (rows.outcomes - fitted) * centred / (information * centred**2).sum()
    return math.sqrt((influences**2).sum() * rows.size / (rows.size - 1))
