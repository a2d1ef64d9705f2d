"""R's `anova`: the terms of one model in order, or several models side by side."""

import math
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from rparity.errors import InputError, NotPortedError
from rparity.r.arguments import one_of, refuse_options
from rparity.r.formula.vectors import Vector
from rparity.r.regression import messages
from rparity.r.regression.fitting import solve
from rparity.r.regression.linear_fit import LinearFit, require_fit

# In the order: residual degrees of freedom, residual deviance, and the fall in each.
LM_COLUMNS = ("Res.Df", "RSS", "Df", "Sum of Sq")
GLM_COLUMNS = ("Resid. Df", "Resid. Dev", "Df", "Deviance")
OWN_TEST = "default"


def anova(
    fit: LinearFit, *others: LinearFit, test: str | None = OWN_TEST, dispersion: float | None = None, **unported: Any
) -> pd.DataFrame:
    """`anova(fit, ..., test = , dispersion = )`, for models from `lm` or from `glm`.

    Args:
        fit: Alone, its terms are added in their order, so a term's row depends on those before it.
        others: More models of the same kind, response and rows. Each is compared with the one before it.
        test: "F", "Chisq" (or "LRT"), "Cp" or None. The default is "F" for `lm` and, as before R 4.4, None for
            `glm`. One `lm` always gets F tests.
        dispersion: The known variance, which R calls `scale` for `lm`; by default that of the largest model.

    Returns:
        R's table under R's column names, with NaN for its blanks. The rows are the terms, or the models from 1.
    """
    refuse_options("anova", unported)
    fits = (fit, *others)
    for one in fits:
        require_fit(one, "anova")
    test = _test_of(fits, test)
    if dispersion is not None and not (isinstance(dispersion, Real) and 0 < dispersion < math.inf):
        raise InputError(f"dispersion must be a number above 0, not {dispersion!r}.")
    notes: list[str] = []
    with np.errstate(all="ignore"):
        if fit.call.is_lm and not others:
            table = _variance_by_term(fit, notes)
        else:
            table = _by_model(fits) if others else _deviance_by_term(fit, notes)
            largest = min(fits, key=lambda one: one.df_residual)
            if dispersion is None and not fit.call.is_lm and (test or not others):
                notes += largest.dispersion_warnings
            if test is not None:
                scale = largest.dispersion if dispersion is None else dispersion
                # Between models, R takes a given dispersion as estimated on the largest one's degrees of freedom.
                is_fixed = not fit.call.is_lm and (scale == 1 or (dispersion is not None and not others))
                _add_test(table, largest, test, scale, is_fixed, notes)
    messages.give(notes)
    return table


def _test_of(fits: tuple[LinearFit, ...], test: str | None) -> str | None:
    if len({fit.call.is_lm for fit in fits}) > 1:
        raise NotPortedError("anova of an lm beside a glm is not ported. Fit both with the same function.")
    if test == "Rao":
        raise NotPortedError("anova with Rao's score test is not ported. Use test='Chisq'.")
    if test == OWN_TEST:
        return "F" if fits[0].call.is_lm else None
    one_of(test, ("F", "Chisq", "Chi", "LRT", "Cp", None), "test")
    return test


def _variance_by_term(fit: LinearFit, notes: list[str]) -> pd.DataFrame:
    terms = np.array(fit.design.assign, np.intp)[fit.kept]
    effects = fit.component("effects")[: fit.rank] if fit.rank else np.empty(0)
    shown = np.unique(terms[terms > 0])
    table = pd.DataFrame(
        {
            "Df": [*np.bincount(terms)[shown], fit.df_residual],
            "Sum Sq": [*np.bincount(terms, effects**2)[shown], fit.deviance],
        },
        [*(fit.term_labels[term - 1] for term in shown), "Residuals"],
    )
    table["Mean Sq"] = table["Sum Sq"] / table["Df"]
    table["F value"] = table["Mean Sq"].iloc[:-1] / fit.dispersion
    table["Pr(>F)"] = special.fdtrc(table["Df"], fit.df_residual, table["F value"])
    notes += [messages.PERFECT_ANOVA] * fit.is_all_but_exact
    return table


def _deviance_by_term(fit: LinearFit, notes: list[str]) -> pd.DataFrame:
    # R fits each part to the shares and the prior weights, and so starts as for a response that was not counted.
    shares = fit.family.response(Vector("double", fit.y), fit.problem.response.weights, "the response")
    problem = replace(fit.problem, response=shares)
    terms, labels = np.array(fit.design.assign), fit.term_labels
    parts = [solve(replace(problem, x=problem.x[:, terms <= last])) for last in range(1, len(labels))]
    notes += [note for part in parts for note in (*problem.response.warnings, *part.warnings)]
    solutions = [*parts, fit.solution] if labels else []
    freedoms = np.array([fit.nobs - fit.design.intercept, *(fit.nobs - part.rank for part in solutions)])
    deviances = np.array([fit.component("null.deviance"), *(part.deviance for part in solutions)])
    columns = {
        "Df": -np.diff(freedoms, prepend=np.nan),
        "Deviance": np.maximum(0, -np.diff(deviances, prepend=np.nan)),
        "Resid. Df": freedoms,
        "Resid. Dev": deviances,
    }
    return pd.DataFrame(columns, ["NULL", *labels])


def _by_model(fits: tuple[LinearFit, ...]) -> pd.DataFrame:
    if len(responses := dict.fromkeys(fit.frame.terms.variable_labels[0] for fit in fits)) > 1:
        raise InputError(f"The models must have one response, but have {' and '.join(responses)}.")
    if len(sizes := dict.fromkeys(f"{fit.row_count:,}" for fit in fits)) > 1:
        raise InputError(
            f"The models use {' and '.join(sizes)} rows, so they cannot be compared. "
            "Remove the rows with missing values first."
        )
    freedoms, deviances = np.array([fit.df_residual for fit in fits]), np.array([fit.deviance for fit in fits])
    columns = (freedoms, deviances, 0 - np.diff(freedoms, prepend=np.nan), 0 - np.diff(deviances, prepend=np.nan))
    names = LM_COLUMNS if fits[0].call.is_lm else GLM_COLUMNS
    return pd.DataFrame(dict(zip(names, columns, strict=True)), range(1, len(fits) + 1))


def _add_test(
    table: pd.DataFrame, largest: LinearFit, test: str, scale: float, is_fixed: bool, notes: list[str]
) -> None:
    left_df, left, df, fall = (table[name].to_numpy() for name in (LM_COLUMNS if largest.call.is_lm else GLM_COLUMNS))
    statistics = fall / df / scale
    statistics[(df == 0) | (statistics < 0)] = np.nan
    chi_square_p = special.chdtrc(abs(df), statistics * abs(df))
    if test == "Cp":
        table["Cp"] = left + 2 * scale * (largest.row_count - left_df)
    elif test == "F":
        table["F"] = statistics
        table["Pr(>F)"] = chi_square_p if is_fixed else special.fdtrc(abs(df), largest.df_residual, statistics)
        if is_fixed:
            family = largest.family
            subject = "a fixed dispersion" if family.estimates_dispersion else f"a '{family.name}' family"
            notes.append(messages.F_TEST_INAPPROPRIATE.format(subject))
    else:
        table["Pr(>Chi)"] = chi_square_p
