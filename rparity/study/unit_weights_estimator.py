"""The improper model as a scikit-learn estimator."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from rparity.errors import InputError, suggestion
from rparity.study.unit_weights import SCALES, Numbers, fit_weights, weighted_sum

Signs = Mapping[Any, int] | Sequence[int]


class UnitWeights(BaseEstimator):
    """A score that needs no outcomes: the sum of `sign / spread * column`.

    `signs` holds +1, 0 or -1: by column name or position, or one for each column in turn. A column that
    has none gets 0 and may hold anything. By default every column gets +1. `scale` is the spread: "sd" (R's,
    with n - 1) or "range". Missing values are left out of the spread, and a row with one in a signed column
    scores NaN.

    After `fit`, `weights_` has the weights by column, in the order of `signs`, which is the order of the sum;
    `coef_` has one for each column of X.
    """

    def __init__(self, signs: Signs | None = None, scale: str = "sd") -> None:
        self.signs = signs
        self.scale = scale

    def fit(self, X: Any, y: Any = None) -> Self:
        """Measure each signed column's spread. `y` is ignored."""
        if self.scale not in SCALES:
            raise InputError(f"scale is {self.scale!r}; the choices are 'sd' and 'range'.")
        table = self._table(X, reset=True)
        signs = _signs_by_column(self.signs, list(table.columns))
        weights = fit_weights(_signed_columns(table, signs), signs, self.scale)
        self.weights_ = pd.Series(weights, name="weight")
        self.coef_ = self.weights_.reindex(table.columns, fill_value=0.0).to_numpy()
        return self

    def decision_function(self, X: Any) -> Numbers:
        """Each row's score. It ranks the rows, and is no probability."""
        check_is_fitted(self)
        weights = dict(zip(self.weights_.index, self.weights_, strict=True))
        return weighted_sum(_signed_columns(self._table(X, reset=False), weights), weights)

    def predict(self, X: Any) -> Numbers:
        """The score too: with no outcomes there are no classes to predict."""
        return self.decision_function(X)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _table(self, X: Any, reset: bool) -> pd.DataFrame:
        """X with the columns labelled as at `fit`. A data frame is not converted, as it may hold text too."""
        if isinstance(X, pd.DataFrame):
            table = validate_data(self, X, reset=reset, skip_check_array=True)
        else:
            rows = 2 if reset else 1
            table = pd.DataFrame(
                validate_data(self, X, reset=reset, ensure_all_finite="allow-nan", ensure_min_samples=rows)
            )
        return table.set_axis(getattr(self, "feature_names_in_", range(self.n_features_in_)), axis="columns")


def _signs_by_column(signs: Signs | None, columns: list[Any]) -> dict[Any, int]:
    if signs is None:
        signs = [1] * len(columns)
    if isinstance(signs, Mapping | pd.Series):
        by_column = {_label(key, columns): sign for key, sign in signs.items()}
    elif np.ndim(signs) == 1 and len(signs) == len(columns):
        by_column = dict(zip(columns, signs, strict=True))
    else:
        raise InputError(f"signs is {signs!r}; give one sign for each of the {len(columns)} columns, or a dict.")
    for column, sign in by_column.items():
        if sign not in (1, 0, -1):
            raise InputError(f"The sign of column {column!r} is {sign!r}; the choices are 1, 0 and -1.")
    if not any(by_column.values()):
        raise InputError("Give at least one column a sign of 1 or -1.")
    return by_column


def _label(key: Any, columns: list[Any]) -> Any:
    if key in columns:
        return key
    if isinstance(key, int) and 0 <= key < len(columns):
        return columns[key]
    raise InputError(f"signs names {key!r}, which is no column of X." + suggestion(str(key), map(str, columns)))


def _signed_columns(table: pd.DataFrame, signs: Mapping[Any, float]) -> dict[Any, Numbers]:
    signed = [column for column, sign in signs.items() if sign]
    for column in signed:
        if not pd.api.types.is_numeric_dtype(table[column].infer_objects()):
            raise InputError(f"Column {column!r} is not numbers, so it takes no sign. Make it a 0/1 indicator.")
    return {column: table[column].to_numpy(np.float64, na_value=np.nan) for column in signed}
