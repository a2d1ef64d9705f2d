"""R's `table`."""

import math
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rparity.errors import InputError
from rparity.r.arguments import one_of
from rparity.r.factors import as_factor
from rparity.r.text import text_array

MOST_CELLS = 50_000_000


def table(*vectors: Any, use_na: str = "no", collation: str = "ICU") -> Any:
    """`table(..., useNA)`: counts for every level, or every combination of levels, in R's order.

    Args:
        vectors: One or more vectors of one length, paired by position; or a data frame, which stands for its columns. A
            factor keeps its unused levels.
        use_na: Whether missing values get a level: "no", "ifany" or "always".
        collation: The order of text: "ICU" as R in an English or C.UTF-8 locale, or "C" by code point.

    Returns:
        For one vector a Series; for two a data frame, the first along the rows; for more a Series with a MultiIndex.
    """
    one_of(use_na, ("no", "ifany", "always"), "use_na")
    if len(vectors) == 1 and isinstance(vectors[0], pd.DataFrame):
        vectors = tuple(column for _, column in vectors[0].items())
    if not vectors:
        raise InputError("table needs at least one vector to count.")
    codes, margins = zip(*(_margin(vector, use_na, collation) for vector in vectors), strict=True)
    if len(lengths := {len(column) for column in codes}) > 1:
        raise InputError(f"The vectors of a table must have one length, not {sorted(lengths)}.")
    shape = [len(margin) for margin in margins]
    if (cells := math.prod(shape)) > MOST_CELLS:
        raise InputError(f"This table would have {cells:,} cells; the limit is {MOST_CELLS:,}.")
    stacked = np.array(codes)
    counts = np.bincount(np.ravel_multi_index(stacked[:, (stacked >= 0).all(axis=0)], shape), minlength=cells)
    if len(margins) == 2:
        return pd.DataFrame(counts.reshape(shape), *margins)
    return pd.Series(counts, margins[0] if len(margins) == 1 else pd.MultiIndex.from_product(margins))


def _margin(vector: Any, use_na: str, collation: str) -> tuple[NDArray[np.int64], pd.Index]:
    values = as_factor(vector, collation)
    codes, levels = values.codes.astype(np.int64), list(values.categories)
    if use_na == "always" or (use_na == "ifany" and (codes < 0).any()):
        codes[codes < 0] = len(levels)
        levels.append(None)
    return codes, pd.Index(text_array(levels), name=getattr(vector, "name", None))
