"""pROC's `roc`."""

import numpy as np

from rparity.errors import InputError, NotPortedError
from rparity.r.roc_curves.curve import RocCurve, roc
from rparity.r.saved.models.parts import Parts
from rparity.r.saved.values.vectors import NUMERIC_KINDS, as_doubles

# The area is computed again, and may be summed in another order than by the version of pROC that saved it.
AREA_TOLERANCE = 1e-12


def saved_curve(model: Parts) -> RocCurve:
    if "percent" in model and model.number("percent"):
        raise NotPortedError("A ROC curve with percent = TRUE is not ported.")
    bounds = model["auc"].attribute("partial.auc")
    if bounds.kind in NUMERIC_KINDS and as_doubles(bounds).any():
        raise NotPortedError("A ROC curve saved with partial.auc is not ported: its $auc is not the whole area.")
    rows, direction = model.arrays("original.response", "original.predictor", "levels"), model.text("direction")
    if len(rows) == 3:
        curve = roc(rows["original.response"], rows["original.predictor"], rows["levels"], direction)
    else:
        controls, cases = model.numbers("controls"), model.numbers("cases")
        levels = rows.get("levels", np.array([0, 1]))
        curve = roc(levels.repeat([controls.size, cases.size]), np.append(controls, cases), levels, direction)
    if "auc" in model and not abs(curve.auc - model.number("auc")) <= AREA_TOLERANCE:
        raise InputError("The saved curve's scores do not give its $auc, so it was damaged or edited.")
    return curve
