"""Runs the iteratively reweighted least squares of statsmodels with R's start, links and stopping rule."""

import warnings
from dataclasses import dataclass

import numpy as np
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.tools.sm_exceptions import ModelWarning

from rparity.r.arguments import Doubles
from rparity.r.regression.families import Family
from rparity.r.regression.response import Response

# R stops when |change in deviance| < epsilon * (|deviance| + DEVIANCE_FLOOR).
DEVIANCE_FLOOR = 0.1


class LeftDomainError(ArithmeticError):
    """A step went where the link or the family is not defined."""


@dataclass(frozen=True)
class Run:
    coefficients: Doubles
    working_weights: Doubles  # those of the last step, which R's standard errors use
    steps: int
    converged: bool


def run_steps(
    x: Doubles, response: Response, offset: Doubles, family: Family, eta: Doubles, epsilon: float, most: int
) -> Run:
    """Take up to `most` steps from the linear predictor `eta`. The columns of `x` must be independent."""
    # Scaling by powers of two changes no digit, and keeps the squares of large columns in range.
    scales = np.ldexp(1.0, -np.frexp(np.abs(x).max(axis=0))[1])

    def fit(solver: str) -> Run:
        steered = _RFamily(family, response, eta)
        model = _FullRankGlm(response.y, x * scales, steered, offset, var_weights=response.weights, hasconst=False)
        result = model.fit(maxiter=most, scale=1.0, atol=DEVIANCE_FLOOR * epsilon, rtol=epsilon, wls_method=solver)
        return Run(result.params * scales, model.weights, result.fit_history["iteration"], result.converged)

    with warnings.catch_warnings(action="ignore", category=ModelWarning):
        try:
            return fit("qr")
        except np.linalg.LinAlgError:
            # After a QR fit statsmodels inverts R'R, which can round to a singular matrix.
            return fit("lstsq")


class _FullRankGlm(GLM):
    def initialize(self) -> None:
        """Count the degrees of freedom without the SVD that finds the rank."""
        self.wnobs, columns = self.exog.shape
        self.df_model, self.df_resid = columns - 1, self.wnobs - columns


class _RLink(families.links.Link):
    """statsmodels asks for the slope at a mean. Near 0 or 1 a mean has lost digits, so R takes it at eta."""

    def __init__(self, family: Family, eta: Doubles) -> None:
        self._link = family.link
        self.inverse(eta)

    def __call__(self, mu: Doubles) -> Doubles:
        return self.eta

    def inverse(self, eta: Doubles) -> Doubles:
        self.eta, self.mu, self.slope = eta, self._link.inverse(eta), self._link.slope(eta)
        return self.mu

    def deriv(self, mu: Doubles) -> Doubles:
        return 1 / self.slope


class _RFamily(families.Family):
    """One of R's families as statsmodels takes it. It follows one fit, and answers for its latest mean."""

    safe_links = (_RLink,)

    def __init__(self, family: Family, response: Response, eta: Doubles) -> None:
        super().__init__(_RLink(family, eta), family.variance, check_link=False)
        self._family, self._response = family, response
        self._deviances: list[float] = []

    def starting_mu(self, y: Doubles) -> Doubles:
        return self.link.mu

    def weights(self, mu: Doubles) -> Doubles:
        diverged = len(self._deviances) > 1 and not np.isfinite(self._deviances[-1])
        weights = self.link.slope**2 / self.variance(mu)
        if diverged or not (self._family.allows(self.link.eta, mu) and np.isfinite(weights).all()):
            raise LeftDomainError
        return weights

    def deviance(self, endog: Doubles, mu: Doubles, *weights_and_scale: object) -> float:
        self._deviances.append(self._family.deviance(self._response, mu))
        return self._deviances[-1]
