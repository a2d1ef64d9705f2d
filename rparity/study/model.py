"""What every kind of model gives the script's loop."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rparity.r.random.generator import Generator
from rparity.study.spec import ModelSpec
from rparity.study.split import Split

Scores = NDArray[np.float64]
Row = Mapping[str, float]


class Scored(NamedTuple):
    """A model's scores as the script has them, and this split's row of each of its tables."""

    holdout: Scores
    development: Scores | None
    tables: dict[str, Row]


class Model(ABC):
    spec: ModelSpec
    draws: ClassVar[bool] = False  # whether fitting moves the random stream
    gives_probabilities: ClassVar[bool] = True
    terms: ClassVar[str]  # the table that has a number for each predictor
    terms_label: ClassVar[str]

    @property
    def name(self) -> str:
        return self.spec.name

    @abstractmethod
    def run(self, split: Split, generator: Generator, score_development: bool = False) -> Scored:
        """Fit on the development rows, and score the holdout."""

    @abstractmethod
    def definition(self) -> str:
        """The model in one line."""

    def event_scores(self, scores: Scores) -> Scores:
        """The scores, turned if need be so that a higher one is meant to be the event."""
        return scores
