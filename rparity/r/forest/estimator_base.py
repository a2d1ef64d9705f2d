"""What the scikit-learn classifier and regressor share."""

from typing import Any

import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from rparity.r.estimator_inputs import checked_frame, generator_of
from rparity.r.forest.model import random_forest
from rparity.r.random.generator import Generator


class ForestEstimator(BaseEstimator):
    """A forest whose parameters are options of `r.random_forest`, and `random_state`."""

    _options: tuple[str, ...] = ("ntree", "mtry", "replace", "sampsize", "nodesize", "maxnodes", "importance")
    random_state: int | Generator | None

    def _grow(self, frame: pd.DataFrame, response: Any, **by_row: Any) -> Generator:
        """Set `forest_` and `feature_importances_`, and return the stream that was drawn from."""
        check_consistent_length(frame, response)
        options = {name: getattr(self, name) for name in self._options}
        generator = generator_of(self.random_state)
        self.forest_ = random_forest(frame, response, generator=generator, **options, **by_row)
        purity = self.forest_.importance.to_numpy()[:, -1].copy()
        self.feature_importances_ = purity / purity.sum() if purity.any() else purity
        return generator

    def _new_frame(self, X: Any) -> pd.DataFrame:
        check_is_fitted(self)
        return checked_frame(self, X, reset=False)
