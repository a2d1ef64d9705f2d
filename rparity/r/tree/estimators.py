"""R's tree as a scikit-learn classifier and regressor."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from rparity.errors import InputError
from rparity.r.estimator_inputs import checked_frame, class_target, finite_target, generator_of
from rparity.r.factors import as_factor
from rparity.r.random.generator import Generator
from rparity.r.tree.control import DEEPEST, rpart_control
from rparity.r.tree.model import rpart

RESPONSE = ".outcome"


class RpartEstimator(BaseEstimator):
    def __init__(
        self,
        cp: float = 0.01,
        *,
        minsplit: float | None = None,
        minbucket: float | None = None,
        maxdepth: int = DEEPEST,
        maxcompete: int = 4,
        maxsurrogate: int = 5,
        usesurrogate: int = 2,
        surrogatestyle: int = 0,
        xval: int = 10,
        parms: dict[str, Any] | None = None,
        cost: Any = None,
        random_state: int | Generator | None = None,
    ) -> None:
        self.cp = cp
        self.minsplit = minsplit
        self.minbucket = minbucket
        self.maxdepth = maxdepth
        self.maxcompete = maxcompete
        self.maxsurrogate = maxsurrogate
        self.usesurrogate = usesurrogate
        self.surrogatestyle = surrogatestyle
        self.xval = xval
        self.parms = parms
        self.cost = cost
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _grow(self, X: Any, response: Any, sample_weight: Any) -> Self:
        frame = self._checked(X, reset=True)
        check_consistent_length(frame, response)
        if sample_weight is not None and np.ndim(np.asarray(sample_weight)) != 1:
            raise InputError("sample_weight must be one number for each row.")
        self.tree_ = rpart(
            f"{RESPONSE} ~ .",
            frame.assign(**{RESPONSE: response}),
            sample_weight,
            parms=self.parms,
            cost=self.cost,
            generator=generator_of(self.random_state),
            **{name: getattr(self, name) for name in rpart_control()},
        )
        gains = self.tree_.variable_importance.reindex(frame.columns, fill_value=0.0).to_numpy()
        self.feature_importances_ = gains / gains.sum() if gains.any() else gains
        return self

    def _predict(self, X: Any, type: str) -> np.ndarray:
        check_is_fitted(self)
        return self.tree_.predict(self._checked(X, reset=False), type).to_numpy()

    def _checked(self, X: Any, *, reset: bool) -> pd.DataFrame:
        frame = checked_frame(self, X, reset=reset, ensure_all_finite=False)
        return frame if hasattr(self, "feature_names_in_") else frame.add_prefix("x")


class RpartClassifier(ClassifierMixin, RpartEstimator):
    """R's `rpart` for classes. The parameters are those of `r.rpart` and `r.rpart_control`.

    X may have missing values, and a data frame's categorical and text columns are factors. The tree does not depend
    on `random_state`: only the folds of its `cptable` do, which `xval=0` spares. `random_state=42` is `set.seed(42)`
    just before the fit; it may also be an `r.Generator`, and None is the stream that `r.set_seed` sets.

    The tree is grown with the classes in R's level order, which `parms` follows too, and a tie goes to the first of
    those. `classes_` and the columns of `predict_proba` are in numpy's sorted order, as scikit-learn expects.

    Attributes: `classes_`, `feature_importances_` (R's, as shares), and `tree_`, the result of `r.rpart`.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree. As in R, `minsplit` and `minbucket` count rows and not their weights."""
        response = class_target(self, y)
        self._levels = response.categories.to_numpy()
        self.classes_ = np.sort(self._levels)
        return self._grow(X, as_factor(response), sample_weight)

    def predict(self, X: Any) -> np.ndarray:
        """The class of least expected loss."""
        codes = self._predict(X, "vector").astype(int) - 1
        return self._levels[codes]

    def predict_proba(self, X: Any) -> np.ndarray:
        """The classes' shares in each row's node, under the priors."""
        return self._predict(X, "prob")[:, np.argsort(self._levels)]


class RpartRegressor(RegressorMixin, RpartEstimator):
    """R's `rpart` for numbers. See `RpartClassifier`; `parms` has no effect here.

    Attributes: `feature_importances_` (R's, as shares), and `tree_`, the result of `r.rpart`.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree. As in R, `minsplit` and `minbucket` count rows and not their weights."""
        return self._grow(X, finite_target(self, y).astype(np.float64), sample_weight)

    def predict(self, X: Any) -> np.ndarray:
        """The mean of each row's node."""
        return self._predict(X, "vector")
