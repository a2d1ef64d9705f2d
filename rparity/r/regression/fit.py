"""A fitted generalised linear model. What a study does not need is computed on first use."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rparity.errors import InputError
from rparity.r.arguments import Doubles, one_of
from rparity.r.formula.design import Design
from rparity.r.formula.frame import ModelFrame
from rparity.r.regression import messages
from rparity.r.regression.call import GlmCall
from rparity.r.regression.families import Family
from rparity.r.regression.fitting import Problem, Solution, unscaled_covariance
from rparity.r.regression.prediction import predict_link
from rparity.r.regression.summary import GlmSummary, dispersion_warnings, summarise


@dataclass(frozen=True, eq=False, repr=False)
class GlmFit:
    """The result of `glm`. Vectors have a value for each row that was used; an aliased coefficient is NaN."""

    call: GlmCall
    frame: ModelFrame
    design: Design
    problem: Problem
    solution: Solution
    null_deviance: float
    warnings: tuple[str, ...]
    anova: pd.DataFrame | None = None  # the path that `step` took to this model

    @property
    def formula(self) -> str:
        return self.frame.terms.formula.r_code()

    @property
    def term_labels(self) -> tuple[str, ...]:
        return self.frame.terms.labels

    @property
    def family(self) -> Family:
        return self.call.family

    @cached_property
    def coefficients(self) -> pd.Series:
        return pd.Series(self.solution.estimates, self.design.names)

    @cached_property
    def std_errors(self) -> pd.Series:
        return pd.Series(np.sqrt(self.vcov().to_numpy().diagonal()), self.design.names)

    @property
    def aliased(self) -> tuple[str, ...]:
        return tuple(name for name, kept in zip(self.design.names, self.solution.kept, strict=True) if not kept)

    @property
    def levels(self) -> dict[str, tuple[str, ...]]:
        """R's `xlevels`. The first level of each factor is its reference."""
        labelled = list(zip(self.frame.terms.variable_labels, self.frame.variables, strict=True))
        return {label: vector.levels for label, vector in labelled[1:] if vector.has_levels}

    @property
    def response_levels(self) -> tuple[str, ...]:
        return self.frame.variables[0].levels

    @property
    def dropped_rows(self) -> np.ndarray:
        """The positions, from 0, of the rows that were omitted for an NA."""
        return np.flatnonzero(~self.frame.complete)

    @property
    def y(self) -> Doubles:
        return self.problem.response.y.copy()

    @property
    def fitted_values(self) -> Doubles:
        return self.solution.mu.copy()

    @property
    def linear_predictors(self) -> Doubles:
        return self.solution.eta.copy()

    @property
    def converged(self) -> bool:
        return bool(self.solution.converged)

    @property
    def iter(self) -> int:
        return self.solution.iterations

    @property
    def rank(self) -> int:
        return self.solution.rank

    @property
    def nobs(self) -> int:
        """The rows used, less those of weight 0."""
        return int(np.count_nonzero(self.problem.response.weights))

    @property
    def df_residual(self) -> int:
        return self.nobs - self.rank

    @property
    def df_null(self) -> int:
        return self.nobs - self.design.intercept

    @property
    def deviance(self) -> float:
        return self.solution.deviance

    @cached_property
    def log_lik(self) -> float:
        with np.errstate(all="ignore"):
            return self.family.log_likelihood(self.problem.response, self.solution.mu, self.deviance)

    @property
    def aic(self) -> float:
        return -2 * self.log_lik + 2 * (self.rank + self.family.dispersion_parameters)

    @property
    def bic(self) -> float:
        parameters = self.rank + self.family.dispersion_parameters
        return -2 * self.log_lik + float(np.log(self.frame.row_count)) * parameters

    @cached_property
    def dispersion(self) -> float:
        if not self.family.estimates_dispersion:
            return 1.0
        squares = self.solution.working_weights * self.residuals("working") ** 2
        return float(squares.sum() / self.df_residual) if self.df_residual > 0 else np.nan

    def vcov(self) -> pd.DataFrame:
        kept, names = self.solution.kept, list(self.design.names)
        covariance = np.full((len(names), len(names)), np.nan)
        covariance[np.ix_(kept, kept)] = self.dispersion * unscaled_covariance(self.problem.x, self.solution)
        return pd.DataFrame(covariance, names, names)

    def residuals(self, type: str = "deviance") -> Doubles:
        one_of(type, ("deviance", "pearson", "working", "response"), "type")
        response, mu = self.problem.response, self.solution.mu
        raw = response.y - mu
        with np.errstate(all="ignore"):
            if type == "working":
                return raw / self.family.link.slope(self.solution.eta)
            if type == "pearson":
                return raw * np.sqrt(response.weights / self.family.variance(mu))
            if type == "deviance":
                squares = response.weights * self.family.unit_deviances(response.y, mu) * (self.df_residual > 0)
                return np.copysign(np.sqrt(np.maximum(squares, 0)), raw)
        return raw

    def summary(self) -> GlmSummary:
        messages.give(dispersion_warnings(self))
        return summarise(self)

    def predict(self, newdata: Any = None, type: str = "link", *, offset: Any = None, warn: bool = True) -> Doubles:
        """`predict(fit, newdata, type)`: NaN for a row with an NA, and an InputError for an unseen level.

        `offset` is for the new rows, where `glm` had its own as a vector.
        """
        one_of(type, ("link", "response"), "type")
        if newdata is None:
            return self.fitted_values if type == "response" else self.linear_predictors
        with np.errstate(all="ignore"):
            eta, notes = predict_link(self, newdata, offset)
            predicted = self.family.link.inverse(eta) if type == "response" else eta
        if warn:
            messages.give(notes)
        return predicted

    def confint(self, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
        """The same as `r.confint(fit)`."""
        from rparity.r.regression.profile import confint

        return confint(self, parm, level)

    def __repr__(self) -> str:
        return f"<glm {self.formula}, {self.family.name}({self.family.link.name}), {self.nobs:,} rows>"


def require_fit(fit: object, caller: str) -> None:
    if not isinstance(fit, GlmFit):
        raise InputError(f"{caller} takes a model from r.glm, not {type(fit).__name__}.")
