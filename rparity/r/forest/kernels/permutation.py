"""Permutation importance: the accuracy that one tree loses when a predictor's out-of-bag values are shuffled."""

from typing import NamedTuple

import numpy as np

from rparity.r.forest.kernels.compiling import kernel
from rparity.r.forest.kernels.draws import Stream, draw_many
from rparity.r.forest.kernels.layout import LEAF
from rparity.r.forest.kernels.routing import Router, route


class Permutation(NamedTuple):
    """The running sums of the losses. A line of counts or losses has each class, then all classes together."""

    wanted: bool
    losses: np.ndarray  # by predictor
    squared_losses: np.ndarray
    counts: np.ndarray  # three lines: the rows out of bag, those right before the shuffle, those right after
    used: np.ndarray
    unshuffled: np.ndarray
    uniforms: np.ndarray


def new_permutation(wanted: bool, predictor_count: int, row_count: int, class_count: int) -> Permutation:
    """Sums at zero."""
    return Permutation(
        wanted=wanted,
        losses=np.zeros((predictor_count, class_count + 1)),
        squared_losses=np.zeros((predictor_count, class_count + 1)),
        counts=np.empty((3, class_count + 1), np.int64),
        used=np.zeros(predictor_count, np.uint8),
        unshuffled=np.empty(row_count),
        uniforms=np.empty(row_count),
    )


@kernel
def add_losses(
    nodes: np.ndarray, rows: np.ndarray, classes: np.ndarray, router: Router, sums: Permutation, stream: Stream
) -> None:
    """Add the losses of a tree whose out-of-bag `rows` have just been routed."""
    present, right_before, right_after = sums.counts[0], sums.counts[1], sums.counts[2]
    _count_right(rows, classes, router.classes, present, right_before)
    for index in range(nodes.size):
        if nodes[index]["predictor"] != LEAF:
            sums.used[nodes[index]["predictor"]] = 1
    for predictor in range(sums.used.size):
        if not sums.used[predictor]:
            continue
        sums.used[predictor] = 0
        _route_shuffled(nodes, rows, router.values[predictor], router, sums, stream)
        _count_right(rows, classes, router.classes, present, right_after)
        for column in range(present.size):
            if present[column]:
                loss = (right_before[column] - right_after[column]) / present[column]
                sums.losses[predictor, column] += loss
                sums.squared_losses[predictor, column] += loss * loss


@kernel
def _route_shuffled(
    nodes: np.ndarray, rows: np.ndarray, values: np.ndarray, router: Router, sums: Permutation, stream: Stream
) -> None:
    for index in range(rows.size):
        sums.unshuffled[index] = values[rows[index]]
    draw_many(stream, sums.uniforms[: rows.size])
    for index in range(rows.size):
        last = rows.size - index
        picked, other = rows[int(last * sums.uniforms[index])], rows[last - 1]
        values[picked], values[other] = values[other], values[picked]
    route(nodes, rows, router)
    for index in range(rows.size):
        values[rows[index]] = sums.unshuffled[index]


@kernel
def _count_right(
    rows: np.ndarray, classes: np.ndarray, predicted: np.ndarray, present: np.ndarray, right: np.ndarray
) -> None:
    for column in range(present.size):
        present[column], right[column] = 0, 0
    all_right = 0
    for index in range(rows.size):
        label = classes[rows[index]]
        is_right = predicted[rows[index]] == label
        present[label] += 1
        right[label] += is_right
        all_right += is_right
    present[-1], right[-1] = rows.size, all_right
