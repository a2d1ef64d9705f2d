"""A predictor's best cut among three classes or more. Each move of rows between the sides is a candidate."""

from typing import Any

import numpy as np

from rparity.r.compiling import inlined, kernel
from rparity.r.tree.kernels.impurity import impurity_term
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

    A Gray code tries every set of levels, by moving one level at a time. The factor's last level never moves.
    """
    levels, totals = scratch.levels[: training.level_counts[predictor]], scratch.side_totals
    scales = training.split_scales
    start, unmoved_weight = _start(rows, training, totals)
    _total_by_level(levels, scratch.level_totals, rows, training.values[predictor], training)
    moving = scratch.moving_levels[: list_present_levels(levels[:-1], scratch.moving_levels, False)]
    best, moved_weight, moved, best_set, best_side = start, 0.0, 0, 0, LEFT
    for move in range(1, 1 << moving.size):
        place, moved_set = _trailing_zeros(move), move ^ (move >> 1)
        index, sign = moving[place], 1 if moved_set >> place & 1 else -1
        moved += sign * levels[index]["count"]
        moved_weight += sign * levels[index]["weight"]
        unmoved_weight -= sign * levels[index]["weight"]
        for true in range(scales.size):
            totals[MOVED, true] += sign * scratch.level_totals[index, true]
            totals[UNMOVED, true] -= sign * scratch.level_totals[index, true]
        if minbucket <= moved <= rows.size - minbucket:
            impurity = _impurity(totals, moved_weight, unmoved_weight, scales, training.by_information)
            if impurity < best:
                best, best_set, best_side = (
                    impurity,
                    moved_set,
                    _moved_side(totals, moved_weight, unmoved_weight, scales),
                )
    count = 0
    for place in range(moving.size):
        moving[count] = moving[place]
        count += best_set >> place & 1
    put_present_levels(levels, scratch.candidates.sides[predictor], moving[:count], best_side)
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
        impurity += impurity_term(scales[true] * totals[UNMOVED, true] / weight, weight, training.by_information)
    return impurity, weight


@inlined
def _total_by_level(
    levels: np.ndarray, totals: np.ndarray, rows: np.ndarray, values: np.ndarray, training: Training
) -> None:
    clear_levels(levels, totals)
    for row in rows:
        index, true = int(values[row]), int(training.response[row])
        levels[index]["count"] += 1
        levels[index]["weight"] += training.split_scales[true] * training.weights[row]
        totals[index, true] += training.weights[row]


@inlined
def _impurity(totals: np.ndarray, moved: float, unmoved: float, scales: np.ndarray, by_information: bool) -> float:
    impurity = 0.0
    for true in range(scales.size):
        impurity += impurity_term(scales[true] * totals[MOVED, true] / moved, moved, by_information)
        impurity += impurity_term(scales[true] * totals[UNMOVED, true] / unmoved, unmoved, by_information)
    return impurity


@inlined
def _moved_side(totals: np.ndarray, moved: float, unmoved: float, scales: np.ndarray) -> int:
    """The side with the lower mean class number goes left."""
    moved_mean = unmoved_mean = 0.0
    for true in range(scales.size):
        moved_mean += scales[true] * totals[MOVED, true] / moved * true
        unmoved_mean += scales[true] * totals[UNMOVED, true] / unmoved * true
    return LEFT if moved_mean < unmoved_mean else RIGHT


@inlined
def _trailing_zeros(number: int) -> int:
    count = 0
    while not number >> count & 1:
        count += 1
    return count
