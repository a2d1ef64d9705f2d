"""The linear predictor of a fitted model on new rows."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from rparity.errors import InputError
from rparity.r.arguments import Doubles
from rparity.r.formula.frame import as_table, row_numbers
from rparity.r.formula.new_data import new_variables, total_offset
from rparity.r.regression import messages
from rparity.r.regression.fitting import linear_predictor

if TYPE_CHECKING:
    from rparity.r.regression.fit import GlmFit


def predict_link(fit: "GlmFit", newdata: Any, offset: Any) -> tuple[Doubles, list[str]]:
    """The linear predictor for each row of `newdata`, and R's warnings."""
    table = as_table(newdata, "newdata")
    variables, notes = new_variables(fit.frame, table)
    x, coefficients, kept = (fit.design.matrix(variables, len(table)), fit.solution.coefficients, fit.solution.kept)
    if not kept.all():
        x, coefficients = x[:, kept], coefficients[kept]
        notes.append(messages.RANK_DEFICIENT)
    eta = linear_predictor(x, coefficients)
    offsets = total_offset(fit.frame, variables, _given_offset(fit, table, offset))
    return eta if offsets is None else eta + offsets, notes


def _given_offset(fit: "GlmFit", table: pd.DataFrame, offset: Any) -> Doubles | None:
    fitted = fit.call.extras.get("offset")
    if fitted is None and offset is not None:
        raise InputError("The model was fitted without offset=, so predict takes none.")
    if offset is None:
        offset = fit.call.offset_column
    if offset is not None:
        return row_numbers(offset, table, "offset")
    if fitted is not None and len(fitted) != len(table):
        raise InputError(
            "The model's offset is a vector for the rows that it was fitted on. Give predict an offset= "
            "for the new rows, or put offset() in the formula."
        )
    return fitted  # as R does, which evaluates the same vector again
