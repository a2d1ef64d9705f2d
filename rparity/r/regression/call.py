"""What `glm` was called with, so that `step` can fit other formulas in the same way."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from rparity.r.arguments import Doubles
from rparity.r.regression.families import Family


@dataclass(frozen=True)
class GlmCall:
    table: pd.DataFrame
    family: Family
    extras: Mapping[str, Doubles]  # "weights" and "offset", where given, for every row of the table
    offset_column: str | None  # where the offset was given by name, so that `predict` finds it in new data
    start: Doubles | None
    epsilon: float
    maxit: int
