"""R's `lm` and `glm`."""

from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rparity.errors import InputError
from rparity.r.arguments import doubles, refuse_options, whole_number
from rparity.r.formula.formula import Formula
from rparity.r.formula.frame import as_table, row_numbers
from rparity.r.regression import messages
from rparity.r.regression.call import EPSILON, MAXIT, ModelCall
from rparity.r.regression.families import Family, family_named
from rparity.r.regression.formula_fitting import fit_glm, fit_lm
from rparity.r.regression.glm_fit import GlmFit
from rparity.r.regression.lm_fit import LmFit

MAX_ITERATIONS = 10_000


def glm(
    formula: str | Formula,
    data: Any,
    family: str = "gaussian",
    link: str | None = None,
    *,
    weights: Any = None,
    offset: Any = None,
    start: Any = None,
    epsilon: float = EPSILON,
    maxit: int = MAXIT,
    warn: bool = True,
    **unported: Any,
) -> GlmFit:
    """`glm(formula, family(link), data, weights, offset = , start = , epsilon = , maxit = )`.

    Rows with an NA are omitted and unused levels dropped. Of dependent columns, the later gets a NaN coefficient.

    Args:
        formula: R's formula as text, such as "default ~ age + log(income)". A binomial response is 0/1, a share, a
            factor whose first level is the failure, or `cbind(successes, failures)`.
        data: A data frame, or a dict of columns, of n rows.
        family: "gaussian", "binomial", "poisson", "Gamma", "quasibinomial" or "quasipoisson".
        link: The link's name in R; by default the family's own.
        weights: The prior weights: n numbers, read by position, or the name of a column.
        offset: Added to the linear predictor: n numbers, read by position, or the name of a column.
        start: A first value for each coefficient.
        epsilon: The fit stops when the deviance changes by less than this share of itself plus 0.1.
        maxit: The most iterations.
        warn: Whether to raise R's warnings, as RWarning. The fit's `warnings` keeps them either way.
    """
    refuse_options("glm", unported)
    if not (isinstance(epsilon, Real) and 0 < epsilon < np.inf):
        raise InputError(f"epsilon must be a number above 0, not {epsilon!r}.")
    call = replace(
        _call(data, family_named(family, link), weights, offset),
        start=None if start is None else doubles(start, "start").copy(),
        epsilon=float(epsilon),
        maxit=whole_number(maxit, "maxit", 1, MAX_ITERATIONS),
    )
    fit = fit_glm(formula, call)
    if warn:
        messages.give(fit.warnings)
    return fit


def lm(
    formula: str | Formula, data: Any, *, weights: Any = None, offset: Any = None, warn: bool = True, **unported: Any
) -> LmFit:
    """`lm(formula, data, weights = , offset = )`.

    Rows with an NA are omitted and unused levels dropped. Of dependent columns, the later gets a NaN coefficient.

    Args:
        formula: R's formula as text, such as "amount ~ age * housing", with one numeric or logical response.
        data: A data frame, or a dict of columns, of n rows.
        weights: Inversely proportional to each row's variance: n numbers, read by position, or the name of a column.
        offset: A term whose coefficient is 1: n numbers, read by position, or the name of a column.
        warn: Whether to raise R's warnings, as RWarning. The fit's `warnings` keeps them either way.
    """
    refuse_options("lm", unported)
    fit = fit_lm(formula, replace(_call(data, family_named("gaussian", None), weights, offset), is_lm=True))
    if warn:
        messages.give(fit.warnings)
    return fit


def _call(data: Any, family: Family, weights: Any, offset: Any) -> ModelCall:
    # A fit must not see later edits of its table. With copy-on-write, as from pandas 3, that takes no copy.
    table = as_table(data).copy(deep=pd.__version__.startswith("2."))
    given = {"weights": weights, "offset": offset}
    extras = {name: row_numbers(values, table, name).copy() for name, values in given.items() if values is not None}
    return ModelCall(table, family, extras, offset if isinstance(offset, str) else None)
