"""A fitted linear model."""

import math
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from rparity.errors import NotPortedError
from rparity.r import statistics
from rparity.r.arguments import Doubles, choice, one_of
from rparity.r.regression import messages
from rparity.r.regression.limits import chosen_columns, limits_table, student_labels, tails_of
from rparity.r.regression.linear_fit import LinearFit
from rparity.r.regression.prediction import Prediction, fitted_rows, new_rows, with_uncertainty
from rparity.r.regression.summary import LmSummary, coefficient_table

# `summary` warns where the residual variance is under this share of the fitted values' mean square.
# fixtures/base/thresholds.R pins it.
PERFECT_FIT_SHARE = 1e-30


class LmFit(LinearFit):
    """The result of `lm`. Vectors have a value for each row that was used; an aliased coefficient is NaN."""

    @property
    def weights(self) -> Doubles:
        """The weight of each row used; 1 where none were given."""
        return np.array(self.components.get("weights", np.ones(self.row_count)))

    @property
    def dispersion(self) -> float:
        """The residual variance, `sigma` squared."""
        return self.deviance / self.df_residual if self.df_residual else math.nan

    @property
    def sigma(self) -> float:
        """`sigma(fit)`, the residual standard error."""
        return math.sqrt(self.dispersion)

    @property
    @np.errstate(all="ignore")
    def r_squared(self) -> float:
        """The share of the variance explained; without an intercept, of the sum of squares about 0."""
        return float(self._explained / (self._explained + self.deviance)) if self._slopes else 0.0

    @property
    def adj_r_squared(self) -> float:
        """`r_squared`, adjusted for the number of coefficients."""
        ratio = (self.nobs - self.design.intercept) / self.df_residual if self.df_residual else math.nan
        return 1 - (1 - self.r_squared) * ratio if self._slopes else 0.0

    @property
    def _slopes(self) -> int:
        return max(0, self.rank - self.design.intercept)

    @cached_property
    def _explained(self) -> np.float64:
        """As in R, an offset counts as explained."""
        fitted, weights = self.fitted_values, self.weights
        centre = statistics.sum(weights * fitted / statistics.sum(weights)) if self.design.intercept else 0.0
        return np.float64(statistics.sum(weights * (fitted - centre) ** 2))

    @cached_property
    @np.errstate(all="ignore")
    def log_lik(self) -> float:
        """`logLik(fit)`."""
        weights, rows = self.weights, self.nobs
        return float(np.log(weights[weights > 0]).sum() - rows * (np.log(2 * np.pi * self.deviance / rows) + 1)) / 2

    @property
    def bic(self) -> float:
        """`BIC(fit)`."""
        return -2 * self.log_lik + math.log(self.nobs) * self.parameter_count

    @np.errstate(all="ignore")
    def step_aic(self, k: float) -> float:
        return float(self.row_count * np.log(self.deviance / self.row_count) + k * self.equivalent_df)

    def residuals(self, type: str = "working") -> Doubles:
        """`residuals(fit, type)`, for each row used.

        "working" and "response" are the response less the fitted value; "deviance" and "pearson" are that times the
        root of the weight.
        """
        one_of(type, ("working", "response", "deviance", "pearson"), "type")
        return self.component("residuals") * (np.sqrt(self.weights) if type in ("deviance", "pearson") else 1.0)

    @property
    def dispersion_warnings(self) -> list[str]:
        fitted = self.fitted_values
        size = statistics.mean(fitted) ** 2 + statistics.var(fitted)
        return [messages.PERFECT_SUMMARY] if self.rank and self.dispersion < PERFECT_FIT_SHARE * size else []

    def summary(self) -> LmSummary:
        """`summary(fit)`."""
        messages.give(self.dispersion_warnings)
        with np.errstate(all="ignore"):
            f_test = [self._explained / self._slopes / self.dispersion, self._slopes, self.df_residual]
        return LmSummary(
            formula=self.formula,
            coefficients=coefficient_table(self.coefficients[self.kept], self.std_errors[self.kept], self.df_residual),
            aliased=self.aliased,
            sigma=self.sigma,
            df_residual=self.df_residual,
            r_squared=self.r_squared,
            adj_r_squared=self.adj_r_squared,
            fstatistic=pd.Series(f_test, ["value", "numdf", "dendf"], float) if self._slopes else None,
            omitted=len(self.dropped_rows),
        )

    def predict(
        self,
        newdata: Any = None,
        type: str = "response",
        *,
        interval: str = "none",
        level: float = 0.95,
        se_fit: bool = False,
        weights: Any = None,
        offset: Any = None,
        warn: bool = True,
    ) -> Any:
        """`predict(fit, newdata, se.fit = , interval = , level = , weights = )`. Equal rows get equal bits.

        Args:
            newdata: A data frame or a dict of columns; by default the rows used in the fit. A row with an NA gives
                NaN, and an unseen level an InputError.
            type: "response". R's "terms" is not ported.
            interval: "none", "confidence" for the mean, or "prediction" for a new observation.
            level: The interval's coverage.
            se_fit: Whether to give the standard errors as well.
            weights: For a prediction interval, the weight of each new row: a number, a vector or a column's name.
            offset: For the new rows, where `lm` had its own as a vector: a vector or the name of a column.
            warn: Whether to raise R's warnings.

        Returns:
            An array with a number for each row; with an `interval`, a data frame of "fit", "lwr" and "upr"; with
            `se_fit`, a `Prediction` that holds either as `fit`.
        """
        if type == "terms":
            raise NotPortedError("predict with type='terms' is not ported.")
        one_of(type, ("response",), "type")
        interval = choice(interval, ("none", "confidence", "prediction"), "interval")
        is_plain = interval == "none" and not se_fit
        if is_plain and newdata is None and self.training is None:
            return self.fitted_values
        with np.errstate(all="ignore"):
            rows = fitted_rows(self) if newdata is None else new_rows(self, newdata, offset)
            result: Prediction | None = None if is_plain else with_uncertainty(self, rows, interval, level, weights)
        if warn:
            messages.give(rows.warnings)
        return rows.eta if result is None else result if se_fit else result.fit

    def confint(self, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
        """The same as `r.confint(fit, parm, level)`."""
        columns = chosen_columns(parm, level, self.design.names)
        messages.give(self.dispersion_warnings)
        estimates, errors = (values.to_numpy()[columns, None] for values in (self.coefficients, self.std_errors))
        limits = estimates + errors * special.stdtrit(self.df_residual, tails_of(level))
        return limits_table(limits, [self.design.names[column] for column in columns], student_labels(level))

    def __repr__(self) -> str:
        rows = f", {self.nobs:,} rows" if "df.residual" in self.components else ""
        return f"<lm {self.formula}{rows}>"
