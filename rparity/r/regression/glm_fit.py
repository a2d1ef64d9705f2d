"""A fitted generalised linear model."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rparity.r.arguments import Doubles, one_of
from rparity.r.regression import messages
from rparity.r.regression.aliasing import triangle
from rparity.r.regression.limits import chosen_columns, limits_table, profile_labels
from rparity.r.regression.linear_fit import LinearFit
from rparity.r.regression.prediction import new_rows
from rparity.r.regression.profile import Profiler
from rparity.r.regression.summary import GlmSummary, coefficient_table


class GlmFit(LinearFit):
    """The result of `glm`. Vectors have a value for each row that was used; an aliased coefficient is NaN."""

    @property
    def linear_predictors(self) -> Doubles:
        """The fitted values on the scale of the link."""
        return self.component("linear.predictors").copy()

    @property
    def converged(self) -> bool:
        """Whether the deviance settled within `maxit` iterations."""
        return bool(self.component("converged"))

    @property
    def iter(self) -> int:
        """The number of iterations."""
        return int(self.component("iter"))

    @property
    def null_deviance(self) -> float:
        """The deviance with only the intercept, if there is one, and the offset."""
        return float(self.component("null.deviance"))

    @property
    def df_null(self) -> int:
        """The degrees of freedom of `null_deviance`."""
        return self.nobs - self.design.intercept

    @cached_property
    def log_lik(self) -> float:
        """`logLik(fit)`; NaN for a quasi family."""
        if self.training is None:
            return self.parameter_count - float(self.component("aic")) / 2
        with np.errstate(all="ignore"):
            return self.family.log_likelihood(self.problem.response, self.solution.mu, self.deviance)

    @property
    def bic(self) -> float:
        """`BIC(fit)`. As in R, rows of weight 0 count here."""
        return -2 * self.log_lik + float(np.log(self.row_count)) * self.parameter_count

    @cached_property
    def dispersion(self) -> float:
        """1 for the binomial and Poisson families; else Pearson's chi-square over its degrees of freedom."""
        if not self.family.estimates_dispersion:
            return 1.0
        squares = self.component("weights") * self.residuals("working") ** 2
        return float(squares.sum() / self.df_residual) if self.df_residual > 0 else np.nan

    @property
    def dispersion_warnings(self) -> list[str]:
        is_estimated = self.family.estimates_dispersion and self.df_residual > 0
        return [messages.ZERO_WEIGHTS] if is_estimated and self.nobs < self.row_count else []

    @property
    def root(self) -> Doubles:
        if self.training is None:
            return super().root
        return triangle(self.problem.x[:, self.kept], self.solution.working_weights)

    def step_aic(self, k: float) -> float:
        return self.aic + (k - 2) * self.equivalent_df

    @np.errstate(all="ignore")
    def residuals(self, type: str = "deviance") -> Doubles:
        """`residuals(fit, type)`, for each row used. `type` is "deviance", "pearson", "working" or "response"."""
        one_of(type, ("deviance", "pearson", "working", "response"), "type")
        y, mu = self.y, self.fitted_values
        if type == "working":
            return (y - mu) / self.family.link.slope(self.linear_predictors)
        if type == "pearson":
            return (y - mu) * np.sqrt(self.component("prior.weights") / self.family.variance(mu))
        if type == "deviance":
            squares = self.component("prior.weights") * self.family.unit_deviances(y, mu) * (self.df_residual > 0)
            return np.copysign(np.sqrt(np.maximum(squares, 0)), y - mu)
        return y - mu

    def summary(self) -> GlmSummary:
        """`summary(fit)`. Where the dispersion is estimated the tests are t tests, and elsewhere z tests."""
        messages.give(self.dispersion_warnings)
        freedom = self.df_residual if self.family.estimates_dispersion else None
        return GlmSummary(
            formula=self.formula,
            family=self.family.name,
            link=self.family.link.name,
            coefficients=coefficient_table(self.coefficients[self.kept], self.std_errors[self.kept], freedom),
            aliased=self.aliased,
            dispersion=self.dispersion,
            null_deviance=self.null_deviance,
            df_null=self.df_null,
            deviance=self.deviance,
            df_residual=self.df_residual,
            aic=self.aic,
            iter=self.iter,
            omitted=len(self.dropped_rows),
        )

    def predict(self, newdata: Any = None, type: str = "link", *, offset: Any = None, warn: bool = True) -> Doubles:
        """`predict(fit, newdata, type)`: one number for each row. Equal rows get equal bits.

        Args:
            newdata: A data frame or a dict of columns; by default the rows used in the fit. A row with an NA gives
                NaN, and an unseen level an InputError.
            type: "link" or "response".
            offset: For the new rows, where `glm` had its own as a vector: a vector or the name of a column.
            warn: Whether to raise R's warnings.
        """
        one_of(type, ("link", "response"), "type")
        if newdata is None:
            return self.fitted_values if type == "response" else self.linear_predictors
        with np.errstate(all="ignore"):
            rows = new_rows(self, newdata, offset)
            predicted = self.family.link.inverse(rows.eta) if type == "response" else rows.eta
        if warn:
            messages.give(rows.warnings)
        return predicted

    def confint(self, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
        """The same as `r.confint(fit, parm, level)`."""
        columns = chosen_columns(parm, level, self.design.names)
        profiler = Profiler(self, level)
        limits = [profiler.limits(column) for column in columns]
        messages.give([*self.dispersion_warnings, *self.problem.response.warnings, *profiler.warnings])
        return limits_table(limits, [self.design.names[column] for column in columns], profile_labels(level))

    def __repr__(self) -> str:
        rows = f", {self.nobs:,} rows" if "df.residual" in self.components else ""
        return f"<glm {self.formula}, {self.family.name}({self.family.link.name}){rows}>"
