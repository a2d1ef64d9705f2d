"""The random forest: R's own, drawn from the same stream as the splits."""

import numpy as np

from rparity.r.forest.formulas import forest_data
from rparity.r.forest.growing import GrownForest, grow_forest
from rparity.r.forest.options import ForestOptions
from rparity.r.random.generator import Generator
from rparity.study import values
from rparity.study.checksum import checksum
from rparity.study.model import Model, Row, Scored, Scores
from rparity.study.prepare import Prepared
from rparity.study.spec import ForestSpec
from rparity.study.split import Split


class Forest(Model):
    """Scored, as in the script, by the probability of the first class, which is not the event."""

    spec: ForestSpec
    draws = True
    terms = values.IMPORTANCE
    terms_label = "Mean decrease in Gini impurity"

    def __init__(self, spec: ForestSpec, data: Prepared) -> None:
        self.spec = spec
        options = spec.options()
        self.data = forest_data(spec.formula, data.frame, options.pop("strata", None), data.spec.r_version)
        self.options = ForestOptions(**options, r_version=data.spec.r_version)
        self.predictors = [str(predictor.name) for predictor in self.data.predictors]

    def run(self, split: Split, generator: Generator, score_development: bool = False) -> Scored:
        forest = grow_forest(self.data, split.development, split.holdout, self.options, generator)
        development = first_class_share(forest.out_of_bag_votes) if score_development else None
        return Scored(forest.holdout_probabilities[:, 0], development, self._tables(forest))

    def definition(self) -> str:
        options = {"ntree": self.spec.ntree} | self.spec.options()
        return ", ".join([self.spec.formula, *(f"{name} = {value}" for name, value in options.items())])

    def event_scores(self, scores: Scores) -> Scores:
        return 1 - scores

    def _tables(self, forest: GrownForest) -> dict[str, Row]:
        votes = {
            "out_of_bag": checksum(forest.out_of_bag_votes[:, 0]),
            "holdout": checksum(np.rint(forest.holdout_probabilities[:, 0] * self.spec.ntree)),
        }
        tables: dict[str, Row] = {values.VOTES: votes, self.terms: self._by_predictor(forest.mean_decrease_gini)}
        if forest.mean_decrease_accuracy is not None:
            tables[values.ACCURACY] = self._by_predictor(forest.mean_decrease_accuracy[:, -1])
        return tables

    def _by_predictor(self, measures: np.ndarray) -> Row:
        return dict(zip(self.predictors, measures.tolist(), strict=True))


def first_class_share(votes: np.ndarray) -> Scores:
    """Missing for a row that no tree voted on."""
    with np.errstate(invalid="ignore"):
        return votes[:, 0] / votes.sum(axis=1)


class StreamKeeper(Forest):
    """R's forest, grown beside scikit-learn's, because the next split starts where its draws end."""

    @property
    def name(self) -> str:
        return keeper_name(self.spec.name)


def keeper_name(model_name: str) -> str:
    # No model's name holds a line break, so this one cannot collide.
    return f"{model_name}\nas R grows it"
