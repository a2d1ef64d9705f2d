"""What the fits of `lm` and `glm` share. What a study does not need is computed on first use."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rparity.errors import InputError
from rparity.r.arguments import Doubles
from rparity.r.formula.design import Design
from rparity.r.formula.frame import ModelFrame
from rparity.r.regression.call import ModelCall
from rparity.r.regression.families import Family
from rparity.r.regression.fitting import Problem, Solution, inverse_cross_product

# Of the fitted values' sum of squares. fixtures/base/thresholds.R pins it.
EXACT_FIT_SHARE = 1e-10


@dataclass(frozen=True, eq=False, repr=False)
class LinearFit(ABC):
    call: ModelCall
    frame: ModelFrame
    design: Design
    components: Mapping[str, Any]  # under their names in R; a model that R saved may lack all but the coefficients
    training: tuple[Problem, Solution] | None = None  # None for a model that R saved
    warnings: tuple[str, ...] = ()
    anova: pd.DataFrame | None = None  # the path that `step` took to this model

    def component(self, name: str) -> Any:
        if name not in self.components:
            raise InputError(f"This needs the model's ${name}, which it was saved without.")
        return self.components[name]

    @property
    def problem(self) -> Problem:
        return self._training()[0]

    @property
    def solution(self) -> Solution:
        return self._training()[1]

    def _training(self) -> tuple[Problem, Solution]:
        if self.training is None:
            raise InputError("This needs the training data of the saved model. Fit it again with r.lm or r.glm.")
        return self.training

    @property
    def formula(self) -> str:
        """The formula, as R code."""
        return self.frame.terms.formula.r_code()

    @property
    def term_labels(self) -> tuple[str, ...]:
        """R's `term.labels`: the main effects, then the interactions."""
        return self.frame.terms.labels

    @property
    def family(self) -> Family:
        """The family, with `.name` and `.link.name`."""
        return self.call.family

    @cached_property
    def coefficients(self) -> pd.Series:
        """`coef(fit)`, under R's names; NaN where aliased."""
        return pd.Series(self.component("coefficients"), list(self.design.names), copy=True)

    @cached_property
    def std_errors(self) -> pd.Series:
        """The coefficients' standard errors; NaN where aliased."""
        return pd.Series(np.sqrt(self.vcov().to_numpy().diagonal()), list(self.design.names))

    @property
    def kept(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.component("coefficients"))

    @property
    def aliased(self) -> tuple[str, ...]:
        """The columns that have no coefficient, as earlier ones span them."""
        return tuple(name for name, kept in zip(self.design.names, self.kept, strict=True) if not kept)

    @property
    def levels(self) -> dict[str, tuple[str, ...]]:
        """R's `xlevels`. The first level of each factor is its reference."""
        labelled = list(zip(self.frame.terms.variable_labels, self.frame.variables, strict=True))
        return {label: vector.levels for label, vector in labelled[1:] if vector.has_levels}

    @property
    def response_levels(self) -> tuple[str, ...]:
        """The levels of a factor response, of which the first is the failure."""
        return self.frame.variables[0].levels

    @property
    def dropped_rows(self) -> NDArray[np.intp]:
        """The positions, from 0, of the rows that were omitted for an NA."""
        return np.array(self.components.get("na.action", ()), np.intp) - 1

    @property
    def y(self) -> Doubles:
        """The response of each row used."""
        return self.component("y").copy()

    @property
    def fitted_values(self) -> Doubles:
        """`fitted(fit)`, for each row used."""
        return self.component("fitted.values").copy()

    @property
    def rank(self) -> int:
        """The number of coefficients that are not aliased."""
        return int(np.count_nonzero(self.kept))

    @property
    def row_count(self) -> int:
        """The rows used, with those of weight 0."""
        return len(self.component("fitted.values"))

    @property
    def nobs(self) -> int:
        """The rows used, less those of weight 0."""
        return self.df_residual + self.rank

    @property
    def df_residual(self) -> int:
        """`df.residual(fit)`."""
        return int(self.component("df.residual"))

    @property
    def deviance(self) -> float:
        """`deviance(fit)`: for `lm`, the weighted sum of the squared residuals."""
        return float(self.component("deviance"))

    @property
    def parameter_count(self) -> int:
        return self.rank + self.family.dispersion_parameters

    @property
    def aic(self) -> float:
        """`AIC(fit)`."""
        return -2 * self.log_lik + 2 * self.parameter_count

    @property
    def equivalent_df(self) -> int:
        """As in R's `extractAIC`, each row of weight 0 counts as one more parameter."""
        return self.row_count - self.df_residual

    @property
    def is_all_but_exact(self) -> bool:
        """Whether this is an lm whose residuals are mere rounding, so that R warns against testing its terms."""
        if not self.call.is_lm:
            return False
        return bool(self.deviance < EXACT_FIT_SHARE * np.sum(self.components.get("weights", 1) * self.fitted_values**2))

    def vcov(self) -> pd.DataFrame:
        """`vcov(fit)`: a row and a column for each coefficient, NaN where aliased."""
        names = list(self.design.names)
        covariance = np.full((len(names), len(names)), np.nan)
        if self.rank:
            covariance[np.ix_(self.kept, self.kept)] = self.dispersion * inverse_cross_product(self.root)
        return pd.DataFrame(covariance, names, names)

    def to_sklearn(self) -> Any:
        """A pipeline of scikit-learn's own parts that predicts the same, and needs no rparity.

        It takes a data frame. The link must be logit, log or identity; see docs/saved-models.md for the terms.
        """
        from rparity.r.exporting.linear import linear_pipeline

        return linear_pipeline(self)

    @property
    def root(self) -> Doubles:
        """The triangle R of the weighted columns that are not aliased."""
        return np.triu(self.component("qr")[: self.rank, : self.rank]) if self.rank else np.empty((0, 0))

    @property
    @abstractmethod
    def log_lik(self) -> float: ...

    @property
    @abstractmethod
    def dispersion(self) -> float: ...

    @property
    @abstractmethod
    def dispersion_warnings(self) -> list[str]:
        """What R says whenever it takes the dispersion from `summary`."""

    @abstractmethod
    def step_aic(self, k: float) -> float:
        """R's `extractAIC`."""

    @abstractmethod
    def confint(self, parm: Any = None, level: float = 0.95) -> pd.DataFrame: ...


def require_fit(fit: object, caller: str) -> None:
    if not isinstance(fit, LinearFit):
        raise InputError(f"{caller} takes a model from r.lm or r.glm, not {type(fit).__name__}.")
