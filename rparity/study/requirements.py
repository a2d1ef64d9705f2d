"""What each model needs of its columns, checked before the first split, so that a message has the line."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rparity.errors import InputError
from rparity.r.formula.terms import expand_terms
from rparity.study.names import blaming
from rparity.study.spec import ForestSpec, GlmSpec, ModelSpec, StudySpec, UnitWeightsSpec
from rparity.tables.checks import refuse_spoilt_numbers, require_finite, require_numbers
from rparity.tables.table import Table

MAX_LEVELS = 500


def used_columns(model: ModelSpec, frame: pd.DataFrame) -> list[str]:
    if isinstance(model, UnitWeightsSpec):
        return [name for name, sign in model.signs.items() if sign]
    strata = [model.strata] if isinstance(model, ForestSpec) and model.strata else []
    return [*expand_terms(model.formula, frame.columns).columns, *strata]


def require_usable_columns(spec: StudySpec, table: Table, frame: pd.DataFrame, kept: NDArray[np.bool_]) -> None:
    """`frame` still has every row of the file, and `kept` marks those that the study uses."""
    for number, model in enumerate(spec.models, start=1):
        with blaming(f"model[{number}] ({model.name})"):
            for name in used_columns(model, frame):
                if name in spec.data.indicators:
                    continue
                if isinstance(frame[name].dtype, pd.CategoricalDtype):
                    _require_usable_factor(frame[name], model, spec, table)
                else:
                    require_finite(table, name, rows=kept)
                # A glm drops an incomplete row by itself, as in R.
                if not isinstance(model, GlmSpec):
                    _require_no_gap(frame[name].isna().to_numpy() & kept, name, table)


def _require_usable_factor(column: pd.Series, model: ModelSpec, spec: StudySpec, table: Table) -> None:
    name = str(column.name)
    if isinstance(model, UnitWeightsSpec):
        require_numbers(table, name)
        raise InputError(f"{name!r} is made a factor, but a sign needs a number. Use data.indicators.")
    if name not in (spec.data.target, *spec.data.factors):
        refuse_spoilt_numbers(table, name)
    if (levels := len(column.cat.categories)) > MAX_LEVELS:
        raise InputError(
            f"{name!r} has {levels:,} levels, and the limit for a predictor is {MAX_LEVELS}. Add it to data.drop."
        )


def _require_no_gap(missing: NDArray[np.bool_], name: str, table: Table) -> None:
    if missing.any():
        more = f" and in {missing.sum() - 1:,} more" if missing.sum() > 1 else ""
        raise InputError(
            f"{table.place(int(missing.argmax()))}: {name!r} is missing in this row{more}, and this model takes no "
            "missing values. Add the column to data.impute_mean or data.drop, or set data.omit_missing = true."
        )
