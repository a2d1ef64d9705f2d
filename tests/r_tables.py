"""Tables and attempts as fixtures/formula/_tables.R stores them."""

import numpy as np
import pandas as pd

from rparity.r.text import text_array


def table_of(stored):
    return pd.DataFrame({name: _column(**column) for name, column in stored.items()})


def _column(kind, levels, values):
    if kind in ("factor", "ordered"):
        return pd.Categorical(values, levels, ordered=kind == "ordered")
    if kind == "character":
        return text_array(values)
    dtypes = {"numeric": "float64", "integer": "Int64", "logical": "boolean"}
    return pd.array(values, dtypes[kind])


def numbers(values):
    """R's numbers, with NaN for NA."""
    return np.array(values, float)
