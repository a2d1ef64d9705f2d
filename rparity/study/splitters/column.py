"""One split that the data gives, such as development against out of time."""

import hashlib
from functools import partial
from typing import Literal, Self

import numpy as np

from rparity.r.random.generator import Generator
from rparity.study.columns import ColumnNames, Dataset, blaming
from rparity.study.indicators import r_matches, rows_matching
from rparity.study.r_script.spelling import column, literal
from rparity.study.sections import Indicator
from rparity.study.splitters.base import Split, SplitSpec, Splitter


class ColumnSpec(SplitSpec):
    method: Literal["column"]
    column: str
    development: str | bool | float
    is_random = False
    remedy = "Check split.column and split.development."

    @property
    def own_columns(self) -> list[str]:
        return [self.column]

    def named(self, names: ColumnNames) -> Self:
        return self.model_copy(update={"column": names.find("split.column", self.column)})

    def build(self, data: Dataset) -> Splitter:
        with blaming("split.column"):
            data.require_complete(self.column, "it says which sample the row is in", "Fill it in")
        rule = Indicator(column=self.column, equals=self.development)
        source = data.frame[self.column].set_axis(np.flatnonzero(data.kept))
        developing = rows_matching("split.development", rule, source, data.table)
        test = r_matches(column("data", self.column), rule, data.table, data.spec)
        shown = f"{self.development:g}" if isinstance(self.development, float) else self.development
        return Splitter(
            partial(_given, Split(np.flatnonzero(developing), np.flatnonzero(~developing))),
            "development_rows",
            f"The rows whose {self.column} is {shown} are the development sample, and the rest are held out",
            1 - float(developing.mean()),
            f"development_rows <- which({test})\ndata[{literal(self.column)}] <- NULL",
            hashlib.sha256(developing.tobytes()).hexdigest(),
        )


def _given(split: Split, generator: Generator) -> list[Split]:
    return [split]
