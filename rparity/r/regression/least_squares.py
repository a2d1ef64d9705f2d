"""R's `lm.fit` and `lm.wfit`."""

from dataclasses import dataclass, field

import numpy as np

from rparity.r.arguments import Doubles
from rparity.r.householder import Qr
from rparity.r.long_arithmetic import long_sum
from rparity.r.regression.fitting import Problem, Solution, linear_predictor


@dataclass(frozen=True)
class LeastSquares(Solution):
    residuals: Doubles = field(kw_only=True)
    effects: Doubles = field(kw_only=True)
    root: Doubles = field(kw_only=True)


@np.errstate(all="ignore")
def least_squares(problem: Problem) -> LeastSquares:
    """Rows of weight 0 take no part, and get their fitted values from the coefficients."""
    weights, y = problem.response.weights, problem.response.y - problem.offset
    used = slice(None) if weights.all() else weights != 0
    root_weights = np.sqrt(weights[used])
    qr = Qr.of(problem.x[used] * root_weights[:, None])
    effects = qr.rotate(y[used] * root_weights)
    coefficients = np.zeros(len(qr.kept))
    coefficients[qr.kept] = qr.coefficients(effects)
    residuals = y.copy()
    if qr.kept.any():
        residuals[used] = qr.rotate_back(np.where(np.arange(len(effects)) < len(qr.root), 0, effects)) / root_weights
    fitted = y - residuals
    if (unused := weights == 0).any():
        fitted[unused] = linear_predictor(problem.x[unused], coefficients)
        residuals[unused] = y[unused] - fitted[unused]
    fitted += problem.offset
    deviance = long_sum((np.sqrt(weights) * residuals) ** 2)
    return LeastSquares(
        coefficients, qr.kept, fitted, fitted, deviance, weights, 1, True,
        residuals=residuals, effects=effects, root=qr.root,
    )  # fmt: skip
