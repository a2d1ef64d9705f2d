"""caret's `createFolds`: cross-validation, with each fold in turn held out."""

from functools import partial
from typing import Literal

import pandas as pd
from pydantic import Field

from rparity import r
from rparity.errors import InputError
from rparity.r.random.generator import Generator
from rparity.study.columns import Dataset
from rparity.study.r_script.spelling import column
from rparity.study.splitters.base import Split, SplitSpec, Splitter


class FoldsSpec(SplitSpec):
    method: Literal["folds"]
    folds: int = Field(10, ge=2)
    r_packages = ("caret",)
    remedy = "Lower split.folds, or use more rows."

    @property
    def per_iteration(self) -> int:
        return self.folds

    def build(self, data: Dataset) -> Splitter:
        target = data.frame[data.target]
        if (fewest := target.value_counts().min()) < self.folds:
            raise InputError(
                f"split.folds is {self.folds:,}, but the smaller class of {data.target!r} has {fewest:,} rows, and "
                f"each fold needs one. {self.remedy}"
            )
        return Splitter(
            partial(_draw, target, self.folds),
            f"createFolds({column('data', data.target)}, k = {self.folds}, returnTrain = TRUE)",
            f"Each iteration deals each class into {self.folds:,} folds, and holds out each fold in turn",
            1 / self.folds,
        )


def _draw(target: pd.Series, folds: int, generator: Generator) -> list[Split]:
    drawn = r.create_folds(target, folds, return_train=True, generator=generator)
    return [Split.developing_on(rows, len(target)) for rows in drawn.values()]
