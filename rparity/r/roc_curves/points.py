"""The points of a ROC curve and the area under them.

All here take sorted scores that rise with the chance of a case: direction ">" negates them first.
"""

import warnings
from typing import NamedTuple

import numpy as np

from rparity.errors import InputError, RWarning
from rparity.r.arguments import Doubles
from rparity.r.long_arithmetic import long_sum


class Points(NamedTuple):
    """A curve, from everything called a case to nothing called a case."""

    specificities: Doubles
    sensitivities: Doubles


def distinct_scores(controls: Doubles, cases: Doubles) -> Doubles:
    """Each score once, rising."""
    scores = np.sort(np.concatenate([controls, cases]))
    return scores[np.concatenate([[True], scores[1:] != scores[:-1]])]


def points_at(cuts: Doubles, controls: Doubles, cases: Doubles) -> Points:
    """The point for each cut, where a score at or above the cut is called a case."""
    return Points(controls.searchsorted(cuts) / controls.size, (cases.size - cases.searchsorted(cuts)) / cases.size)


def all_points(controls: Doubles, cases: Doubles) -> Points:
    """The point for every cut that changes a call."""
    return points_at(np.concatenate([distinct_scores(controls, cases), [np.inf]]), controls, cases)


def midpoints(scores: Doubles) -> Doubles:
    """pROC's thresholds: -Inf, the middle between each two distinct scores, Inf."""
    lower, upper = scores[:-1], scores[1:]
    with np.errstate(over="ignore"):
        middles = (lower + upper) / 2
    middles = np.where(np.isinf(middles), lower / 2 + upper / 2, middles)
    # Between neighbouring doubles the middle may round onto the lower, which would then be called a case.
    return np.concatenate([[-np.inf], np.where(middles == lower, upper, middles), [np.inf]])


def area(x: Doubles, y: Doubles) -> float:
    """The sum of the trapezoids, added in R's order."""
    return long_sum((y[1:] + y[:-1]) / 2 * (x[1:] - x[:-1]))


def partial_area(x: Doubles, y: Doubles, low: float, high: float) -> float:
    """The area from `low` to `high` of a rising `x`."""
    if not 0 <= low <= high <= 1:
        raise InputError(f"The bounds of a partial AUC must lie from 0 to 1, not at {low!r} and {high!r}.")
    first, end = int(x.searchsorted(low, "left")), int(x.searchsorted(high, "right"))
    at_low = y[first] if x[first] == low else _height(x, y, low, first - 1, first)
    at_high = y[end - 1] if x[end - 1] == high else _height(x, y, high, end, end - 1)
    if first == end:
        return float((at_low + at_high) / 2 * (high - low))
    upper_piece = (y[end - 1] + at_high) / 2 * (high - x[end - 1])
    lower_piece = (y[first] + at_low) / 2 * (x[first] - low)
    return float(area(x[first:end], y[first:end]) + upper_piece + lower_piece)


def _height(x: Doubles, y: Doubles, bound: float, outside: int, inside: int) -> float:
    return y[outside] + (bound - x[outside]) / (x[inside] - x[outside]) * (y[inside] - y[outside])


def standardised(partial: float, low: float, high: float) -> float:
    """McClish's (1989) correction: 0.5 for the diagonal and 1 for a perfect curve, whatever the bounds."""
    most = high - low
    least = (1 - low + (1 - high)) * most / 2
    if partial < least:
        warnings.warn("Partial AUC correction not defined for ROC curves below the diagonal.", RWarning, stacklevel=3)
        return np.nan
    return (1 + (partial - least) / (most - least)) / 2 if most > least else np.nan
