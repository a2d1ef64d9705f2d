"""`train`'s method "rpart"."""

from typing import Any

import numpy as np
import pandas as pd

from rparity.r import statistics
from rparity.r.caret.methods.method import OUTCOME, OVERALL, Levels, Method, with_outcome
from rparity.r.collation import sort_labels
from rparity.r.random.generator import Generator
from rparity.r.tree.control import rpart_control
from rparity.r.tree.fit import RpartFit
from rparity.r.tree.model import rpart
from rparity.r.tree.parts import split_roles
from rparity.r.tree.pruning import prune

FORMULA = f"{OUTCOME} ~ ."


class TreeMethod(Method):
    label, parameter, model_class = "CART", "cp", RpartFit
    options = ("parms", "control", "cost", *rpart_control())
    larger_is_simpler = True
    runs_in_threads = True

    def grid(self, x: pd.DataFrame, y: pd.Series, length: int, stream: Generator) -> list[Any]:
        # caret cross-validates this tree and reads none of it. One fold draws the same shuffle, and grows no more.
        complexities = rpart(FORMULA, with_outcome(x, y), cp=0, xval=1, generator=stream).cptable["CP"].to_numpy()
        if complexities.size < length:
            return np.linspace(complexities.min(), complexities.max(), length).tolist()
        return complexities[:length].tolist()

    def fits_for(self, grid: list[Any]) -> dict[Any, list[Any]]:
        smallest, *others = sorted(grid)
        return {smallest: others}

    def derive(self, model: Any, value: Any) -> Any:
        return prune(model, value)

    def fit(self, x: pd.DataFrame, y: pd.Series, value: Any, options: dict[str, Any], stream: Generator | None) -> Any:
        # As in R, a whole `control` overrides an option that is given beside it, such as minsplit.
        control = {**(options.get("control") or rpart_control()), "cp": value, "xval": 0}
        return rpart(FORMULA, with_outcome(x, y), **{**options, "control": control})

    def fit_final(
        self, x: pd.DataFrame, y: pd.Series, value: Any, options: dict[str, Any], stream: Generator | None
    ) -> Any:
        return prune(self.fit(x, y, 0, options, stream), value)

    def predict(self, model: Any, x: pd.DataFrame, levels: Levels) -> Any:
        return model.predict(x, type="vector" if levels is None else "class").array

    def importance(self, model: Any) -> pd.DataFrame:
        gains = model.splits["improve"][~split_roles(model.frame)[2]]
        used = {name: statistics.sum(gains[gains.index == name]) for name in sort_labels(set(gains.index))}
        # caret looks for the other terms by their labels, so one that needs backticks gets a row of 0 even if used.
        unused = {label: 0.0 for label in model.model_frame.terms.labels if label not in used}
        return pd.Series(used | unused).to_frame(OVERALL)
