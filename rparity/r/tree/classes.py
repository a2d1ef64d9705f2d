"""The classes of a classification tree, with the priors and losses that `parms` gives them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from rparity.errors import InputError, NotPortedError, suggestion
from rparity.r import statistics
from rparity.r.arguments import Doubles, doubles
from rparity.r.factors import factor
from rparity.r.formula.vectors import Vector, from_pandas

PARMS = ("prior", "loss", "split")
IMPURITIES = ("gini", "information")


@dataclass(frozen=True, eq=False)
class Classes:
    """Arrays by class end at the highest level that occurs."""

    labels: tuple[str, ...]
    codes: np.ndarray  # by row, from 0
    totals: Doubles  # of the weights
    prior: Doubles
    loss: Doubles  # by true and predicted class
    impurity: str

    @classmethod
    def of(cls, response: Vector, weights: Doubles, parms: Mapping[str, Any] | None) -> "Classes":
        parms = _checked_parms({} if parms is None else parms)
        labelled = response if response.has_levels else from_pandas(factor(response.to_pandas()))
        codes = labelled.codes()
        count = int(codes.max()) + 1
        if count == 1:
            raise InputError(f"The response has one class only, {labelled.levels[0]!r}; a tree needs two or more.")
        totals = np.array([statistics.sum(weights[codes == code]) for code in range(count)])
        prior = _checked_prior(parms["prior"], count) if "prior" in parms else totals / statistics.sum(totals)
        loss = _checked_loss(parms["loss"], count) if "loss" in parms else 1 - np.eye(count)
        return cls(labelled.levels, codes, totals, prior, loss, _impurity(parms.get("split", "gini")))

    def scales(self, weights: Doubles) -> tuple[Doubles, Doubles]:
        """What a unit of each class's weight counts in an impurity, and in a risk. By default both are nearly 1."""
        shares = np.bincount(self.codes, weights) / running_sum(weights)
        expected_losses = self.loss * self.prior[:, None]
        with np.errstate(all="ignore"):
            in_impurity = running_sum(expected_losses) / (running_sum(expected_losses.ravel()) * shares)
            return np.where(shares > 0, in_impurity, 0), np.where(shares > 0, self.prior / shares, 0)

    def probabilities(self, class_weights: Doubles) -> Doubles:
        """By node and class."""
        scaled = class_weights * (self.prior / np.maximum(1, self.totals))
        with np.errstate(invalid="ignore"):
            return scaled / np.array([[statistics.sum(node)] for node in scaled])


def running_sum(values: Doubles) -> Any:
    """The sum along the last axis, in order and in doubles. numpy's `sum` adds in pairs."""
    return np.add.accumulate(values, axis=-1)[..., -1] if values.size else 0.0


def _checked_parms(parms: Any) -> Mapping[str, Any]:
    if not isinstance(parms, Mapping):
        raise InputError(f'parms must be a dict, such as {{"split": "information"}}, not {parms!r}.')
    for name in parms:
        if name not in PARMS:
            raise InputError(f"parms takes {', '.join(PARMS)}, not {name!r}.{suggestion(str(name), PARMS)}")
    return {name: value for name, value in parms.items() if value is not None}


def _impurity(name: Any) -> str:
    for impurity in IMPURITIES:
        if isinstance(name, str) and name and impurity.startswith(name):
            return impurity
    raise InputError(f"The split in parms must be 'gini' or 'information', not {name!r}.")


def _checked_prior(values: Any, count: int) -> Doubles:
    prior = doubles(values, "prior")
    if prior.size != count:
        raise InputError(f"prior has {prior.size} values for {count} classes.")
    if statistics.sum(prior) != 1 or (prior < 0).any():
        raise InputError(f"prior must be shares that add up to exactly 1, but their sum is {statistics.sum(prior)!r}.")
    if not prior.all():
        raise NotPortedError("A prior of 0 is not ported. Leave out the rows of that class.")
    return prior


def _checked_loss(values: Any, count: int) -> Doubles:
    cells = doubles(values, "loss")
    if cells.size != count**2:
        raise InputError(f"loss must be a {count} by {count} matrix, by true and predicted class.")
    loss = np.ascontiguousarray(cells.reshape(count, count, order="F"))
    if loss.diagonal().any() or not (np.isfinite(loss) & (loss >= 0)).all() or not loss.any(axis=1).all():
        raise InputError("loss must have 0 on its diagonal, nothing negative, and a positive number in each row.")
    return loss
