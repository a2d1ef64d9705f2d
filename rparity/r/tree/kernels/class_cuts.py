"""A predictor's best cut in a classification tree. Rows move from one side to the other, as candidates."""

import math
from typing import Any

import numpy as np

from rparity.r.tree.kernels.compiling import inlined, kernel
from rparity.r.tree.kernels.layout import LEFT, RIGHT, Scratch, Training
from rparity.r.tree.kernels.levels import clear_levels, list_present_levels, put_present_levels

MOVED, UNMOVED = 0, 1


@kernel
def cut_number_by_class(cut: Any, rows: np.ndarray, training: Training, minbucket: int, totals: np.ndarray) -> float:
    """Fill in `cut`, and return the fall in impurity."""
    values, scales = training.values[cut["predictor"]], training.split_scales
    start, unmoved_weight = _start(rows, training, totals)
    best, moved_weight = start, 0.0
    for moved in range(1, rows.size - minbucket + 1):
        row = rows[moved - 1]
        true, weight = int(training.response[row]), training.weights[row]
        totals[MOVED, true] += weight
        totals[UNMOVED, true] -= weight
        moved_weight += scales[true] * weight
        unmoved_weight -= scales[true] * weight
        if moved >= minbucket and values[rows[moved]] != values[row]:
            impurity = _impurity(totals, moved_weight, unmoved_weight, scales, training.by_information)
            if impurity < best:
                best = impurity
                cut["point"] = (values[row] + values[rows[moved]]) / 2
                cut["lower_side"] = _moved_side(totals, moved_weight, unmoved_weight, scales)
    return start - best


@kernel
def cut_factor_by_class(
    predictor: int, rows: np.ndarray, training: Training, minbucket: int, scratch: Scratch
) -> float:
    """Fill in the predictor's candidate sides, and return the fall in impurity.

    With two classes the levels move once each, by their share of the first. With more, a Gray code tries every set.
    """
    levels, totals = scratch.levels[: training.level_counts[predictor]], scratch.side_totals
    scales = training.split_scales
    start, unmoved_weight = _start(rows, training, totals)
    _total_by_level(levels, scratch.level_totals, rows, training.values[predictor], training)
    in_turn = scales.size == 2
    movable = levels if in_turn else levels[:-1]
    moving = scratch.moving_levels[: list_present_levels(movable, scratch.moving_levels, in_turn)]
    best, moved_weight, moved, best_move, best_side = start, 0.0, 0, 0, LEFT
    for move in range(1, moving.size + 1 if in_turn else 1 << moving.size):
        place = move - 1 if in_turn else _trailing_zeros(move)
        index, sign = moving[place], 1 if _has_moved(place, move, in_turn) else -1
        moved += sign * levels[index]["count"]
        moved_weight += sign * levels[index]["weight"]
        unmoved_weight -= sign * levels[index]["weight"]
        for true in range(scales.size):
            totals[MOVED, true] += sign * scratch.level_totals[index, true]
            totals[UNMOVED, true] -= sign * scratch.level_totals[index, true]
        if minbucket <= moved <= rows.size - minbucket:
            impurity = _impurity(totals, moved_weight, unmoved_weight, scales, training.by_information)
            if impurity < best:
                best, best_move, best_side = impurity, move, _moved_side(totals, moved_weight, unmoved_weight, scales)
    sides = scratch.candidates.sides[predictor]
    put_present_levels(levels, sides, -best_side)
    for place in range(moving.size):
        if _has_moved(place, best_move, in_turn):
            sides[moving[place]] = best_side
    return start - best


@kernel
def _start(rows: np.ndarray, training: Training, totals: np.ndarray) -> tuple[float, float]:
    """Total the rows before any has moved. Returns their impurity and their weight."""
    scales, weight, impurity = training.split_scales, 0.0, 0.0
    for true in range(scales.size):
        totals[MOVED, true] = totals[UNMOVED, true] = 0.0
    for row in rows:
        true = int(training.response[row])
        totals[UNMOVED, true] += training.weights[row]
        weight += scales[true] * training.weights[row]
    for true in range(scales.size):
        impurity += _term(scales[true] * totals[UNMOVED, true] / weight, weight, training.by_information)
    return impurity, weight


@inlined
def _total_by_level(
    levels: np.ndarray, totals: np.ndarray, rows: np.ndarray, values: np.ndarray, training: Training
) -> None:
    clear_levels(levels)
    totals[: levels.size] = 0
    for row in rows:
        index, true = int(values[row]), int(training.response[row])
        levels[index]["count"] += 1
        levels[index]["weight"] += training.split_scales[true] * training.weights[row]
        totals[index, true] += training.weights[row]
    for index in range(levels.size):
        levels[index]["key"] = totals[index, 0] / levels[index]["weight"]


@inlined
def _impurity(totals: np.ndarray, moved: float, unmoved: float, scales: np.ndarray, by_information: bool) -> float:
    impurity = 0.0
    for true in range(scales.size):
        impurity += _term(scales[true] * totals[MOVED, true] / moved, moved, by_information)
        impurity += _term(scales[true] * totals[UNMOVED, true] / unmoved, unmoved, by_information)
    return impurity


@inlined
def _term(share: float, weight: float, by_information: bool) -> float:
    if by_information:
        return 0.0 if share == 0 else weight * (-share * math.log(share))
    return weight * (share * (1 - share))


@inlined
def _moved_side(totals: np.ndarray, moved: float, unmoved: float, scales: np.ndarray) -> int:
    """The side with the lower mean class number goes left."""
    moved_mean = unmoved_mean = 0.0
    for true in range(scales.size):
        moved_mean += scales[true] * totals[MOVED, true] / moved * true
        unmoved_mean += scales[true] * totals[UNMOVED, true] / unmoved * true
    return LEFT if moved_mean < unmoved_mean else RIGHT


@inlined
def _has_moved(place: int, move: int, in_turn: bool) -> bool:
    return place < move if in_turn else (move ^ (move >> 1)) >> place & 1 == 1


@inlined
def _trailing_zeros(number: int) -> int:
    count = 0
    while not number >> count & 1:
        count += 1
    return count
