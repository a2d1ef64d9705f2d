"""R's nine rules for a quantile: Hyndman and Fan (1996), "Sample quantiles in statistical packages"."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rparity.errors import InputError
from rparity.r.arguments import Doubles, doubles, one_of

QUARTILES = (0.0, 0.25, 0.5, 0.75, 1.0)
# The kth of n values stands at the probability (k - a) / (n + 1 - a - b).
PLOTTING_POSITIONS = {4: (0.0, 1.0), 5: (0.5, 0.5), 6: (0.0, 0.0), 8: (1 / 3, 1 / 3), 9: (3 / 8, 3 / 8)}
# What R forgives as rounding error: in a probability past 0 or 1, and in a position beside a whole number.
# fixtures/base/thresholds.R pins both.
PROBABILITY_SLACK = 100 * np.finfo(float).eps
POSITION_SLACK = 4 * np.finfo(float).eps


def quantile(x: ArrayLike, probs: ArrayLike = QUARTILES, na_rm: bool = False, names: bool = True, type: int = 7) -> Any:
    """`quantile(x, probs, na.rm, names, type)`.

    Args:
        x: Numbers, of any shape.
        probs: A probability, or k of them.
        na_rm: Whether to leave out missing values, which are otherwise an error.
        names: Whether to label the result.
        type: Hyndman and Fan's rule, from 1 to 9. Between two values, 7 interpolates as numpy's default does; at a
            step, 1 takes the lower value, 2 the mean of the two, and 3 the one of even rank.

    Returns:
        A Series of k labelled "0%", "25%", ...; an array where `names` is False; a float where `probs` is one number.
    """
    one_of(type, range(1, 10), "type")
    values, chances = doubles(x), doubles(probs, "probs")
    missing = np.isnan(values)
    if missing.any() and not na_rm:
        raise InputError("x has missing values, so it has no quantiles; na_rm=True leaves them out.")
    if (chances < -PROBABILITY_SLACK).any() or (chances > 1 + PROBABILITY_SLACK).any():
        raise InputError("probs must lie from 0 to 1: the first quartile is 0.25.")
    chances, known = np.clip(chances, 0, 1), ~np.isnan(chances)
    quantiles = np.full(chances.size, np.nan)
    if not missing.all():
        quantiles[known] = _of_sorted(np.sort(values[~missing]), chances[known], type)
    if np.ndim(probs) == 0:
        return float(quantiles[0])
    if not names:
        return quantiles
    return pd.Series(quantiles, ["" if np.isnan(chance) else _percent(chance) for chance in chances])


def _percent(chance: float) -> str:
    return np.format_float_positional(100 * chance, precision=7, unique=False, fractional=False, trim="-") + "%"


@np.errstate(all="ignore")
def _of_sorted(ordered: Doubles, chances: Doubles, rule: int) -> Doubles:
    ranks, shares = _positions(ordered.size, chances, rule)
    lower, upper = (ordered.take(ranks.astype(np.int64) + step, mode="clip") for step in (-1, 0))
    between = (shares > 0) & (lower != upper)
    return np.where(shares == 1, upper, np.where(between, (1 - shares) * lower + shares * upper, lower))


def _positions(count: int, chances: Doubles, rule: int) -> tuple[Doubles, Doubles]:
    """The rank below each quantile, from 1, and the share of the way on to the next value."""
    if rule == 7:
        shares, ranks = np.modf(1 + (count - 1) * chances)
        return ranks, shares
    if rule in PLOTTING_POSITIONS:
        a, b = PLOTTING_POSITIONS[rule]
        positions = a + chances * (count + 1 - a - b)
        ranks = np.floor(positions + POSITION_SLACK)
        return ranks, np.where(np.abs(positions - ranks) < POSITION_SLACK, 0, positions - ranks)
    positions = count * chances - (0.5 if rule == 3 else 0)
    ranks = np.floor(positions)
    on_a_value = ranks % 2 if rule == 3 else 0.5 if rule == 2 else 0.0
    return ranks, np.where(positions > ranks, 1.0, on_a_value)
