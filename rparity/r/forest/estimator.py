"""R's classification forest as a scikit-learn classifier."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from rparity.errors import NotPortedError
from rparity.r.estimator_inputs import checked_frame, class_target, has_only_numbers
from rparity.r.forest.conversion import as_sklearn_pipeline
from rparity.r.forest.estimator_base import ForestEstimator
from rparity.r.forest.options import ByLevel
from rparity.r.random.generator import Generator


class RandomForest(ClassifierMixin, ForestEstimator):
    """R's `randomForest` for classification, draw for draw. The parameters are those of `r.random_forest`.

    `random_state=42` is `set.seed(42)` just before the fit. It may also be an `r.Generator`, which the fit advances;
    None draws from the stream that `r.set_seed` sets. A data frame's categorical columns are factors.

    The forest is grown with the classes in R's level order, which a list for `classwt`, `cutoff` or `sampsize`
    follows too. `classes_` and the columns of `predict_proba` are in numpy's sorted order, as scikit-learn expects.

    Attributes: `classes_`, `feature_importances_` (the Gini decrease, as shares), `oob_score_`,
    `oob_decision_function_`, and `forest_`, the result of `r.random_forest`.
    """

    _options = (*ForestEstimator._options, "classwt", "cutoff", "r_version")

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
        frame, response = checked_frame(self, X, reset=True), class_target(self, y)
        self._generator_after_fit = self._grow(frame, response, strata=strata).copy()
        self._numbers_only = has_only_numbers(frame)
        self.classes_ = np.sort(response.categories.to_numpy())
        self.oob_score_ = 1 - self.forest_.err_rate.iloc[-1, 0]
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
        frame = self._new_frame(X)
        return self.forest_.predict(frame, type, generator=self._generator_after_fit.copy())

    def _by_class(self, table: pd.DataFrame) -> np.ndarray:
        return table.to_numpy()[:, np.argsort(self.forest_.classes.to_numpy())]
