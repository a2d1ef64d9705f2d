"""A fitted regression forest."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rparity.errors import InputError
from rparity.r.forest.fit import ForestFit, by_predictor, out_of_bag, with_missing_rows
from rparity.r.forest.growing_regression import GrownRegression
from rparity.r.forest.options import refuse_other_options
from rparity.r.forest.prediction import add_up, each_tree
from rparity.r.forest.predictors import Predictor

LOSS = "%IncMSE"
PURITY = "IncNodePurity"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class RegressionForestFit(ForestFit):
    """A forest with a numeric response. It has the attributes of `ForestFit`, and these.

    Attributes:
        mse: The out-of-bag mean squared error of the first 1, 2, … trees.
        rsq: One less that over the response's variance.
        coefs: The intercept and slope that correct the predictions of a forest that R grew with `corr.bias`.
    """

    type: ClassVar[str] = "regression"

    mse: np.ndarray | None
    rsq: np.ndarray | None
    coefs: np.ndarray | None = None

    def predict(self, newdata: Any = None, type: str = "response", *, predict_all: bool = False, **others: Any) -> Any:
        """R's `predict`: a Series of the trees' means. After a formula, a row with a missing value gives NaN.

        Args:
            newdata: A data frame or a matrix. Without it the result is out of bag.
            type: Only "response".
            predict_all: Give a dict: the usual result as "aggregate", and a column for each tree as "individual".
        """
        refuse_other_options("predict", others, ("proximity", "nodes"), ("norm_votes", "cutoff", "generator"))
        if type not in ("response", "class"):
            raise InputError(
                f"A regression forest predicts only type='response', not {type!r}. "
                "To classify, make the response a factor: r.factor(y), or factor(y) ~ . in a formula."
            )
        if newdata is None:
            return out_of_bag(self.predicted)
        values, complete, index = self._new_rows(newdata)
        means = add_up(self.kept_trees(), self.predictors, values, 1)[:, 0] / self.ntree
        corrected = means if self.coefs is None else self.coefs[0] + self.coefs[1] * means
        result = pd.Series(with_missing_rows(corrected, complete), index)
        if not predict_all:
            return result
        individual = np.hstack(list(each_tree(self.kept_trees(), self.predictors, values, 1)))
        return {"aggregate": result, "individual": pd.DataFrame(with_missing_rows(individual, complete), index)}

    def __repr__(self) -> str:
        title = f"Regression forest of {self.ntree} trees, trying {self.mtry} predictors at each split"
        if self.mse is None or self.rsq is None:
            return title
        return f"{title}\nMean of squared residuals: {self.mse[-1]:.7g}\n% Var explained: {100 * self.rsq[-1]:.2f}"


def regression_parts(grown: GrownRegression, index: pd.Index, predictors: tuple[Predictor, ...]) -> dict[str, Any]:
    """The attributes that come from growing, with R's labels."""
    measures = {PURITY: grown.purity} if grown.losses is None else {LOSS: grown.losses, PURITY: grown.purity}
    importance = by_predictor(np.column_stack(list(measures.values())), predictors, list(measures))
    return {
        "predicted": pd.Series(grown.predicted, index),
        "oob_times": pd.Series(grown.oob_times, index),
        "mse": grown.mse,
        "rsq": grown.rsq,
        "importance": importance,
        "importance_sd": None if grown.losses_sd is None else pd.Series(grown.losses_sd, importance.index),
    }
