"""caret's `createDataPartition`: the same share of each class."""

from functools import partial
from typing import Literal

import pandas as pd

from rparity import r
from rparity.r.random.generator import Generator
from rparity.study.columns import Dataset
from rparity.study.r_script.spelling import column, literal
from rparity.study.splitters.base import HoldoutSpec, Split, Splitter


class PartitionSpec(HoldoutSpec):
    method: Literal["partition"]
    r_packages = ("caret",)

    def build(self, data: Dataset) -> Splitter:
        return Splitter(
            partial(_draw, data.frame[data.target], self.holdout),
            f"createDataPartition({column('data', data.target)}, p = 1 - {literal(self.holdout)}, list = FALSE)[, 1]",
            f"A sample of {100 * (1 - self.holdout):g}% of each class is drawn, and the rest are held out",
            self.holdout,
        )


def _draw(target: pd.Series, holdout: float, generator: Generator) -> list[Split]:
    return [Split.developing_on(r.create_data_partition(target, p=1 - holdout, generator=generator), len(target))]
