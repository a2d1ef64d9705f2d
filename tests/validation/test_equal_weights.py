import numpy as np
import pytest

from rparity.validation.equal_weights import equal_weights_losses, variance_lost

# Over four standard errors of the simulation.
SIMULATION_ERROR = 0.02


def test_the_simulation_agrees_with_the_exact_losses():
    for point in equal_weights_losses(seed=-7):
        k, correlation = point.predictors, point.correlation
        exact = [k / 48, (k - 1) * (1 - correlation) / 48]
        assert [point.bound, point.half_exact, point.common_exact] == pytest.approx([k / 96, *exact])
        assert [point.half_simulated, point.common_simulated] == pytest.approx(exact, rel=SIMULATION_ERROR)


def test_the_formula_is_the_extra_squared_error_on_drawn_rows():
    generator = np.random.default_rng(1)
    predictors = generator.multivariate_normal(np.zeros(3), 0.5 + 0.5 * np.eye(3), 200_000)
    weights = np.array([0.7, 0.3, 0.25])
    outcome = predictors @ weights + generator.normal(0, 0.1, 200_000)
    extra = np.mean((outcome - 0.5 * predictors.sum(axis=1)) ** 2) - np.mean((outcome - predictors @ weights) ** 2)
    assert variance_lost(weights[None] - 0.5, 0.5)[0] == pytest.approx(extra, rel=SIMULATION_ERROR)
