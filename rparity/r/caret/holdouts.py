"""Fitting each resample and predicting its held-out rows. Each fit has its own seed, so they can run side by side."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from rparity.errors import InputError, RWarning
from rparity.r.caret.inputs import PreProcess
from rparity.r.caret.methods.method import Method
from rparity.r.caret.resampling import TRIAL_ROWS, Resample, seeded
from rparity.r.factors import from_codes
from rparity.r.random.generator import Generator


@dataclass(frozen=True, eq=False)
class Holdout:
    """The predictions of one resample at one value of the grid."""

    resample: str
    value: Any
    rows: pd.DataFrame  # "pred", "obs", "rowIndex" and any probabilities
    failure: str | None  # why they are all missing


@dataclass(frozen=True, eq=False)
class Tuning:
    """What all the fits of one `train` share."""

    method: Method
    x: pd.DataFrame
    y: pd.Series
    steps: tuple[str, ...]
    options: dict[str, Any]
    class_probs: bool

    @property
    def levels(self) -> tuple[str, ...] | None:
        return tuple(self.y.cat.categories) if self.y.dtype == "category" else None

    def trial_rows(self) -> pd.DataFrame:
        """Made-up predictions, from which a summary function shows the names of its scores before any fit."""
        rows, levels = np.arange(min(len(self.y), TRIAL_ROWS)), self.levels
        probabilities = np.full((rows.size, len(levels)), 1 / len(levels)) if levels else None
        return self._rows(Resample("", rows, rows), self.y.array[rows], probabilities)

    def predict_holdouts(
        self, resamples: list[Resample], fits: dict[Any, list[Any]], seeds: np.ndarray, like: Generator, n_jobs: int
    ) -> list[Holdout]:
        """In the order of the resamples. `seeds` is by resample and fit."""
        tasks = (
            delayed(self._fit_and_predict)(resample, [value, *derived], seeded(seed, like))
            for resample, own_seeds in zip(resamples, seeds, strict=True)
            for (value, derived), seed in zip(fits.items(), own_seeds, strict=True)
        )
        parallel = Parallel(n_jobs if self.method.runs_in_threads else 1, prefer="threads")
        holdouts = [holdout for results in parallel(tasks) for holdout in results]
        failures = [holdout.failure for holdout in holdouts if holdout.failure]
        if len(failures) == len(holdouts):
            raise InputError(f"Every resample failed. The first: {failures[0]}")
        for failure in dict.fromkeys(failures):
            warnings.warn(failure, RWarning, stacklevel=3)
        return holdouts

    def _fit_and_predict(self, resample: Resample, values: list[Any], stream: Generator) -> list[Holdout]:
        x, place = self.x.iloc[resample.training], f"{resample.name}: {self.method.parameter}={values[0]}"
        scaling = PreProcess.learn(self.steps, x)
        try:
            model = self.method.fit(scaling.apply(x), self.y.iloc[resample.training], values[0], self.options, stream)
        except InputError as error:
            return self._failed(resample, values, f"model fit failed for {place} {error}")
        new = scaling.apply(self.x.iloc[resample.held_out])
        models = [model, *(self.method.derive(model, value) for value in values[1:])]
        try:
            tables = [self._rows(resample, *self._predict(model, new)) for model in models]
        except InputError as error:
            if self.class_probs:
                raise InputError(f"The held-out rows of {resample.name} cannot be predicted. {error}") from error
            return self._failed(resample, values, f"predictions failed for {place} {error}")
        return [Holdout(resample.name, value, rows, None) for value, rows in zip(values, tables, strict=True)]

    def _predict(self, model: Any, new: pd.DataFrame) -> tuple[Any, np.ndarray | None]:
        answers, levels = self.method.predict(model, new, self.levels), self.levels
        return answers, self.method.probabilities(model, new, levels) if levels and self.class_probs else None

    def _failed(self, resample: Resample, values: list[Any], failure: str) -> list[Holdout]:
        count, levels = resample.held_out.size, self.levels
        answers = np.full(count, np.nan) if levels is None else from_codes(np.full(count, -1), list(levels))
        rows = self._rows(resample, answers, np.full((count, len(levels)), np.nan) if levels else None)
        return [Holdout(resample.name, value, rows, failure) for value in values]

    def _rows(self, resample: Resample, answers: Any, probabilities: np.ndarray | None) -> pd.DataFrame:
        columns = {"pred": answers, "obs": self.y.array[resample.held_out], "rowIndex": resample.held_out + 1}
        if self.class_probs and probabilities is not None:
            columns |= dict(zip(self.levels or (), probabilities.T, strict=True))
        return pd.DataFrame(columns)
