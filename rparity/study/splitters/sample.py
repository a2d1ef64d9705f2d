"""A sample of a fixed size, in the order drawn."""

import math
from functools import partial
from typing import Literal

from rparity.r.random.generator import Generator
from rparity.study.columns import Dataset
from rparity.study.r_script.spelling import literal
from rparity.study.splitters.base import HoldoutSpec, Split, Splitter


class SampleSpec(HoldoutSpec):
    method: Literal["sample"]

    def build(self, data: Dataset) -> Splitter:
        return Splitter(
            partial(_draw, len(data.frame), self.holdout),
            f"sample(nrow(data), floor((1 - {literal(self.holdout)}) * nrow(data)))",
            f"A sample of {100 * (1 - self.holdout):g}% of the rows is drawn, and the rest are held out",
            self.holdout,
        )


def _draw(row_count: int, holdout: float, generator: Generator) -> list[Split]:
    return [Split.developing_on(generator.sample(row_count, math.floor((1 - holdout) * row_count)), row_count)]
