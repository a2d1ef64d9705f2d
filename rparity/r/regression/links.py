"""R's link functions. Their inverses and slopes stop short of 0 and 1."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from rparity.r.arguments import Doubles

EPSILON = float(np.finfo(float).eps)
# The linear predictors at which R cuts each link off; fixtures/base/thresholds.R pins them.
LOGIT_REACH = 30
PROBIT_REACH = -special.ndtri(EPSILON)
CAUCHIT_REACH = 1 / np.tan(np.pi * EPSILON)
CLOGLOG_REACH = 700  # only keeps exp finite: the slope is at its floor long before


@dataclass(frozen=True)
class Link:
    name: str
    function: Callable[[Doubles], Doubles]  # from the mean to the linear predictor
    inverse: Callable[[Doubles], Doubles]
    slope: Callable[[Doubles], Doubles]  # of the inverse: R's mu.eta
    allows: Callable[[Doubles], np.ndarray] | None = None  # R's valideta

    def __reduce__(self) -> tuple[Callable[[str], "Link"], tuple[str]]:
        return _named, (self.name,)


def _logit_inverse(eta: Doubles) -> Doubles:
    odds = np.exp(eta)
    odds[eta < -LOGIT_REACH] = EPSILON
    odds[eta > LOGIT_REACH] = 1 / EPSILON
    return odds / (1 + odds)


def _logit_slope(eta: Doubles) -> Doubles:
    odds = np.exp(eta)
    return np.where(np.abs(eta) > LOGIT_REACH, EPSILON, odds / (1 + odds) ** 2)


def _cauchit_inverse(eta: Doubles) -> Doubles:
    eta = np.clip(eta, -CAUCHIT_REACH, CAUCHIT_REACH)
    tail = np.arctan(1 / eta) / np.pi
    return np.where(eta > 1, 1 - tail, np.where(eta < -1, -tail, 0.5 + np.arctan(eta) / np.pi))


def _cloglog_slope(eta: Doubles) -> Doubles:
    rate = np.exp(np.minimum(eta, CLOGLOG_REACH))
    return np.maximum(rate * np.exp(-rate), EPSILON)


def _positive_exp(eta: Doubles) -> Doubles:
    return np.maximum(np.exp(eta), EPSILON)


LINKS = {
    link.name: link
    for link in (
        Link("logit", lambda mu: np.log(mu / (1 - mu)), _logit_inverse, _logit_slope),
        Link(
            "probit",
            special.ndtri,
            lambda eta: special.ndtr(np.clip(eta, -PROBIT_REACH, PROBIT_REACH)),
            lambda eta: np.maximum(np.exp(-0.5 * eta * eta) / np.sqrt(2 * np.pi), EPSILON),
        ),
        Link(
            "cloglog",
            lambda mu: np.log(-np.log(1 - mu)),
            lambda eta: np.clip(-np.expm1(-np.exp(eta)), EPSILON, 1 - EPSILON),
            _cloglog_slope,
        ),
        Link(
            "cauchit",
            lambda mu: np.tan(np.pi * (mu - 0.5)),
            _cauchit_inverse,
            lambda eta: np.maximum(1 / (np.pi * (1 + eta * eta)), EPSILON),
        ),
        Link("identity", np.copy, np.copy, np.ones_like),
        Link("log", np.log, _positive_exp, _positive_exp),
        Link("sqrt", np.sqrt, np.square, lambda eta: 2 * eta, lambda eta: np.isfinite(eta) & (eta > 0)),
        Link(
            "inverse", np.reciprocal, np.reciprocal, lambda eta: -1 / eta**2, lambda eta: np.isfinite(eta) & (eta != 0)
        ),
    )
}


def _named(name: str) -> Link:
    return LINKS[name]
