"""`train`'s method "rf"."""

import math
from typing import Any

import numpy as np
import pandas as pd

from rparity.r.caret.methods.method import OVERALL, Levels, Method
from rparity.r.forest.fit import ForestFit
from rparity.r.forest.inspection import importance
from rparity.r.forest.model import random_forest
from rparity.r.random.generator import Generator

# From this many columns on, the grid is evenly spaced in the logarithm. Pinned by fixtures/caret/train.R.
MANY_COLUMNS = 500


class ForestMethod(Method):
    label, parameter, model_class = "Random Forest", "mtry", ForestFit
    options = (
        *("ntree", "replace", "classwt", "cutoff", "sampsize", "nodesize", "maxnodes", "importance", "norm_votes"),
        *("keep_inbag", "do_trace", "n_perm", "corr_bias", "r_version", "proximity", "local_imp"),
    )
    runs_in_threads = True

    def grid(self, x: pd.DataFrame, y: pd.Series, length: int, stream: Generator) -> list[Any]:
        columns = x.shape[1]
        if length == 1:
            return [math.isqrt(columns) if y.dtype == "category" else max(columns // 3, 1)]
        if columns < MANY_COLUMNS:
            return [math.floor(value) for value in np.linspace(2, columns, min(length, columns))]
        return [math.floor(2.0**power) for power in np.linspace(1, math.log2(columns), length)]

    def fit(self, x: pd.DataFrame, y: pd.Series, value: Any, options: dict[str, Any], stream: Generator | None) -> Any:
        return random_forest(x, y, mtry=value, generator=stream, **options)

    def predict(self, model: Any, x: pd.DataFrame, levels: Levels) -> Any:
        return model.predict(x).array

    def importance(self, model: Any) -> pd.DataFrame:
        table = importance(model)
        if "MeanDecreaseAccuracy" not in table:
            return table.iloc[:, 0].to_frame(OVERALL)
        by_class = table.iloc[:, :-2]
        if by_class.shape[1] == 2:
            return pd.DataFrame(dict.fromkeys(by_class.columns, by_class.mean(axis=1, skipna=False)))
        return by_class
