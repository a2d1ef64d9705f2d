"""The new rows that a glmnet is given."""

from typing import Any

import numpy as np
import pandas as pd

from rparity.errors import InputError
from rparity.r.arguments import Doubles, doubles

NAMES_SHOWN = 8


def predictor_matrix(newx: Any, names: tuple[str, ...]) -> Doubles:
    """A row for each new row, and a column for each of `names`."""
    if newx is None:
        raise InputError("A glmnet keeps no rows of its own. Give predict the matrix newx.")
    if isinstance(newx, pd.DataFrame | dict):
        table = _by_name(pd.DataFrame(newx), names)
        columns = [doubles(column, f"The column {name!r} of newx") for name, column in table.items()]
        matrix = np.array(columns).reshape(len(columns), len(table)).T
    else:
        newx = newx.toarray() if hasattr(newx, "toarray") else newx
        matrix = np.atleast_2d(doubles(newx, "newx").reshape(np.shape(newx), order="F"))
    if matrix.shape[1:] != (len(names),):
        raise InputError(f"newx must have the model's {len(names):,} columns, not the shape {matrix.shape}.")
    return matrix


def _by_name(table: pd.DataFrame, names: tuple[str, ...]) -> pd.DataFrame:
    absent = [name for name in names if name not in table.columns]
    if not absent and len(set(names)) == len(names):
        return table[list(names)]
    in_place = all(given == name or given not in names for given, name in zip(table.columns, names, strict=False))
    if len(table.columns) != len(names) or not in_place:
        raise InputError(
            f"newx lacks the columns {absent[:NAMES_SHOWN]}. A glmnet stores no formula: give it the columns of the "
            "model matrix, as r.model_matrix makes them."
        )
    return table


def offset_matrix(newoffset: Any, row_count: int, response_count: int) -> Doubles:
    if newoffset is None:
        raise InputError("The model was fitted with an offset, so predict needs newoffset.")
    values = doubles(newoffset, "newoffset")
    if values.size != row_count * response_count:
        raise InputError(f"newoffset has {values.size:,} values, but {row_count * response_count:,} are needed.")
    return values.reshape((row_count, response_count), order="F")
