"""R's `rpart.control`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from numbers import Real
from typing import Any

import numpy as np

from rparity.errors import InputError, suggestion
from rparity.r.arguments import one_of, whole_number
from rparity.r.random.index_draws import LARGEST_INTEGER

# rpart's manual gives both.
DEFAULT_MINSPLIT = 20
DEEPEST = 30


def rpart_control(
    minsplit: float | None = None,
    minbucket: float | None = None,
    cp: float = 0.01,
    maxcompete: int = 4,
    maxsurrogate: int = 5,
    usesurrogate: int = 2,
    xval: Any = 10,
    surrogatestyle: int = 0,
    maxdepth: int = DEEPEST,
) -> dict[str, Any]:
    """`rpart.control(...)`: the options of a tree, as a dict for the `control` of `rpart`.

    Args:
        minsplit: The fewest rows in a node that may be split; by default 20, or three times `minbucket`.
        minbucket: The fewest rows on each side of a split; by default a third of `minsplit`, rounded.
        cp: A split must lower the risk by more than this share of the root's.
        maxcompete: How many runners-up to report for each split.
        maxsurrogate: How many surrogates to keep for each split.
        usesurrogate: What a row that lacks a split's predictor does. 0: it stays in the node. 1: it follows the
            first surrogate that it has. 2: likewise, and failing that the majority.
        xval: The number of folds of the cross-validation, 0 for none; or each row's fold, from 1.
        surrogatestyle: Whether a surrogate is judged on all the split's rows (0), or on those that have it (1).
        maxdepth: The greatest depth of a node, from 1 to 30. The root has depth 0.
    """
    for name, size in (("minsplit", minsplit), ("minbucket", minbucket)):
        if size is not None:
            whole_number(size, name, 0, LARGEST_INTEGER // 3)
    if minsplit is None:
        minsplit = DEFAULT_MINSPLIT if minbucket is None else minbucket * 3
    options = {
        "minsplit": minsplit,
        "minbucket": round(minsplit / 3) if minbucket is None else minbucket,
        "cp": cp,
        "maxcompete": maxcompete,
        "maxsurrogate": maxsurrogate,
        "usesurrogate": usesurrogate,
        "xval": xval,
        "surrogatestyle": surrogatestyle,
        "maxdepth": maxdepth,
    }
    Control.checked(options)
    return options


def checked_cp(cp: Any) -> float:
    """A number, or a vector of one, such as the `best_tune["cp"]` of a `train`."""
    values = np.ravel(cp).tolist()
    if len(values) != 1 or not isinstance(values[0], Real) or not math.isfinite(values[0]):
        raise InputError(f"cp must be one finite number, not {cp!r}.")
    return float(values[0])


@dataclass(frozen=True, eq=False)
class Control:
    """The options, checked, and with counts cut to whole numbers."""

    minsplit: int
    minbucket: int
    cp: float
    maxcompete: int
    maxsurrogate: int
    usesurrogate: int
    xval: Any
    surrogatestyle: int
    maxdepth: int

    @classmethod
    def of(cls, options: Mapping[str, Any], control: Mapping[str, Any] | None) -> "Control":
        """From the options given to `rpart` itself. As in R, `control` then replaces just the entries that it names."""
        if not isinstance(control, Mapping | None):
            raise InputError(f"control must be a dict, such as r.rpart_control(cp=0.001), not {control!r}.")
        known = [field.name for field in fields(cls)]
        for name in (*options, *(control or ())):
            if name not in known:
                raise InputError(f"rpart has no option {name!r}.{suggestion(str(name), known)}")
        return cls.checked({**rpart_control(**options), **(control or {})})

    @classmethod
    def checked(cls, options: Mapping[str, Any]) -> "Control":
        xval = options["xval"]
        one_of(options["usesurrogate"], (0, 1, 2), "usesurrogate")
        one_of(options["surrogatestyle"], (0, 1), "surrogatestyle")
        counts = ("minsplit", "minbucket", "maxcompete", "maxsurrogate", "usesurrogate", "surrogatestyle")
        return cls(
            cp=checked_cp(options["cp"]),
            xval=xval if np.ndim(xval) else whole_number(xval, "xval", 0, LARGEST_INTEGER),
            maxdepth=whole_number(options["maxdepth"], "maxdepth", 1, DEEPEST),
            **{name: whole_number(options[name], name, 0, LARGEST_INTEGER) for name in counts},
        )
