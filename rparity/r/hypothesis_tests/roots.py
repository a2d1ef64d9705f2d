"""R's `uniroot`: Brent (1973), "Algorithms for minimization without derivatives", chapter 4.

It stops at four digits, so only the same steps give R's answer. scipy's `brentq` takes others.
"""

import math
import sys
from collections.abc import Callable
from typing import NamedTuple

# The default `tol` of ?uniroot; the odds ratios in fixtures/base/tests.R pin it.
TOLERANCE = sys.float_info.epsilon**0.25


class Point(NamedTuple):
    x: float
    y: float


def find_root(function: Callable[[float], float], lower: float, upper: float) -> float:
    """A zero of `function`, whose signs at the two ends must differ."""
    last = opposite = Point(lower, function(lower))
    best = Point(upper, function(upper))
    while True:
        previous_step = abs(best.x - last.x)
        if abs(opposite.y) < abs(best.y):
            last, best, opposite = best, opposite, best
        least_step = 2 * sys.float_info.epsilon * abs(best.x) + TOLERANCE / 2
        step = half = (opposite.x - best.x) / 2
        if abs(half) <= least_step or best.y == 0:
            return best.x
        if previous_step >= least_step and abs(last.y) > abs(best.y):
            guess = _interpolated_step(last, best, opposite)
            if guess * half >= 0 and abs(guess) < min(1.5 * abs(half) - least_step / 2, previous_step / 2):
                step = guess
        x = best.x + math.copysign(max(abs(step), least_step), half)
        last, best = best, Point(x, function(x))
        if (best.y > 0) == (opposite.y > 0):
            opposite = last


def _interpolated_step(last: Point, best: Point, opposite: Point) -> float:
    """From `best` to where the line through two points, or the inverse parabola through three, meets 0."""
    step = (last.x - best.x) * best.y / (best.y - last.y)
    if last.x == opposite.x:
        return step
    other = (opposite.x - best.x) * best.y / (best.y - opposite.y)
    return (step * opposite.y - other * last.y) / (opposite.y - last.y)
