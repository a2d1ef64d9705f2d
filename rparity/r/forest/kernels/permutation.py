"""Permutation importance: the accuracy that one tree loses when a predictor's out-of-bag values are shuffled."""

from typing import NamedTuple

import numpy as np

from rparity.r.compiling import kernel, merged, signed
from rparity.r.forest.kernels.draws import Stream, draw_many
from rparity.r.forest.kernels.layout import LEAF
from rparity.r.forest.kernels.routing import Router, route


class Permutation(NamedTuple):
    """The running sums of the losses. In classification a line has each class, then all classes together."""

    repeats: int  # shuffles of each predictor; 0 if importance is not wanted
    losses: np.ndarray  # by predictor
    squared_losses: np.ndarray
    counts: np.ndarray  # three lines: the rows out of bag, those right before the shuffle, those right after
    used: np.ndarray
    unshuffled: np.ndarray
    uniforms: np.ndarray


def new_permutation(repeats: int, predictor_count: int, row_count: int, measure_count: int) -> Permutation:
    """Sums at zero."""
    return Permutation(
        repeats=repeats,
        losses=np.zeros((predictor_count, measure_count)),
        squared_losses=np.zeros((predictor_count, measure_count)),
        counts=np.empty((3, measure_count), np.int64),
        used=np.zeros(predictor_count, np.uint8),
        unshuffled=np.empty(row_count),
        uniforms=np.empty(row_count),
    )


@kernel
def add_accuracy_losses(
    nodes: np.ndarray, rows: np.ndarray, classes: np.ndarray, router: Router, sums: Permutation, stream: Stream
) -> None:
    """Add the losses of a classification tree whose out-of-bag `rows` have just been routed."""
    present, right_before, right_after = sums.counts[0], sums.counts[1], sums.counts[2]
    _count_right(rows, classes, router.targets, present, right_before)
    _mark_used(nodes, sums.used)
    for predictor in range(sums.used.size):
        if not sums.used[predictor]:
            continue
        _save(router.values[predictor], rows, sums.unshuffled)
        _shuffle(router.values[predictor], rows, sums.uniforms, stream)
        route(nodes, rows, router)
        _restore(router.values[predictor], rows, sums.unshuffled)
        _count_right(rows, classes, router.targets, present, right_after)
        for column in range(present.size):
            if present[column]:
                _add_loss(sums, predictor, column, (right_before[column] - right_after[column]) / present[column])


@kernel
def add_squared_error_losses(
    nodes: np.ndarray,
    means: np.ndarray,
    rows: np.ndarray,
    response: np.ndarray,
    router: Router,
    sums: Permutation,
    stream: Stream,
) -> None:
    """The same for a regression tree. Each shuffle goes on from the last one's result."""
    before = _add_squared_errors(0.0, rows, response, means, router.targets)
    _mark_used(nodes, sums.used)
    for predictor in range(sums.used.size):
        if not sums.used[predictor]:
            continue
        _save(router.values[predictor], rows, sums.unshuffled)
        after = 0.0
        for _ in range(sums.repeats):
            _shuffle(router.values[predictor], rows, sums.uniforms, stream)
            route(nodes, rows, router)
            after = _add_squared_errors(after, rows, response, means, router.targets)
        _restore(router.values[predictor], rows, sums.unshuffled)
        _add_loss(sums, predictor, 0, (after / sums.repeats - before) / rows.size)


@merged
def _mark_used(nodes: np.ndarray, used: np.ndarray) -> None:
    for predictor in range(used.size):
        used[predictor] = 0
    for index in range(nodes.size):
        if nodes[index]["predictor"] != LEAF:
            used[nodes[index]["predictor"]] = 1


@merged
def _save(values: np.ndarray, rows: np.ndarray, saved: np.ndarray) -> None:
    for index in range(rows.size):
        saved[index] = values[rows[index]]


@merged
def _restore(values: np.ndarray, rows: np.ndarray, saved: np.ndarray) -> None:
    for index in range(rows.size):
        values[rows[index]] = saved[index]


@merged
def _shuffle(values: np.ndarray, rows: np.ndarray, uniforms: np.ndarray, stream: Stream) -> None:
    draw_many(stream, uniforms[: rows.size])
    for index in range(rows.size):
        last = rows.size - index
        picked, other = rows[signed(last * uniforms[index])], rows[last - 1]
        values[picked], values[other] = values[other], values[picked]


@merged
def _add_loss(sums: Permutation, predictor: int, column: int, loss: float) -> None:
    sums.losses[predictor, column] += loss
    sums.squared_losses[predictor, column] += loss * loss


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
    present[present.size - 1], right[right.size - 1] = rows.size, all_right


@kernel
def _add_squared_errors(
    total: float, rows: np.ndarray, response: np.ndarray, means: np.ndarray, leaves: np.ndarray
) -> float:
    for index in range(rows.size):
        error = means[leaves[rows[index]]] - response[rows[index]]
        total += error * error
    return total
