"""R's `step`: choose a model's terms by AIC, one at a time."""

from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rparity.errors import InputError
from rparity.r.arguments import one_of, whole_number
from rparity.r.regression import messages
from rparity.r.regression.fit import GlmFit, require_fit
from rparity.r.regression.model import fit_formula
from rparity.r.regression.moves import Move, additions, drops
from rparity.r.regression.scope import Scope, changed, scope_of

AIC_SLACK = 1e-7  # a move that raises the AIC by this much is the last


def step(
    fit: GlmFit, scope: Any = None, direction: str | None = None, *, k: float = 2, steps: int = 1000, trace: int = 0
) -> GlmFit:
    """`step(fit, scope, direction = , k = , steps = )`. The path is in `anova`; `trace` prints it.

    `scope` is the upper formula, or a dict of "lower" and "upper"; a dot there is the model's terms.
    `direction` is "both", "backward" or "forward"; by default "backward" without a scope and "both" with one.
    """
    require_fit(fit, "step")
    direction = direction or ("backward" if scope is None else "both")
    one_of(direction, ("both", "backward", "forward"), "direction")
    if not (isinstance(k, Real) and np.isfinite(float(k))):
        raise InputError(f"k must be a number, such as 2 or log(rows), not {k!r}.")
    if not fit.aic > -np.inf:
        raise InputError(f"The AIC of this {fit.family.name} model is {fit.aic}, so step cannot proceed.")
    columns = fit.call.table.columns.tolist()
    bounds = scope_of(scope, fit.frame.terms, columns)
    path, notes = [_record("", fit, k)], list(fit.problem.response.warnings)
    for _ in range(whole_number(steps, "steps", 0, 10**9)):
        move = _best_move(fit, bounds, direction, k, notes)
        if move is None:
            break
        previous, fit = (fit, fit_formula(changed(fit.frame.terms, f"{move.sign} {move.term.code}", columns), fit.call))
        notes += fit.warnings
        if fit.nobs != previous.nobs:
            raise InputError(
                f"The step '{move.sign} {move.term.label}' changes the rows in use from {previous.nobs:,} to "
                f"{fit.nobs:,}, so the AICs cannot be compared. Remove the rows with missing values first."
            )
        if _aic(fit, k) >= _aic(previous, k) + AIC_SLACK:
            break
        path.append(_record(f"{move.sign} {move.term.label}", fit, k))
    messages.give(notes)
    anova = _anova(path)
    if trace:
        print(anova.to_string(index=False, na_rep=""))
    return replace(fit, anova=anova)


def _best_move(fit: GlmFit, bounds: Scope, direction: str, k: float, notes: list[str]) -> Move | None:
    """The last term that adds nothing, if there is one; else the first move to the lowest AIC."""
    droppable, addable = bounds.droppable(fit.frame.terms), bounds.addable(fit.frame.terms)
    moves = [] if direction == "forward" else drops(fit, droppable, k)
    redundant = [move for move in moves if move.df == 0]
    if direction != "backward" and not redundant:
        moves += additions(fit, addable, k)
    notes += [note for move in moves for note in move.warnings]
    if redundant:
        return redundant[-1]
    gains = [move for move in moves if move.df and fit.aic + move.aic_change < fit.aic]
    return min(gains, key=lambda move: move.aic_change, default=None)


def _aic(fit: GlmFit, k: float) -> float:
    return fit.aic + (k - 2) * _equivalent_df(fit)


def _equivalent_df(fit: GlmFit) -> int:
    """As in R's `extractAIC`, each row of weight 0 counts as one more parameter."""
    return fit.frame.row_count - fit.df_residual


def _record(change: str, fit: GlmFit, k: float) -> dict[str, Any]:
    freedom = fit.nobs - _equivalent_df(fit)
    return {"Step": change, "Resid. Df": freedom, "Resid. Dev": fit.deviance, "AIC": _aic(fit, k)}


def _anova(path: list[dict[str, Any]]) -> pd.DataFrame:
    table = pd.DataFrame(path)
    table.insert(1, "Df", table["Resid. Df"].diff())
    table.insert(2, "Deviance", table["Resid. Dev"].diff().abs())
    return table
