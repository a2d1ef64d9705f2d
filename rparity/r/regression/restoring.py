"""Fits from the components of a model that R saved, with no training data."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rparity.errors import InputError
from rparity.r.formula.design import Design
from rparity.r.formula.frame import ModelFrame
from rparity.r.long_arithmetic import long_sum
from rparity.r.regression.call import ModelCall
from rparity.r.regression.families import family_named
from rparity.r.regression.glm_fit import GlmFit
from rparity.r.regression.lm_fit import LmFit

ROW_VECTORS = ("residuals", "fitted.values", "weights", "prior.weights", "linear.predictors", "y")


def restored_lm(
    frame: ModelFrame, design: Design, components: Mapping[str, Any], offset_column: str | None = None
) -> LmFit:
    """`components` go by their names in R, with the matrix `fit$qr$qr` as "qr". Only "coefficients" is needed."""
    parts = _checked(components, design)
    if "residuals" in parts:
        parts["deviance"] = long_sum((np.sqrt(parts.get("weights", 1.0)) * parts["residuals"]) ** 2)
        if "fitted.values" in parts:
            parts.setdefault("y", parts["fitted.values"] + parts["residuals"])
    call = ModelCall(pd.DataFrame(), family_named("gaussian", None), offset_column=offset_column, is_lm=True)
    return LmFit(call, frame, design, parts)


def restored_glm(
    frame: ModelFrame,
    design: Design,
    components: Mapping[str, Any],
    family: str,
    link: str,
    offset_column: str | None = None,
) -> GlmFit:
    """As `restored_lm`, with the names of the family and of its link."""
    call = ModelCall(pd.DataFrame(), family_named(family, link), offset_column=offset_column)
    parts = _checked(components, design)
    if "y" not in parts and parts.keys() >= {"fitted.values", "residuals", "linear.predictors"}:
        parts["y"] = parts["fitted.values"] + parts["residuals"] * call.family.link.slope(parts["linear.predictors"])
    return GlmFit(call, frame, design, parts)


def _checked(components: Mapping[str, Any], design: Design) -> dict[str, Any]:
    """Scripts shrink a model by emptying a component as well as by removing it."""
    parts = {name: value for name, value in components.items() if value is not None and np.size(value)}
    parts["coefficients"] = components.get("coefficients", ())
    for name in parts.keys() & {"coefficients", "effects", *ROW_VECTORS}:
        parts[name] = np.array(parts[name], np.float64).ravel()
    for name in parts.keys() & {"deviance", "null.deviance", "aic", "df.residual", "iter", "converged"}:
        parts[name] = np.ravel(parts[name])[0]
    if len(parts["coefficients"]) != len(design.names):
        raise InputError(f"The saved model's coefficients do not match its {len(design.names)} columns.")
    if len({len(parts[name]) for name in parts.keys() & ROW_VECTORS}) > 1:
        raise InputError("The saved model's vectors differ in length, so it was damaged or edited.")
    return parts
