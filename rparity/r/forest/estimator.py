"""R's forest as a scikit-learn classifier."""

from dataclasses import fields
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api import types
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.pipeline import Pipeline
from sklearn.utils import assert_all_finite
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d, validate_data

from rparity.errors import InputError, NotPortedError
from rparity.r.collation import sort_labels
from rparity.r.forest.conversion import as_sklearn_pipeline
from rparity.r.forest.model import random_forest
from rparity.r.forest.options import ByLevel, ForestOptions
from rparity.r.random.generator import Generator
from rparity.r.random.session import current_generator


class RandomForest(ClassifierMixin, BaseEstimator):
    """R's `randomForest` for classification, draw for draw. The parameters are those of `r.random_forest`.

    `random_state=42` is `set.seed(42)` just before the fit. It may also be an `r.Generator`, which the fit advances;
    None draws from the stream that `r.set_seed` sets. A data frame's categorical columns are factors.

    The forest is grown with the classes in R's level order, which a list for `classwt`, `cutoff` or `sampsize`
    follows too. `classes_` and the columns of `predict_proba` are in numpy's sorted order, as scikit-learn expects.

    Attributes: `classes_`, `feature_importances_` (the Gini decrease, as shares), `oob_score_`,
    `oob_decision_function_`, and `forest_`, the result of `r.random_forest`.
    """

    def __init__(
        self,
        ntree: int = 500,
        *,
        mtry: float | None = None,
        replace: bool = True,
        classwt: ByLevel | None = None,
        cutoff: ByLevel | None = None,
        sampsize: float | ByLevel | None = None,
        nodesize: float = 1,
        maxnodes: int | None = None,
        importance: bool = False,
        r_version: str = "4",
        random_state: int | Generator | None = None,
    ) -> None:
        self.ntree = ntree
        self.mtry = mtry
        self.replace = replace
        self.classwt = classwt
        self.cutoff = cutoff
        self.sampsize = sampsize
        self.nodesize = nodesize
        self.maxnodes = maxnodes
        self.importance = importance
        self.r_version = r_version
        self.random_state = random_state

    def fit(self, X: Any, y: Any, strata: Any = None) -> Self:
        """Grow the forest. `strata` groups the rows for a `sampsize` of several numbers; by default the classes do."""
        frame, response = self._checked(X, reset=True), _as_factor(y)
        check_consistent_length(frame, response)
        options = {option.name: getattr(self, option.name) for option in fields(ForestOptions)}
        generator = self._generator()
        self.forest_ = random_forest(frame, response, strata=strata, generator=generator, **options)
        self._generator_after_fit = generator.copy()
        self._numbers_only = _has_only_numbers(frame)
        self.classes_ = np.sort(response.categories.to_numpy())
        gini = self.forest_.grown.mean_decrease_gini
        self.feature_importances_ = gini / gini.sum() if gini.any() else gini
        self.oob_score_ = 1 - self.forest_.grown.error_rates[-1, 0]
        self.oob_decision_function_ = self._by_class(self.forest_.votes)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each class's share of the trees' votes."""
        return self._by_class(self._predict(X, "prob"))

    def predict(self, X: Any) -> np.ndarray:
        """The classes. A tied vote is settled as R's `predict` settles it straight after the fit."""
        return self._predict(X, "response").to_numpy(self.classes_.dtype)

    def to_sklearn(self) -> Pipeline:
        """A fitted pipeline of scikit-learn's own parts whose trees cast the same votes.

        Its `predict` takes the first class with the most votes: it knows neither `cutoff` nor R's tie rule.
        """
        check_is_fitted(self)
        if not self._numbers_only:
            raise NotPortedError("to_sklearn needs numeric predictors: scikit-learn's trees have no factors.")
        return as_sklearn_pipeline(self.forest_, getattr(self, "feature_names_in_", None))

    def _predict(self, X: Any, type: str) -> Any:
        check_is_fitted(self)
        frame = self._checked(X, reset=False)
        return self.forest_.predict(frame, type, generator=self._generator_after_fit.copy())

    def _by_class(self, table: pd.DataFrame) -> np.ndarray:
        return table.to_numpy()[:, np.argsort(self.forest_.classes.to_numpy())]

    def _checked(self, X: Any, *, reset: bool) -> pd.DataFrame:
        keep_columns = isinstance(X, pd.DataFrame) and not _has_only_numbers(X)
        frame = pd.DataFrame(validate_data(self, X, reset=reset, skip_check_array=keep_columns))
        return frame.set_axis(getattr(self, "feature_names_in_", range(frame.shape[1])), axis=1)

    def _generator(self) -> Generator:
        if self.random_state is None:
            return current_generator()
        if isinstance(self.random_state, Generator):
            return self.random_state
        if not isinstance(self.random_state, Integral):
            raise InputError(f"random_state must be R's seed, an r.Generator or None, not {self.random_state!r}.")
        return Generator(int(self.random_state))


def _has_only_numbers(frame: pd.DataFrame) -> bool:
    return all(map(types.is_numeric_dtype, frame.dtypes))


def _as_factor(y: Any) -> pd.Categorical:
    """`y` with its own labels, in the order of R's `factor(y)`."""
    if y is None:
        raise InputError("RandomForest requires y to be passed, but the target y is None.")
    if isinstance(getattr(y, "dtype", None), pd.CategoricalDtype):
        return pd.Categorical(y).remove_unused_categories()
    labels = column_or_1d(y, warn=True)
    assert_all_finite(labels, input_name="y")
    check_classification_targets(labels)
    response = pd.Categorical(labels)
    is_text = types.infer_dtype(response.categories) == "string"
    return response.reorder_categories(sort_labels(response.categories)) if is_text else response
