"""R's `cut`."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rparity.errors import InputError
from rparity.r.arguments import Doubles, doubles, whole_number
from rparity.r.factors import as_vector, factor, from_codes

# R tries up to this many digits to tell the breaks apart; fixtures/base/thresholds.R pins it.
MOST_LABEL_DIGITS = 12
MOST_DIG_LAB = 50
MOST_INTERVALS = 1_000_000
# Equal intervals reach this share of the range past each end, so that both extremes fall inside, as ?cut says.
MARGIN_DIVISOR = 1000


def cut(
    x: ArrayLike,
    breaks: ArrayLike,
    labels: Any = None,
    include_lowest: bool = False,
    right: bool = True,
    dig_lab: int = 3,
    ordered_result: bool = False,
) -> Any:
    """`cut(x, breaks, labels, include.lowest, right, dig.lab, ordered_result)`: a factor with levels like "(2,6.5]".

    Args:
        x: A vector of numbers. A value outside the breaks becomes missing.
        breaks: Distinct cut points in any order, or a number of equal intervals.
        labels: A name for each interval; or False for an array of the intervals' numbers, from 1, as doubles.
        include_lowest: Whether a value at the one open outer break counts as inside.
        right: Whether a value at a break goes to the interval below it, or else to the one above.
        dig_lab: The fewest significant digits of a break in a label.
        ordered_result: Whether the factor is ordered.
    """
    if np.asarray(x).dtype == bool:
        raise InputError("x must be numeric, not logical.")
    values, edges = doubles(x), doubles(breaks, "breaks")
    edges = _equal_intervals(values, edges[0]) if edges.size == 1 else np.sort(edges[~np.isnan(edges)])
    if edges.size < 2:
        raise InputError("breaks must be at least two cut points, or a number of intervals.")
    if (repeated := edges[1:][edges[1:] == edges[:-1]]).size:
        raise InputError(f"The break {repeated[0]:g} is repeated. Pass the breaks through np.unique.")
    dig_lab = whole_number(dig_lab, "dig_lab", 1, MOST_DIG_LAB)
    codes = _interval_codes(values, edges, right, include_lowest)
    if labels is False:
        return np.where(codes < 0, np.nan, codes + 1)
    names = _interval_names(edges, right, include_lowest, dig_lab) if labels is None else as_vector(labels, "labels")
    if len(names) != edges.size - 1:
        raise InputError(f"There are {len(names)} labels for {edges.size - 1} intervals.")
    # Intervals with one label become one level.
    merged = factor(np.arange(len(names)), labels=names)
    return from_codes(np.append(merged.codes, -1)[codes], list(merged.categories), ordered_result)


def _equal_intervals(values: Doubles, count: float) -> Doubles:
    count = whole_number(float(count), "The number of intervals", 2, MOST_INTERVALS)
    known = values[~np.isnan(values)]
    if not known.size or np.isinf(known).any():
        raise InputError("To be cut into a number of intervals, x needs some values and none that is infinite.")
    low, high = known.min(), known.max()
    margin = (high - low or abs(low) or 1) / MARGIN_DIVISOR
    if low == high:
        return np.linspace(low - margin, high + margin, count + 1)
    return np.concatenate([[low - margin], np.linspace(low, high, count + 1)[1:-1], [high + margin]])


def _interval_codes(values: Doubles, edges: Doubles, right: bool, include_lowest: bool) -> NDArray[np.intp]:
    last = edges.size - 2
    codes = edges.searchsorted(values, "left" if right else "right") - 1
    if include_lowest:
        codes[values == edges[0 if right else -1]] = 0 if right else last
    return np.where(codes > last, -1, codes)


def _interval_names(edges: Doubles, right: bool, include_lowest: bool, fewest_digits: int) -> list[str]:
    """With the fewest digits that tell the breaks apart."""
    for digits in range(fewest_digits, max(fewest_digits, MOST_LABEL_DIGITS) + 1):
        texts = [f"{edge + 0:.{digits}g}".replace("inf", "Inf") for edge in edges]
        if texts[0] == "-Inf" and texts[-1] == "Inf":
            texts[-1] = " Inf"  # R pads the two to one width
        if len(set(texts)) == len(texts):
            break
    else:
        return [f"Range_{number}" for number in range(1, edges.size)]
    names = [f"({low},{high}]" if right else f"[{low},{high})" for low, high in pairwise(texts)]
    if include_lowest:
        closed = 0 if right else -1
        names[closed] = f"[{names[closed][1:-1]}]"
    return names
