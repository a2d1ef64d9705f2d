"""What the searches over a factor's levels share."""

import numpy as np

from rparity.r.compiling import kernel
from rparity.r.tree.kernels.layout import NO_SIDE


@kernel
def clear_levels(levels: np.ndarray, class_totals: np.ndarray) -> None:
    for index in range(levels.size):
        level = levels[index]
        level["count"] = level["left_count"] = 0
        level["weight"] = level["residual"] = level["left_weight"] = level["right_weight"] = 0.0
        for true in range(class_totals.shape[1]):
            class_totals[index, true] = 0.0


@kernel
def list_present_levels(levels: np.ndarray, listed: np.ndarray, by_key: bool) -> int:
    """List the levels that have rows, in level order or by rising key, ties in level order. Returns their number."""
    count = 0
    for index in range(levels.size):
        if levels[index]["count"]:
            place = count
            while by_key and place and levels[listed[place - 1]]["key"] > levels[index]["key"]:
                listed[place] = listed[place - 1]
                place -= 1
            listed[place] = index
            count += 1
    return count


@kernel
def put_present_levels(levels: np.ndarray, sides: np.ndarray, moved: np.ndarray, side: int) -> None:
    """Put the `moved` levels on `side`, and all others that have rows on the other."""
    for index in range(levels.size):
        sides[index] = -side if levels[index]["count"] else NO_SIDE
    for index in moved:
        sides[index] = side
