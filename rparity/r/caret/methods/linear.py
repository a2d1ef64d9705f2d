"""`train`'s methods "glm" and "lm"."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity.errors import InputError
from rparity.r.arguments import one_of
from rparity.r.caret.methods.method import OUTCOME, OVERALL, Levels, Method, with_outcome
from rparity.r.factors import from_codes
from rparity.r.formula.design import INTERCEPT
from rparity.r.random.generator import Generator
from rparity.r.regression import messages
from rparity.r.regression.glm_fit import GlmFit
from rparity.r.regression.lm_fit import LmFit
from rparity.r.regression.model import glm, lm


class LinearMethod(Method):
    """Only the final fit gives its warnings."""

    def fit_final(
        self, x: pd.DataFrame, y: pd.Series, value: Any, options: dict[str, Any], stream: Generator | None
    ) -> Any:
        model = self.fit(x, y, value, options, stream)
        messages.give(model.warnings)
        return model

    def predict(self, model: Any, x: pd.DataFrame, levels: Levels) -> Any:
        fitted = model.predict(x, type="response", warn=False)
        return fitted if levels is None else from_codes(np.where(np.isnan(fitted), -1, fitted >= 0.5), list(levels))

    def probabilities(self, model: Any, x: pd.DataFrame, levels: Sequence[str]) -> Any:
        second = model.predict(x, type="response", warn=False)
        return np.column_stack([1 - second, second])

    def importance(self, model: Any) -> pd.DataFrame:
        statistics = (model.coefficients / model.std_errors)[model.coefficients.notna()]
        return statistics.drop(INTERCEPT, errors="ignore").abs().to_frame(OVERALL)


class GlmMethod(LinearMethod):
    label, parameter, model_class = "Generalized Linear Model", "parameter", GlmFit
    options = ("family", "link", "epsilon", "maxit")

    def check_outcome(self, levels: Levels) -> None:
        if levels is not None and len(levels) > 2:
            raise InputError(f"A glm tells two classes apart, but the outcome has {len(levels)}.")

    def grid(self, x: pd.DataFrame, y: pd.Series, length: int, stream: Generator) -> list[Any]:
        return ["none"]

    def fit(self, x: pd.DataFrame, y: pd.Series, value: Any, options: dict[str, Any], stream: Generator | None) -> Any:
        family = "binomial" if y.dtype == "category" else "gaussian"
        return glm(f"{OUTCOME} ~ .", with_outcome(x, y), **{"family": family, **options}, warn=False)


class LmMethod(LinearMethod):
    label, parameter, model_class = "Linear Regression", "intercept", LmFit
    options = ()

    def check_outcome(self, levels: Levels) -> None:
        if levels is not None:
            raise InputError('method="lm" needs a numeric outcome. For two classes, use method="glm".')

    def grid(self, x: pd.DataFrame, y: pd.Series, length: int, stream: Generator) -> list[Any]:
        return [True]

    def fit(self, x: pd.DataFrame, y: pd.Series, value: Any, options: dict[str, Any], stream: Generator | None) -> Any:
        one_of(value, (False, True), "intercept")
        return lm(f"{OUTCOME} ~ {'' if value else '0 + '}.", with_outcome(x, y), **options, warn=False)
