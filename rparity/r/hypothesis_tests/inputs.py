"""The samples and the tables that the tests take."""

from typing import Any

import numpy as np
import pandas as pd

from rparity.errors import InputError, NotPortedError
from rparity.r.arguments import Doubles, choice, doubles
from rparity.r.counts import table
from rparity.r.factors import as_vector, factor
from rparity.r.formula.frame import as_table, variable_columns
from rparity.r.formula.terms import expand_terms


def alternative_of(text: str) -> str:
    return choice(text, ("two.sided", "less", "greater"), "alternative")


def samples(x: Any, y: Any, data: Any, paired: bool = False) -> tuple[Doubles, Doubles | None]:
    """One or two samples without their missing values; where `paired`, the one sample of their differences."""
    if isinstance(x, str):
        if paired:
            raise NotPortedError("A paired test from a formula, which R 4.4 refuses, is not ported. Give two vectors.")
        x, y = _by_group(x, as_table(y if data is None else data))
    elif data is not None:
        raise InputError("data goes with a formula, such as 'amount ~ default'.")
    first, second = doubles(x), None if y is None else doubles(y, "y")
    if paired:
        if second is None or first.size != second.size:
            raise InputError("A paired test needs x and y of one length.")
        with np.errstate(invalid="ignore"):
            first, second = first - second, None
    return _known(first, "x"), None if second is None else _known(second, "y")


def _known(values: Doubles, name: str) -> Doubles:
    if not (known := values[~np.isnan(values)]).size:
        raise InputError(f"{name} has no value that is not missing.")
    return known


def _by_group(formula: str, data: pd.DataFrame) -> tuple[Doubles, Doubles | None]:
    terms = expand_terms(formula, data.columns)
    if not terms.has_response or len(terms.variables) != len(terms.terms) + 1 or len(terms.terms) > 1:
        raise InputError(f"A test takes a formula such as 'amount ~ group' or 'amount ~ 1', not {formula!r}.")
    response, *grouping = variable_columns(terms, data)
    values = doubles(response, terms.variable_labels[0])
    if not grouping:
        return values, None
    known = ~np.isnan(values)
    groups = factor(grouping[0][known])
    if len(groups.categories) != 2:
        raise InputError(f"{terms.variable_labels[1]} must have two levels, but has {len(groups.categories):,}.")
    return values[known][groups.codes == 0], values[known][groups.codes == 1]


def contingency_table(x: Any, y: Any, keep_unused: bool) -> pd.DataFrame:
    """The counts of two vectors, less the pairs with a missing value. A factor may keep its unused levels."""
    first, second = as_vector(x), as_vector(y, "y")
    if len(first) != len(second):
        raise InputError(f"x has {len(first):,} values and y has {len(second):,}; the test needs them in pairs.")
    both = ~(pd.isna(first) | pd.isna(second))
    counts = table(*(vector[both] if keep_unused else factor(vector[both]) for vector in (first, second)))
    if min(counts.shape) < 2:
        raise InputError(f"x and y each need two levels or more, but have {counts.shape[0]} and {counts.shape[1]}.")
    return counts.rename_axis(index=getattr(x, "name", None), columns=getattr(y, "name", None))


def checked_counts(x: Any) -> Doubles:
    """A vector or a table of counts, in its own shape."""
    values = doubles(x.to_numpy() if isinstance(x, pd.DataFrame) else x).reshape(np.shape(x), order="F")
    if values.ndim > 2 or isinstance(getattr(x, "index", None), pd.MultiIndex):
        raise InputError("The table must have one or two dimensions.")
    if not (np.isfinite(values) & (values >= 0)).all():
        raise InputError("Counts must be finite and not negative, with none missing.")
    return values
