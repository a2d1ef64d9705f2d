"""car's `vif`: Fox and Monette (1992), "Generalized collinearity diagnostics"."""

from typing import Any

import numpy as np
import pandas as pd

from rparity.errors import InputError, NotPortedError
from rparity.r.arguments import Doubles, one_of
from rparity.r.regression import messages
from rparity.r.regression.linear_fit import LinearFit, require_fit


def vif(fit: LinearFit, type: str = "terms") -> Any:
    """`car::vif(fit)`: how far its likeness to the other terms inflates the variance of each term.

    Args:
        fit: A model from `lm` or `glm`, with two terms or more and no aliased coefficient.
        type: "terms". car's "predictor" is not ported.

    Returns:
        A Series by term where every term has one column. Otherwise, as in car, a data frame with a row for each
        term and the columns "GVIF", "Df" and "GVIF^(1/(2*Df))".
    """
    require_fit(fit, "vif")
    if type == "predictor":
        raise NotPortedError("vif with type='predictor' is not ported.")
    one_of(type, ("terms",), "type")
    if fit.aliased:
        raise InputError(f"vif needs every coefficient, but other columns span {', '.join(fit.aliased)}.")
    labels = list(fit.term_labels)
    if len(labels) < 2:
        raise InputError(f"vif compares terms with each other, so it needs two or more, not {len(labels)}.")
    first = int(fit.design.intercept)
    terms, covariance = np.array(fit.design.assign[first:]), fit.vcov().to_numpy()[first:, first:]
    messages.give([*fit.dispersion_warnings, *[messages.NO_INTERCEPT] * (not first)])
    with np.errstate(all="ignore"):
        errors = np.sqrt(covariance.diagonal())
        correlation = covariance / errors / errors[:, None]
        factors = np.array([_inflation(correlation, terms == term) for term in range(1, len(labels) + 1)])
        widths = np.bincount(terms, minlength=len(labels) + 1)[1:]
        if (widths == 1).all():
            return pd.Series(factors, labels)
        return pd.DataFrame({"GVIF": factors, "Df": widths, "GVIF^(1/(2*Df))": factors ** (1 / (2 * widths))}, labels)


def _inflation(correlation: Doubles, own: np.ndarray) -> float:
    blocks = (correlation[np.ix_(own, own)], correlation[np.ix_(~own, ~own)], correlation)
    inside, outside, whole = (np.linalg.slogdet(block).logabsdet for block in blocks)
    return np.exp(inside + outside - whole)
