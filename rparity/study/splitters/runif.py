"""A uniform draw for each row, as in the article's script."""

from functools import partial
from typing import Literal

import numpy as np

from rparity.r.random.generator import Generator
from rparity.study.columns import Dataset
from rparity.study.r_script.spelling import literal
from rparity.study.splitters.base import HoldoutSpec, Split, Splitter


class RunifSpec(HoldoutSpec):
    method: Literal["runif"]

    def build(self, data: Dataset) -> Splitter:
        return Splitter(
            partial(_draw, len(data.frame), self.holdout),
            f"which(runif(nrow(data)) > {literal(self.holdout)})",
            f"A row is held out where its uniform draw is at most {self.holdout:g}",
            self.holdout,
        )


def _draw(row_count: int, holdout: float, generator: Generator) -> list[Split]:
    held_out = generator.runif(row_count) <= holdout
    return [Split(np.flatnonzero(~held_out), np.flatnonzero(held_out))]
