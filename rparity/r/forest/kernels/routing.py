"""Sending rows down a tree, all together, node by node."""

from typing import NamedTuple

import numpy as np

from rparity.r.compiling import kernel, merged, signed
from rparity.r.forest.kernels.layout import LEAF
from rparity.r.forest.kernels.partition import SPAN, other_half, part_by_levels, part_by_threshold
from rparity.r.forest.kernels.sampling import copy_rows

UNDECIDED = -1


class Router(NamedTuple):
    """A table of rows, and room for routing any of them."""

    values: np.ndarray  # by predictor and row; a factor's value is its level
    level_counts: np.ndarray
    rows: np.ndarray  # two halves; see `partition`
    spans: np.ndarray  # each node's part of `rows`
    labels: np.ndarray  # the target of all the leaves below each node, or UNDECIDED
    targets: np.ndarray  # that of the leaf that each row reaches


def new_router(values: np.ndarray, level_counts: np.ndarray, node_limit: int) -> Router:
    """A router for trees of up to `node_limit` nodes."""
    row_count = values.shape[1]
    rows, spans = np.empty(2 * row_count, np.uint32), np.empty(node_limit, SPAN)
    labels, targets = np.empty(node_limit + 1, np.int64), np.empty(row_count, np.uint32)
    return Router(np.ascontiguousarray(values), level_counts, rows, spans, labels, targets)


@kernel
def route(nodes: np.ndarray, chosen: np.ndarray, router: Router) -> None:
    """Set `router.targets` for the `chosen` rows."""
    copy_rows(chosen, router.rows)
    spans, labels = router.spans, router.labels
    _label_subtrees(nodes, labels, spans)
    spans[0]["start"], spans[0]["stop"] = 0, chosen.size
    for number in range(nodes.size):
        node, span, label = nodes[number], spans[number], labels[number]
        rows, predictor = router.rows[span["start"] : span["stop"]], node["predictor"]
        if label != UNDECIDED or rows.size == 0:
            for index in range(rows.size):
                router.targets[rows[index]] = label
            continue
        start = other_half(router.rows, signed(span["start"]))
        parted, values = router.rows[start:], router.values[predictor]
        if router.level_counts[predictor] > 1:
            # The absolute value reads the overflowed mask of randomForest 4.6-12 as R does.
            middle = start + part_by_levels(rows, parted, values, signed(abs(node["point"])))
        else:
            middle = start + part_by_threshold(rows, parted, values, node["point"])
        left, right = spans[node["target"]], spans[node["target"] + 1]
        left["start"], left["stop"], right["start"], right["stop"] = start, middle, middle, start + rows.size


@merged
def _label_subtrees(nodes: np.ndarray, labels: np.ndarray, spans: np.ndarray) -> None:
    """Rows can stop at a node whose leaves all agree. Those below it then get no rows, so empty every span."""
    for back in range(nodes.size):
        number = nodes.size - 1 - back
        is_leaf, target = nodes[number]["predictor"] == LEAF, signed(nodes[number]["target"])
        child = 0 if is_leaf else target
        left, right = labels[child], labels[child + 1]
        labels[number] = target if is_leaf else left if left == right else UNDECIDED
        spans[number]["start"], spans[number]["stop"] = 0, 0
