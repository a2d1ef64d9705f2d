"""What every way to split gives the study."""

from abc import abstractmethod
from collections.abc import Callable
from typing import ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from rparity.r.random.generator import Generator
from rparity.study.columns import ColumnNames, Dataset
from rparity.study.sections import Section

Rows = NDArray[np.intp]


class Split(NamedTuple):
    """Positions from 0, in the order that R has the rows."""

    development: Rows
    holdout: Rows

    @classmethod
    def developing_on(cls, numbers: NDArray[np.integer], row_count: int) -> Self:
        """From R's row numbers, which start at 1."""
        development = numbers.astype(np.intp) - 1
        return cls(development, np.delete(np.arange(row_count), development))


class Splitter(NamedTuple):
    """A way to split, made ready for one data set.

    `draw` gives one iteration's splits. In R, `r_rows` are the development rows, or with several splits in an
    iteration a list of them; `r_before` runs once, as the last step of preparing the data. `identity` is what the
    splits rest on, beyond the keys and the prepared data.
    """

    draw: Callable[[Generator], list[Split]]
    r_rows: str
    description: str
    holdout_share: float
    r_before: str = ""
    identity: str | None = None


class SplitSpec(Section):
    """The keys of `[split]`. `remedy` is for a sample that lacks a class."""

    method: str
    is_random: ClassVar[bool] = True
    r_packages: ClassVar[tuple[str, ...]] = ()
    remedy: ClassVar[str] = "Change split.holdout, or use more rows."

    @property
    def per_iteration(self) -> int:
        return 1

    @property
    def own_columns(self) -> list[str]:
        """Those that say how to split, and so are no predictors."""
        return []

    def named(self, names: ColumnNames) -> Self:
        """With its columns as the file spells them."""
        return self

    @abstractmethod
    def build(self, data: Dataset) -> Splitter: ...


class HoldoutSpec(SplitSpec):
    holdout: float = Field(0.3, gt=0, lt=1)
