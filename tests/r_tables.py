"""Tables and attempts as fixtures/formula/_tables.R stores them."""

import numpy as np
import pandas as pd


def table_of(stored):
    return pd.DataFrame({name: _column(**column) for name, column in stored.items()})


def _column(kind, levels, values):
    if kind in ("factor", "ordered"):
        return pd.Categorical(values, levels, ordered=kind == "ordered")
    dtypes = {"numeric": "float64", "character": "str", "integer": "Int64", "logical": "boolean"}
    return pd.array(values, dtypes[kind])


def numbers(values):
    """R's numbers, with NaN for NA."""
    return np.array(values, float)
