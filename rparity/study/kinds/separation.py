"""Separation in a logistic regression: rows that it fits with certainty, and terms that have no finite estimate."""

import numpy as np

from rparity.r.arguments import Doubles
from rparity.r.regression.fitting import Solution, unscaled_covariance
from rparity.r.regression.messages import PROBABILITIES_0_OR_1

# R is silent when only a few rows are separated. A sound fit takes 4 to 7 iterations; a coefficient that runs
# off gains about 1 in each, until its rows' probabilities are too near 0 or 1 to move the deviance.
RUNAWAY_ITERATIONS = 10
RUNAWAY_PROBABILITY = 1e-4
# One standard error of such a term moves a row's linear predictor by more than this: across every probability.
RUNAWAY_REACH = 30


def is_separated(solution: Solution) -> bool:
    nearest = min(solution.mu.min(), 1 - solution.mu.max())
    runs_off = solution.iterations >= RUNAWAY_ITERATIONS and nearest < RUNAWAY_PROBABILITY
    return runs_off or PROBABILITIES_0_OR_1 in solution.warnings


def runaway_columns(x: Doubles, solution: Solution) -> list[int]:
    if not is_separated(solution):
        return []
    reaches = np.sqrt(unscaled_covariance(x, solution).diagonal()) * np.abs(x[:, solution.kept]).max(axis=0)
    return np.flatnonzero(solution.kept)[reaches > RUNAWAY_REACH].tolist()
