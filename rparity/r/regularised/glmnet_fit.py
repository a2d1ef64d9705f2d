"""A path of elastic nets from R's `glmnet`: Friedman, Hastie and Tibshirani (2010)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from rparity.errors import InputError, NotPortedError
from rparity.r.arguments import Doubles, doubles, one_of
from rparity.r.factors import from_codes
from rparity.r.formula.design import INTERCEPT
from rparity.r.regression.families import family_named
from rparity.r.regularised.inputs import offset_matrix, predictor_matrix

INVERSE_LINKS = {
    "identity": lambda eta: eta,
    "logit": special.expit,
    "log": np.exp,
    "softmax": lambda eta: special.softmax(eta, axis=1),
}


@dataclass(frozen=True, eq=False, repr=False)
class GlmnetFit:
    """A `glmnet` from `r.read_rds` or `r.load`.

    Attributes:
        family: R's name, such as "binomial", "multinomial" or "cox".
        lambdas: The penalties of the path, falling.
        names: The predictors, which are the columns of a model matrix.
        classes: The response's levels, for "binomial" and "multinomial".
    """

    family: str
    link: str
    lambdas: Doubles
    names: tuple[str, ...]
    slopes: Doubles  # by response, predictor and penalty
    intercepts: Doubles | None  # by response and penalty
    responses: tuple[str, ...]  # where there are several
    classes: tuple[str, ...]
    has_offset: bool

    @property
    def coefficients(self) -> Any:
        """`coef(fit)`: the same as `coef()`."""
        return self.coef()

    def coef(self, s: Any = None) -> Any:
        """`coef(fit, s)`: a Series for one penalty, and for several a data frame with a column for each.

        A multinomial or multi-response fit gives a dict of these. `s` is as in `predict`.
        """
        penalties = self._penalties(s)
        table, names = self._interpolated(self.slopes, penalties), list(self.names)
        if self.intercepts is not None:
            table = np.concatenate([self._interpolated(self.intercepts, penalties)[:, None], table], axis=1)
            names.insert(0, INTERCEPT)
        each = [pd.Series(one[:, 0], names) if _is_one(s) else pd.DataFrame(one, names, penalties) for one in table]
        return dict(zip(self.responses, each, strict=True)) if self.responses else each[0]

    def predict(self, newx: Any = None, s: Any = None, type: str = "link", *, newoffset: Any = None) -> Any:
        """`predict(fit, newx, s, type, newoffset = )`.

        Args:
            newx: A matrix, or a data frame of numbers, such as `r.model_matrix` makes. A data frame that has all of
                `names` is read by name, and anything else by position.
            s: A penalty or a list of them; by default all of `lambdas`. Between two of those the coefficients are
                interpolated, and past the ends they are the nearest, as with R's `exact = FALSE`.
            type: "link", "response", "class" or "coefficients". Tied classes go to the first.
            newoffset: The rows' offsets, if the model was fitted with one.

        Returns:
            An array by row, then by response if there are several, then by penalty unless `s` is one number. Classes
            are a Categorical, or a data frame with a column for each penalty.
        """
        one_of(type, ("link", "response", "coefficients", *(["class"] if self.classes else [])), "type")
        if type == "coefficients":
            return self.coef(s)
        penalties = self._penalties(s)
        with np.errstate(all="ignore"):
            eta = self._linear_predictor(predictor_matrix(newx, self.names), penalties, newoffset)
            if type == "class":
                chosen = [self._classes(eta[:, :, at]) for at in range(penalties.size)]
                return chosen[0] if _is_one(s) else pd.DataFrame(dict(enumerate(chosen))).set_axis(penalties, axis=1)
            if type == "response":
                eta = (INVERSE_LINKS.get(self.link) or family_named(self.family, self.link).link.inverse)(eta)
        return eta[:, slice(None) if self.responses else 0, 0 if _is_one(s) else slice(None)]

    def _linear_predictor(self, x: Doubles, penalties: Doubles, newoffset: Any) -> Doubles:
        slopes = self._interpolated(self.slopes, penalties)
        eta = np.zeros((len(x), len(slopes), penalties.size))
        if self.intercepts is not None:
            eta += self._interpolated(self.intercepts, penalties)
        # Column by column, so that equal rows get equal bits. As in R, an NA in a dropped column is not read.
        for at in np.flatnonzero(slopes.any(axis=(0, 2))):
            eta += np.where(slopes[:, at] != 0, x[:, at, None, None] * slopes[:, at], 0)
        if self.has_offset:
            eta += offset_matrix(newoffset, *eta.shape[:2])[:, :, None]
        elif newoffset is not None:
            raise InputError("The model was fitted without an offset, so predict takes no newoffset.")
        return eta

    def _classes(self, eta: Doubles) -> pd.Categorical:
        codes = eta.argmax(axis=1) if self.responses else (eta[:, 0] > 0).astype(int)
        return from_codes(np.where(np.isnan(eta).any(axis=1), -1, codes), list(self.classes))

    def _penalties(self, s: Any) -> Doubles:
        if isinstance(s, str):
            raise InputError(f"s = {s!r} needs a cv.glmnet. For a glmnet, give the penalty as a number.")
        penalties = self.lambdas if s is None else doubles(s, "s")
        if not penalties.size or np.isnan(penalties).any():
            raise InputError("s must be one or more penalties, none of them missing.")
        return penalties

    def _interpolated(self, path: Doubles, penalties: Doubles) -> Doubles:
        places = np.interp(-penalties, -self.lambdas, np.arange(self.lambdas.size))
        before, after = np.floor(places).astype(int), np.ceil(places).astype(int)
        return path[..., before] * (1 - (places - before)) + path[..., after] * (places - before)

    def to_sklearn(self) -> Any:
        """Raises NotPortedError: only glms, trees and forests are exported."""
        raise NotPortedError("A glmnet is not exported to scikit-learn. Its coef(s) gives the numbers.")

    def __repr__(self) -> str:
        return f"<glmnet, {self.family}, {len(self.names):,} predictors, {self.lambdas.size} penalties>"


def _is_one(s: Any) -> bool:
    return s is not None and np.ndim(s) == 0
