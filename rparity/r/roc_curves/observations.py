"""Which rows pROC takes as controls and as cases, and their scores."""

import warnings
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rparity.errors import InputError, RWarning
from rparity.r.arguments import Doubles, doubles
from rparity.r.factors import as_factor, as_vector, factor
from rparity.r.formatting import as_character
from rparity.r.reading.numbers import is_number, parse_numbers

MISSING, LEFT_OUT, CONTROL, CASE = -2, -1, 0, 1
MANY_LEVELS = (
    "'response' has more than two levels. Consider setting 'levels' explicitly or using 'multiclass.roc' instead"
)
ORDERED = "Ordered predictor converted to numeric vector. Threshold values will not correspond to values in predictor."
NOT_NUMERIC = ("boolean", "categorical", "string")


class Observations(NamedTuple):
    """Every row as it was given: its group and its score, which may be missing."""

    groups: NDArray[np.integer]
    scores: Doubles
    levels: tuple[str, str]
    types: tuple[str, str]  # in R, of the response and of its levels

    def scores_of(self, group: int) -> Doubles:
        """The scores of the controls or of the cases, in their order."""
        return self.scores[(self.groups == group) & ~np.isnan(self.scores)]

    def pairs_with(self, other: "Observations") -> bool:
        """`are.paired`: the responses are the same, in type too, as given or once other levels are left out."""
        if (self.levels, self.types) != (other.levels, other.types):
            return False
        if np.array_equal(self.groups, other.groups):
            return True
        complete = not any(np.isnan(rows.scores).any() or MISSING in rows.groups for rows in (self, other))
        ours, theirs = (rows.groups[rows.groups >= CONTROL] for rows in (self, other))
        return complete and np.array_equal(ours, theirs)


def observe(response: Any, predictor: Any, levels: Any, na_rm: bool) -> Observations:
    """Apply pROC's rules: the first two levels are controls and cases, and other rows are left out."""
    outcomes, scores = as_vector(response, "response"), _scores(as_vector(predictor, "predictor"))
    if len(outcomes) != scores.size:
        raise InputError(f"The response has {len(outcomes):,} values but the predictor has {scores.size:,}.")
    missing = pd.isna(outcomes)
    if not na_rm and (missing.any() or np.isnan(scores).any()):
        raise InputError("The response or the predictor has missing values; na_rm=True leaves those rows out.")
    groups, names = _groups(outcomes, levels)
    if len(names) < 2 or (levels is not None and len(names) > 2):
        raise InputError(f"A ROC curve needs two levels of the response, control and case, not {names}.")
    if len(names) > 2:
        message = f"{MANY_LEVELS}. Here {names[0]!r} and {names[1]!r} are used."
        warnings.warn(message, RWarning, stacklevel=3)
        groups = np.where(groups > CASE, LEFT_OUT, groups)
    types = _r_type(outcomes), "string" if levels is None else _r_type(as_vector(levels, "levels"))
    return Observations(np.where(missing, MISSING, groups), scores, (names[0], names[1]), types)


def _r_type(values: Any) -> str:
    kind = pd.api.types.infer_dtype(values)
    return kind if kind in NOT_NUMERIC else "numeric"


def _groups(outcomes: Any, levels: Any) -> tuple[NDArray[np.integer], list[str]]:
    # A study draws thousands of curves, nearly always of a factor or of 0 and 1: these need no sorting of labels.
    if levels is None and isinstance(outcomes, pd.Categorical):
        return outcomes.codes, [as_character(level) for level in outcomes.categories.tolist()]
    if levels is None and isinstance(outcomes, np.ndarray) and outcomes.dtype.kind in "biuf":
        ones = outcomes == 1
        if 0 < np.count_nonzero(ones) == np.count_nonzero(outcomes) < ones.size:
            return ones.view(np.int8), ["FALSE", "TRUE"] if outcomes.dtype == bool else ["0", "1"]
    coded = as_factor(outcomes) if levels is None else factor(outcomes, levels)
    return coded.codes, list(coded.categories)


def _scores(predictor: Any) -> Doubles:
    if isinstance(predictor, pd.Categorical) and predictor.ordered:
        return _ordered_scores(as_factor(predictor))
    kind = pd.api.types.infer_dtype(predictor)
    if kind in NOT_NUMERIC:
        raise InputError(
            f"The predictor must be numeric or an ordered factor, not {kind}. Give the model's scores: "
            "predicted classes make a curve of one point."
        )
    return doubles(predictor, "predictor").copy()


def _ordered_scores(predictor: pd.Categorical) -> Doubles:
    """Levels that read as numbers are those numbers, whatever their order; others count from 1."""
    if all(map(is_number, predictor.remove_unused_categories().categories)):
        values = parse_numbers(predictor.categories)
    else:
        warnings.warn(ORDERED, RWarning, stacklevel=5)
        values = np.arange(1.0, len(predictor.categories) + 1)
    return np.append(values, np.nan)[predictor.codes]
