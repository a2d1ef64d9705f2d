"""Wainer's equal-weights theorem: the variance left unexplained by using one weight for all predictors."""

import numpy as np
from numpy.typing import NDArray

from rparity.results.robustness import EqualWeightsPoint

PREDICTORS = range(2, 11)
CORRELATIONS = (0.0, 0.5)
LOWEST_WEIGHT, HIGHEST_WEIGHT = 0.25, 0.75
MIDDLE_WEIGHT = (LOWEST_WEIGHT + HIGHEST_WEIGHT) / 2
WEIGHT_VARIANCE = (HIGHEST_WEIGHT - LOWEST_WEIGHT) ** 2 / 12
CLAIMED_LOSS_PER_PREDICTOR = 1 / 96
# Enough for a standard error under 0.4% of each simulated loss.
DRAWS = 100_000


def equal_weights_losses(seed: int) -> list[EqualWeightsPoint]:
    generator = np.random.default_rng(abs(seed))
    return [
        _point(generator.uniform(LOWEST_WEIGHT, HIGHEST_WEIGHT, (DRAWS, predictors)), correlation)
        for correlation in CORRELATIONS
        for predictors in PREDICTORS
    ]


def variance_lost(errors: NDArray[np.float64], correlation: float) -> NDArray[np.float64]:
    """e'Re for each row e of errors in the weights, where every pair of predictors has one correlation."""
    return (1 - correlation) * (errors**2).sum(axis=1) + correlation * errors.sum(axis=1) ** 2


def _point(weights: NDArray[np.float64], correlation: float) -> EqualWeightsPoint:
    predictors = weights.shape[1]
    # With equal correlations, least squares makes the common weight the mean of the true ones.
    best_common = weights.mean(axis=1, keepdims=True)
    return EqualWeightsPoint(
        predictors=predictors,
        correlation=correlation,
        bound=predictors * CLAIMED_LOSS_PER_PREDICTOR,
        half_simulated=variance_lost(weights - MIDDLE_WEIGHT, correlation).mean(),
        half_exact=predictors * WEIGHT_VARIANCE,
        common_simulated=variance_lost(weights - best_common, correlation).mean(),
        common_exact=(predictors - 1) * (1 - correlation) * WEIGHT_VARIANCE,
    )
