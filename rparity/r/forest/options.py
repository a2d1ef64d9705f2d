"""randomForest's options, checked as R checks them."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rparity.errors import InputError, NotPortedError, suggestion
from rparity.r import statistics

R_VERSIONS = ("4", "3.3")
# Votes are counted in 32 bits, and the error rate is kept for every tree.
MAX_TREES = 1_000_000

# One number for each class or stratum: in level order, or by label.
ByLevel = Sequence[float] | Mapping[Any, float] | np.ndarray


@dataclass(frozen=True, kw_only=True)
class ForestOptions:
    """The options that decide a forest, by their R names. None is R's default, which depends on the data."""

    ntree: int = 500
    mtry: float | None = None
    replace: bool = True
    classwt: ByLevel | None = None
    cutoff: ByLevel | None = None
    sampsize: float | ByLevel | None = None
    nodesize: float | None = None
    maxnodes: int | None = None
    importance: bool = False
    r_version: str = "4"

    def __post_init__(self) -> None:
        if self.r_version not in R_VERSIONS:
            raise InputError(f"r_version must be '4' or '3.3', not {self.r_version!r}.")
        _check_number("ntree", self.ntree, least=1, whole=True)
        if self.ntree > MAX_TREES:
            raise InputError(f"ntree is {self.ntree:,}; the limit is {MAX_TREES:,}.")
        if self.nodesize is not None:
            _check_number("nodesize", self.nodesize, least=1)
        if self.mtry is not None:
            _check_number("mtry", self.mtry)
        if self.maxnodes is not None:
            _check_number("maxnodes", self.maxnodes, least=2, whole=True)
        for name in ("replace", "importance"):
            if not isinstance(getattr(self, name), bool | np.bool_):
                raise InputError(f"{name} must be true or false, not {getattr(self, name)!r}.")
        for name in ("classwt", "cutoff", "sampsize"):
            if getattr(self, name) is not None:
                positive_numbers(name, getattr(self, name))


def refuse_other_options(
    function: str, given: Mapping[str, Any], not_ported: Sequence[str], known: Sequence[str] = ()
) -> None:
    """Raise for an option that is switched on but not ported, and for one that R does not have."""
    for name, value in given.items():
        if name in not_ported and value is not None and value is not False:
            raise NotPortedError(f"The option {name} of {function} is not ported.")
        if name not in (*not_ported, *known):
            raise InputError(f"{function} has no option {name!r}.{suggestion(name, [*not_ported, *known])}")


def _check_number(name: str, value: Any, *, least: float = -math.inf, whole: bool = False) -> None:
    is_number = isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
    if not is_number or value < least or (whole and value != int(value)):
        kind = "a whole number" if whole else "a number"
        bound = f" of at least {least}" if math.isfinite(least) else ""
        raise InputError(f"{name} must be {kind}{bound}, not {value!r}.")


def positive_numbers(name: str, option: Any) -> np.ndarray:
    """The numbers of an option that is one number, a list of them, or a mapping to them."""
    numbers = np.atleast_1d(np.array(list(option.values()) if isinstance(option, Mapping) else option, object))
    if numbers.size == 0:
        raise InputError(f"{name} is empty; leave it out for R's default.")
    for number in numbers:
        _check_number(f"Each value of {name}", number)
        if number <= 0:
            raise InputError(f"Each value of {name} must be above 0, not {number!r}.")
    return numbers.astype(np.float64)


def in_level_order(name: str, option: Any, levels: Collection[Any]) -> np.ndarray:
    """One positive number for each of `levels`, from a list in their order or a mapping from their labels."""
    numbers = positive_numbers(name, option)
    labels = [str(level) for level in levels]
    if numbers.size != len(labels):
        raise InputError(f"{name} needs one value for each of {labels}, but has {numbers.size}.")
    is_named = isinstance(option, Mapping) or (
        isinstance(option, pd.Series) and not isinstance(option.index, pd.RangeIndex)
    )
    if not is_named:
        return numbers
    given = [str(label) for label in option.keys()]  # noqa: SIM118 (a Series iterates over its values)
    for label in given:
        if label not in labels or given.count(label) > 1:
            raise InputError(f"{name} must name each of {labels} once, not {label!r}.{suggestion(label, labels)}")
    return numbers[[given.index(label) for label in labels]]


def checked_cutoffs(cutoff: ByLevel | None, classes: Collection[Any]) -> np.ndarray:
    """The cutoff of each class."""
    if cutoff is None:
        return np.full(len(classes), 1 / len(classes))
    cutoffs = in_level_order("cutoff", cutoff, classes)
    if (total := statistics.sum(cutoffs)) > 1:
        raise InputError(f"The values of cutoff must add up to 1 or less, not {total!r}.")
    return cutoffs
