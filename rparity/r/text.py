"""Columns of text on pandas 2.2 and 3 alike. Before pandas 3, `dtype="str"` spells a missing value "None"."""

from typing import Any

import numpy as np
import pandas as pd


def text_array(texts: Any) -> Any:
    """Texts in the type that pandas itself gives them, with NaN for the missing ones."""
    values = np.array(texts, object)
    values[pd.isna(values)] = np.nan
    has_own_type = isinstance(pd.api.types.pandas_dtype("str"), pd.StringDtype)
    return pd.array(values, dtype="str") if has_own_type else values
