"""Sending a node's rows to its children."""

import math
from typing import Any

import numpy as np

from rparity.r.tree.kernels.compiling import inlined, kernel
from rparity.r.tree.kernels.layout import DATA_ORDER, LEFT, NO_SIDE, RIGHT, Limits, Scratch, Splits, Training, Tree
from rparity.r.tree.kernels.surrogates import find_surrogates


@inlined
def side_by(splits: Splits, split: int, training: Training, row: int) -> int:
    """The side that one stored split gives a row."""
    record = splits.records[split]
    value = training.values[record["predictor"], row]
    if math.isnan(value):
        return NO_SIDE
    if training.level_counts[record["predictor"]]:
        return splits.sides[split, int(value)]
    return record["lower_side"] if value < record["point"] else -record["lower_side"]


@kernel
def first_surrogate(node: Any, splits: Splits, training: Training, row: int) -> tuple[int, int]:
    """The node's first surrogate that gives a row a side, and that side."""
    first = node["first_split"] + 1 + node["competitors"]
    for split in range(first, first + node["surrogates"]):
        side = side_by(splits, split, training, row)
        if side != NO_SIDE:
            return split, side
    return first, NO_SIDE


@kernel
def divide_rows(node: Any, tree: Tree, training: Training, limits: Limits, scratch: Scratch) -> None:
    """Find the node's surrogates, then arrange its rows by side in every order, each of which is kept."""
    predictor = tree.splits.records[node["first_split"]]["predictor"]
    rows = tree.orders[training.order_lines[predictor], node["start"] : node["stop"]]
    left = right = 0.0
    for row in rows:
        side = scratch.row_sides[row] = side_by(tree.splits, node["first_split"], training, row)
        left += training.weights[row] * (side == LEFT)
        right += training.weights[row] * (side == RIGHT)
    if limits.maxsurrogate:
        node["left_weight"], node["right_weight"] = left, right
        if limits.all_surrogates or _can_leave_undecided(tree.splits.sides[node["first_split"]], predictor, training):
            find_surrogates(node, tree, training, limits, scratch)
    if limits.usesurrogate:
        _send_undecided(node, rows, tree.splits, training, limits.usesurrogate, scratch.row_sides)
    node["left_stop"] = node["right_stop"] = node["start"]
    for row in tree.orders[DATA_ORDER, node["start"] : node["stop"]]:
        node["left_stop"] += scratch.row_sides[row] == LEFT
        node["right_stop"] += scratch.row_sides[row] != NO_SIDE
    for line in range(len(tree.orders)):
        _arrange(node, tree.orders[line], scratch.row_sides, scratch.rows)


@inlined
def _can_leave_undecided(sides: np.ndarray, predictor: int, training: Training) -> bool:
    for level in range(training.level_counts[predictor]):
        if sides[level] == NO_SIDE:
            return True
    return training.has_missing[predictor]


@inlined
def _send_undecided(
    node: Any, rows: np.ndarray, splits: Splits, training: Training, usesurrogate: int, row_sides: np.ndarray
) -> None:
    values = training.values[splits.records[node["first_split"]]["predictor"]]
    for row in rows:
        if math.isnan(values[row]):
            split, side = first_surrogate(node, splits, training, row)
            if side != NO_SIDE:
                splits.records[split]["count"] += 1
            elif usesurrogate == 2 and node["left_weight"] != node["right_weight"]:
                side = LEFT if node["left_weight"] > node["right_weight"] else RIGHT
            row_sides[row] = side


@inlined
def _arrange(node: Any, order: np.ndarray, row_sides: np.ndarray, arranged: np.ndarray) -> None:
    left, right, staying = node["start"], node["left_stop"], node["right_stop"]
    for row in order[node["start"] : node["stop"]]:
        side = row_sides[row]
        arranged[left if side == LEFT else right if side == RIGHT else staying] = row
        left += side == LEFT
        right += side == RIGHT
        staying += side == NO_SIDE
    for place in range(node["start"], node["stop"]):
        order[place] = arranged[place]
