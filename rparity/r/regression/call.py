"""What `lm` or `glm` was called with, so that `step` can fit other formulas in the same way."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from rparity.r.arguments import Doubles
from rparity.r.regression.families import Family

# The defaults of R's glm.control; the iteration counts in fixtures/regression/glm.R pin them.
EPSILON, MAXIT = 1e-8, 25


@dataclass(frozen=True)
class ModelCall:
    table: pd.DataFrame  # empty for a model that R saved
    family: Family
    extras: Mapping[str, Doubles] = field(default_factory=dict)  # "weights" and "offset", where given, for every row
    offset_column: str | None = None  # where the offset was given by name, so that `predict` finds it in new data
    start: Doubles | None = None
    epsilon: float = EPSILON
    maxit: int = MAXIT
    is_lm: bool = False
