"""R's regression forest as a scikit-learn regressor."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_array, check_is_fitted

from rparity.errors import RWarning
from rparity.r.estimator_inputs import checked_frame, finite_target
from rparity.r.forest.estimator_base import ForestEstimator
from rparity.r.forest.growing_regression import FEW_RESPONSES_WARNING
from rparity.r.random.generator import Generator


class RandomForestRegressor(RegressorMixin, ForestEstimator):
    """R's `randomForest` for regression, draw for draw. The parameters are those of `r.random_forest`.

    `random_state=42` is `set.seed(42)` just before the fit. It may also be an `r.Generator`, which the fit advances;
    None draws from the stream that `r.set_seed` sets. A data frame's categorical columns are factors.

    Attributes: `feature_importances_` (IncNodePurity, as shares), `oob_score_` (R's last `rsq`), `oob_prediction_`,
    and `forest_`, the result of `r.random_forest`.
    """

    _options = (*ForestEstimator._options, "n_perm")

    def __init__(
        self,
        ntree: int = 500,
        *,
        mtry: float | None = None,
        replace: bool = True,
        sampsize: float | None = None,
        nodesize: float = 5,
        maxnodes: int | None = None,
        importance: bool = False,
        n_perm: int = 1,
        random_state: int | Generator | None = None,
    ) -> None:
        self.ntree = ntree
        self.mtry = mtry
        self.replace = replace
        self.sampsize = sampsize
        self.nodesize = nodesize
        self.maxnodes = maxnodes
        self.importance = importance
        self.n_perm = n_perm
        self.random_state = random_state

    def fit(self, X: Any, y: Any, weights: Any = None) -> Self:
        """Grow the forest. `weights` are R's: each row's chance of being drawn, which is not `sample_weight`."""
        frame = checked_frame(self, X, reset=True)
        response = check_array(finite_target(self, y), ensure_2d=False, input_name="y")
        with warnings.catch_warnings():
            # R guesses the kind of forest from the response. Here the user chose it.
            warnings.filterwarnings("ignore", FEW_RESPONSES_WARNING, RWarning)
            self._grow(frame, response, weights=weights)
        self.oob_score_, self.oob_prediction_ = self.forest_.rsq[-1], self.forest_.predicted.to_numpy()
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The mean of the trees' predictions for each row."""
        frame = self._new_frame(X)
        return self.forest_.predict(frame).to_numpy(copy=True)

    def to_sklearn(self) -> Pipeline:
        """A fitted pipeline of scikit-learn's own parts that predicts the same, and needs no rparity."""
        check_is_fitted(self)
        return self.forest_.to_sklearn()
