"""A predictor's best cut between two classes. Rows move from one side to the other, and each move is a candidate.

A side is three numbers: the weight of each class, and their scaled total. They stay in registers, which makes this
several times as fast as the search among more classes.
"""

from typing import Any

import numpy as np

from rparity.r.compiling import inlined, kernel, unsigned
from rparity.r.tree.kernels.impurity import impurity_term
from rparity.r.tree.kernels.layout import LEFT, RIGHT, Scratch, Training
from rparity.r.tree.kernels.levels import clear_levels, list_present_levels, put_present_levels

Side = tuple[float, float, float]
Scales = tuple[float, float]
EMPTY = (0.0, 0.0, 0.0)


@kernel
def cut_number_in_two(cut: Any, rows: np.ndarray, training: Training, minbucket: int) -> float:
    """Fill in `cut`, and return the fall in impurity."""
    values, signed_weights = training.values[cut["predictor"]], training.signed_weights
    scales, moved, unmoved = (training.split_scales[0], training.split_scales[1]), EMPTY, EMPTY
    for row in rows:
        unmoved = _add(unmoved, _of_row(signed_weights[row], scales))
    start = best = _impurity_of_all(unmoved, scales, training.by_information)
    count, previous = 0, 0.0
    for row in rows[: rows.size - minbucket + 1]:
        value = values[row]
        if value != previous and count >= minbucket:
            impurity = _impurity(moved, unmoved, scales, training.by_information)
            if impurity < best:
                best, cut["point"], cut["lower_side"] = impurity, (previous + value) / 2, _side(moved, unmoved, scales)
        own = _of_row(signed_weights[row], scales)
        moved, unmoved, count, previous = _add(moved, own), _subtract(unmoved, own), count + 1, value
    return start - best


@kernel
def cut_factor_in_two(predictor: int, rows: np.ndarray, training: Training, minbucket: int, scratch: Scratch) -> float:
    """Fill in the predictor's candidate sides, and return the fall in impurity. Levels move by their first class."""
    levels, totals = scratch.levels[: training.level_counts[predictor]], scratch.level_totals
    scales, moved = (training.split_scales[0], training.split_scales[1]), EMPTY
    unmoved = _total_by_level(levels, totals, rows, training.values[predictor], training.signed_weights, scales)
    moving = scratch.moving_levels[: list_present_levels(levels, scratch.moving_levels, True)]
    start = best = _impurity_of_all(unmoved, scales, training.by_information)
    count, best_moves, best_side = 0, 0, LEFT
    for move in range(moving.size):
        index = moving[move]
        own = (totals[index, 0], totals[index, 1], levels[index]["weight"])
        moved, unmoved, count = _add(moved, own), _subtract(unmoved, own), count + levels[index]["count"]
        if minbucket <= count <= rows.size - minbucket:
            impurity = _impurity(moved, unmoved, scales, training.by_information)
            if impurity < best:
                best, best_moves, best_side = impurity, move + 1, _side(moved, unmoved, scales)
    put_present_levels(levels, scratch.candidates.sides[predictor], moving[:best_moves], best_side)
    return start - best


@inlined
def _total_by_level(
    levels: np.ndarray, totals: np.ndarray, rows: np.ndarray, values: np.ndarray, weights: np.ndarray, scales: Scales
) -> Side:
    clear_levels(levels, totals)
    whole = EMPTY
    for row in rows:
        index, own = unsigned(np.int32(values[row])), _of_row(weights[row], scales)
        whole = _add(whole, own)
        levels[index]["count"] += 1
        levels[index]["weight"] += own[2]
        totals[index, unsigned(weights[row] > 0)] += abs(weights[row])
    for level in range(levels.size):
        levels[level]["key"] = totals[level, 0] / levels[level]["weight"]
    return whole


@inlined
def _of_row(signed_weight: float, scales: Scales) -> Side:
    # One of the two is 0, which changes no sum.
    second = max(signed_weight, 0.0)
    first = second - signed_weight
    return first, second, scales[0] * first + scales[1] * second


@inlined
def _add(side: Side, part: Side) -> Side:
    return side[0] + part[0], side[1] + part[1], side[2] + part[2]


@inlined
def _subtract(side: Side, part: Side) -> Side:
    return side[0] - part[0], side[1] - part[1], side[2] - part[2]


@inlined
def _term(side: Side, true: int, scales: Scales, by_information: bool) -> float:
    return impurity_term(scales[true] * side[true] / side[2], side[2], by_information)


@inlined
def _impurity_of_all(side: Side, scales: Scales, by_information: bool) -> float:
    return _term(side, 0, scales, by_information) + _term(side, 1, scales, by_information)


@inlined
def _impurity(moved: Side, unmoved: Side, scales: Scales, by_information: bool) -> float:
    first = _term(moved, 0, scales, by_information) + _term(unmoved, 0, scales, by_information)
    return first + _term(moved, 1, scales, by_information) + _term(unmoved, 1, scales, by_information)


@inlined
def _side(moved: Side, unmoved: Side, scales: Scales) -> int:
    """Of the moved rows: left if they have the lower share of the second class."""
    return LEFT if scales[1] * moved[1] / moved[2] < scales[1] * unmoved[1] / unmoved[2] else RIGHT
