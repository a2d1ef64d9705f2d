"""R's `confint`: its arguments and its table. Each kind of fit finds its own limits."""

from typing import Any

import numpy as np
import pandas as pd

from rparity.errors import InputError, suggestion
from rparity.r.arguments import Doubles, coverage, whole_number
from rparity.r.regression.linear_fit import LinearFit, require_fit


def confint(fit: LinearFit, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
    """`confint(fit, parm, level)`: by Student's t for `lm`, and by the profile likelihood for `glm`.

    Args:
        fit: A model from `lm` or `glm`.
        parm: The coefficients' names, or their positions from 1; by default all.
        level: The coverage.

    Returns:
        A row for each coefficient, and columns such as "2.5 %" and "97.5 %". A limit of an aliased coefficient, or
        one that the profile does not reach, is NaN.
    """
    require_fit(fit, "confint")
    return fit.confint(parm, level)


def chosen_columns(parm: Any, level: float, names: tuple[str, ...]) -> list[int]:
    """Check the arguments of `confint`, and give the positions of `parm` from 0."""
    coverage(level, "level")
    if parm is None:
        return list(range(len(names)))
    wanted = [parm] if np.ndim(parm) == 0 else list(parm)
    for name in wanted:
        if isinstance(name, str) and name not in names:
            raise InputError(f"The model has no coefficient {name!r}.{suggestion(name, names)}")
    return [
        names.index(one) if isinstance(one, str) else whole_number(one, "parm", 1, len(names)) - 1 for one in wanted
    ]


def tails_of(level: float) -> Doubles:
    return np.array([(1 - level) / 2, 1 - (1 - level) / 2])


def limits_table(limits: Any, names: list[str], labels: list[str]) -> pd.DataFrame:
    return pd.DataFrame(np.reshape(limits, (len(names), 2)), names, labels)


def profile_labels(level: float) -> list[str]:
    """R rounds the percentages of a profile to one decimal."""
    return [f"{round(100 * tail, 1):g} %" for tail in tails_of(level).tolist()]


def student_labels(level: float) -> list[str]:
    """R gives those of an `lm` the decimals that either needs for three digits."""
    percents = (100 * tails_of(level)).tolist()
    texts = [np.format_float_positional(percent, 3, unique=False, fractional=False, trim="-") for percent in percents]
    decimals = max(len(text.partition(".")[2]) for text in texts)
    return [f"{percent:.{decimals}f} %" for percent in percents]
