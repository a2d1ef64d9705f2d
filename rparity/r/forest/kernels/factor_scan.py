"""The best split of an unordered factor in one node. No tie rule applies: the first of equal splits stays."""

from typing import NamedTuple

import numpy as np

from rparity.r.forest.kernels.compiling import inlined, kernel, signed
from rparity.r.forest.kernels.draws import Stream, draw_many
from rparity.r.forest.kernels.layout import MAX_LEVELS
from rparity.r.forest.kernels.numeric_scan import LEAST_WEIGHT, sums
from rparity.r.forest.kernels.quicksort import STACK_SHAPE, quicksort
from rparity.r.forest.kernels.rank_set import lowest_bit

# Up to this many levels every set of them is tried.
FEW_LEVELS = 10
RANDOM_SETS = 512
LEAST_LEFT_WEIGHT = 1e-8


class LevelTable(NamedTuple):
    """Room for one factor's totals in one node."""

    totals: np.ndarray  # by level and class
    sides: np.ndarray  # the class totals on the left, and on the right
    numbers: np.ndarray  # one for each level: a share, or a draw
    order: np.ndarray
    stack: np.ndarray


def new_level_table(class_count: int) -> LevelTable:
    """Room for any factor that randomForest takes."""
    return LevelTable(
        totals=np.empty((MAX_LEVELS, class_count)),
        sides=np.empty((2, class_count)),
        numbers=np.empty(MAX_LEVELS),
        order=np.empty(MAX_LEVELS, np.uint32),
        stack=np.empty(STACK_SHAPE, np.int64),
    )


@kernel
def tabulate(
    levels: np.ndarray, level_count: int, rows: np.ndarray, classes: np.ndarray, weights: np.ndarray, out: np.ndarray
) -> int:
    """Sum the weights by level and class, and return the bit mask of the levels present."""
    for level in range(level_count):
        for label in range(out.shape[1]):
            out[level, label] = 0.0
    present = 0
    for index in range(rows.size):
        row = rows[index]
        out[levels[row], classes[row]] += weights[row]
        present |= 1 << signed(levels[row])
    return present


@kernel
def best_level_set(
    table: LevelTable, level_count: int, present: int, totals: np.ndarray, stream: Stream
) -> tuple[float, int]:
    """The highest merit (minus infinity if there is no split), and the mask of the levels that it sends left."""
    if level_count <= FEW_LEVELS:
        return _try_every_set(table, level_count, present, totals)
    if totals.size == 2:
        return _try_sorted_levels(table, level_count, totals)
    return _try_random_sets(table, level_count, present, totals, stream)


@kernel
def _try_every_set(table: LevelTable, level_count: int, present: int, totals: np.ndarray) -> tuple[float, int]:
    # A set with an absent level only repeats an earlier set. The last level always goes right.
    movable = present & ((1 << (level_count - 1)) - 1)
    best, best_mask = -np.inf, 0
    mask = movable & -movable
    while mask:
        merit = _merit_of_set(table, mask, totals)
        if merit > best:
            best, best_mask = merit, mask
        mask = (mask - movable) & movable
    return best, best_mask


@kernel
def _try_random_sets(
    table: LevelTable, level_count: int, present: int, totals: np.ndarray, stream: Stream
) -> tuple[float, int]:
    best, best_mask = -np.inf, 0
    for _ in range(RANDOM_SETS):
        draw_many(stream, table.numbers[:level_count])
        mask = 0
        for level in range(level_count):
            mask |= signed(table.numbers[level] > 0.5) << level
        merit = _merit_of_set(table, mask & present, totals)
        if merit > best:
            best, best_mask = merit, mask
    return best, best_mask


@inlined
def _merit_of_set(table: LevelTable, mask: int, totals: np.ndarray) -> float:
    left_squares, right_squares, left_weight, weight = 0.0, 0.0, 0.0, 0.0
    for label in range(totals.size):
        left, levels = 0.0, mask
        while levels:
            left += table.totals[lowest_bit(levels), label]
            levels &= levels - 1
        right = totals[label] - left
        left_squares += left * left
        right_squares += right * right
        left_weight += left
        weight += totals[label]
    if left_weight <= LEAST_LEFT_WEIGHT or weight - left_weight <= LEAST_WEIGHT:
        return -np.inf
    return left_squares / left_weight + right_squares / (weight - left_weight)


@kernel
def _try_sorted_levels(table: LevelTable, level_count: int, totals: np.ndarray) -> tuple[float, int]:
    shares, left, right = table.numbers[:level_count], table.sides[0], table.sides[1]
    for level in range(level_count):
        weight = table.totals[level, 0] + table.totals[level, 1]
        shares[level] = table.totals[level, 0] / weight if weight > 0 else 0.0
    quicksort(shares, table.order, table.stack)
    left[0], left[1], right[0], right[1] = 0.0, 0.0, totals[0], totals[1]
    left_weight, right_weight = 0.0, totals[0] + totals[1]
    best, midpoint = -np.inf, 0.0
    for index in range(level_count - 1):
        moved = table.totals[table.order[index]]
        left_weight += moved[0] + moved[1]
        right_weight -= moved[0] + moved[1]
        for label in range(2):
            left[label] += moved[label]
            right[label] -= moved[label]
        if shares[index] < shares[index + 1] and min(left_weight, right_weight) > LEAST_WEIGHT:
            merit = sums(left)[0] / left_weight + sums(right)[0] / right_weight
            if merit > best:
                best, midpoint = merit, 0.5 * (shares[index] + shares[index + 1])
    mask = 0
    for index in range(level_count):
        mask |= signed(shares[index] < midpoint) << signed(table.order[index])
    return best, mask
