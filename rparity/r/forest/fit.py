"""A fitted forest, with the parts of R's `randomForest` object under their snake-case names."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from rparity.errors import InputError
from rparity.r.forest.growing import GrownForest
from rparity.r.forest.kernels.layout import Trees
from rparity.r.forest.options import ByLevel, ForestOptions, checked_cutoffs, refuse_other_options
from rparity.r.forest.prediction import count_votes, elect_classes
from rparity.r.forest.predictors import Predictor, encode
from rparity.r.random.generator import Generator
from rparity.r.random.session import current_generator

# R's `predict` takes each of these spellings.
PREDICTION_TYPES = {"response": "response", "class": "response", "prob": "prob", "vote": "vote", "votes": "vote"}
ACCURACY = "MeanDecreaseAccuracy"
GINI = "MeanDecreaseGini"


@dataclass(frozen=True, eq=False, repr=False)
class ForestFit:
    """A classification forest; `r.random_forest` makes one."""

    y: pd.Series  # the classes of the rows that it was grown on
    predictors: tuple[Predictor, ...]
    options: ForestOptions
    grown: GrownForest
    norm_votes: bool
    generator: Generator | None  # None for the session's
    # From new data to the predictors' columns, and which rows are complete.
    select: Callable[[Any], tuple[pd.DataFrame, np.ndarray]] = field(compare=False)

    @property
    def classes(self) -> pd.Index:
        """The response's levels."""
        return self.y.cat.categories

    @property
    def ntree(self) -> int:
        """The number of trees."""
        return int(self.options.ntree)

    @property
    def mtry(self) -> int:
        """The number of predictors drawn at each node."""
        return self.grown.mtry

    @property
    def predicted(self) -> pd.Series:
        """Each row's out-of-bag class; missing if it was never out of bag."""
        return self._as_factor(self.grown.out_of_bag_classes, self.y.index)

    @property
    def votes(self) -> pd.DataFrame:
        """Each row's out-of-bag votes: shares, or counts with `norm_votes=False`."""
        counts = pd.DataFrame(self.grown.out_of_bag_votes.astype(np.int64), self.y.index, self.classes)
        return _shares(counts) if self.norm_votes else counts

    @property
    def oob_times(self) -> pd.Series:
        """How often each row was out of bag."""
        return pd.Series(self.grown.out_of_bag_votes.sum(axis=1), self.y.index)

    @property
    def err_rate(self) -> pd.DataFrame:
        """The out-of-bag error of the first 1, 2, … trees: over all rows ("OOB"), and in each class."""
        return pd.DataFrame(self.grown.error_rates, columns=["OOB", *self.classes])

    @property
    def confusion(self) -> pd.DataFrame:
        """True classes (rows) against out-of-bag classes (columns), and "class.error"."""
        predicted = self.grown.out_of_bag_classes
        counts = np.zeros((len(self.classes),) * 2, np.int64)
        np.add.at(counts, (self.y.cat.codes.to_numpy()[predicted >= 0], predicted[predicted >= 0]), 1)
        table = pd.DataFrame(counts, self.classes, list(self.classes))
        return table.assign(**{"class.error": 1 - np.diag(counts) / table.sum(axis=1)})

    @property
    def importance(self) -> pd.DataFrame:
        """R's `$importance`: the Gini decrease, after the unscaled accuracy losses if `importance=True`."""
        gini = self._by_predictor(self.grown.mean_decrease_gini, [GINI])
        if self.grown.mean_decrease_accuracy is None:
            return gini
        accuracy = self._by_predictor(self.grown.mean_decrease_accuracy, [*self.classes, ACCURACY])
        return pd.concat([accuracy, gini], axis=1)

    @property
    def importance_sd(self) -> pd.DataFrame | None:
        """The standard errors of the accuracy losses, if `importance=True`."""
        errors = self.grown.mean_decrease_accuracy_sd
        return None if errors is None else self._by_predictor(errors, [*self.classes, ACCURACY])

    @property
    def inbag(self) -> pd.DataFrame | None:
        """How often each row was drawn for each tree, if `keep_inbag=True`."""
        return None if self.grown.in_bag is None else pd.DataFrame(self.grown.in_bag, self.y.index)

    def predict(
        self,
        newdata: Any = None,
        type: str = "response",
        *,
        norm_votes: bool = True,
        cutoff: ByLevel | None = None,
        generator: Generator | None = None,
        **others: Any,
    ) -> pd.Series | pd.DataFrame:
        """Classes ("response"), their shares of the votes ("prob"), or "vote": counts if not `norm_votes`.

        Without `newdata` the result is out of bag, and `cutoff` is ignored. Tied classes are settled by the draws
        that would come next, but the generator (by default the fit's own) does not move.
        """
        refuse_other_options("predict", others, not_ported=("predict_all", "proximity", "nodes"))
        if type not in PREDICTION_TYPES:
            raise InputError(f"type must be 'response', 'prob' or 'vote', not {type!r}.")
        if newdata is None:
            classes, votes = self.predicted, self.votes
        else:
            classes, votes = self._vote_on(newdata, cutoff, generator or self.generator or current_generator())
        if PREDICTION_TYPES[type] == "response":
            return classes
        return _shares(votes) if norm_votes or type == "prob" else votes

    def kept_trees(self) -> Trees:
        """The trees, as the kernels store them."""
        if self.grown.trees is None:
            raise InputError("This forest kept no trees. Grow it without keep_forest=False.")
        return self.grown.trees

    def __repr__(self) -> str:
        return (
            f"Classification forest of {self.ntree} trees, trying {self.mtry} predictors at each split\n"
            f"OOB estimate of error rate: {self.grown.error_rates[-1, 0]:.2%}\n{self.confusion}"
        )

    def _vote_on(self, newdata: Any, cutoff: ByLevel | None, generator: Generator) -> tuple[pd.Series, pd.DataFrame]:
        cutoffs = self.grown.cutoffs if cutoff is None else checked_cutoffs(cutoff, self.classes)
        frame, complete = self.select(newdata)
        values = encode(self.predictors, frame[complete], self.options.r_version)
        votes = count_votes(self.kept_trees(), self.predictors, values, len(self.classes))
        codes = np.full(len(frame), -1)
        codes[complete] = elect_classes(votes, cutoffs, self.options, generator)
        table = pd.DataFrame(votes.astype(np.int64), np.flatnonzero(complete), self.classes)
        return self._as_factor(codes, frame.index), table.reindex(range(len(frame))).set_axis(frame.index)

    def _as_factor(self, codes: np.ndarray, index: pd.Index) -> pd.Series:
        return pd.Series(pd.Categorical.from_codes(codes, self.classes), index)

    def _by_predictor(self, values: np.ndarray, columns: list[Any]) -> pd.DataFrame:
        return pd.DataFrame(values, [predictor.name for predictor in self.predictors], columns)


def _shares(votes: pd.DataFrame) -> pd.DataFrame:
    with np.errstate(invalid="ignore"):
        return votes / votes.to_numpy().sum(axis=1, keepdims=True)
