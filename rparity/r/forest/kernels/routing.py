"""Sending rows down a tree, all together, node by node."""

from typing import NamedTuple

import numpy as np

from rparity.r.forest.kernels.compiling import entry_point, inlined, kernel, signed, unsigned
from rparity.r.forest.kernels.layout import LEAF, Trees
from rparity.r.forest.kernels.partition import SPAN, other_half, part_by_levels, part_by_threshold

UNDECIDED = -1


class Router(NamedTuple):
    """A table of rows, and room for routing any of them."""

    values: np.ndarray  # by predictor and row; a factor's value is its level
    level_counts: np.ndarray
    rows: np.ndarray  # two halves; see `partition`
    spans: np.ndarray  # each node's part of `rows`
    labels: np.ndarray  # the class of all the leaves below each node, or UNDECIDED
    classes: np.ndarray  # the class that each row gets


def new_router(values: np.ndarray, level_counts: np.ndarray, node_limit: int) -> Router:
    """A router for trees of up to `node_limit` nodes."""
    row_count = values.shape[1]
    rows, spans = np.empty(2 * row_count, np.uint32), np.empty(node_limit, SPAN)
    return Router(values, level_counts, rows, spans, np.empty(node_limit, np.int64), np.empty(row_count, np.uint32))


@kernel
def route(nodes: np.ndarray, chosen: np.ndarray, router: Router) -> None:
    """Set `router.classes` for the `chosen` rows."""
    for index in range(chosen.size):
        router.rows[index] = chosen[index]
    spans, labels = router.spans, router.labels
    _label_subtrees(nodes, labels, spans)
    spans[0]["start"], spans[0]["stop"] = 0, chosen.size
    for number in range(nodes.size):
        node, span = nodes[number], spans[number]
        rows, predictor = router.rows[span["start"] : span["stop"]], node["predictor"]
        if labels[number] != UNDECIDED or rows.size == 0:
            for index in range(rows.size):
                router.classes[rows[index]] = labels[number]
            continue
        start = other_half(router.rows, signed(span["start"]))
        parted, values = router.rows[start:], router.values[unsigned(predictor)]
        if router.level_counts[unsigned(predictor)] > 1:
            # The absolute value reads the overflowed mask of randomForest 4.6-12 as R does.
            middle = start + part_by_levels(rows, parted, values, signed(abs(node["point"])))
        else:
            middle = start + part_by_threshold(rows, parted, values, node["point"])
        left, right = spans[node["target"]], spans[node["target"] + 1]
        left["start"], left["stop"], right["start"], right["stop"] = start, middle, middle, start + rows.size


@inlined
def _label_subtrees(nodes: np.ndarray, labels: np.ndarray, spans: np.ndarray) -> None:
    """Rows can stop at a node whose leaves all agree. Those below it then get no rows, so empty every span."""
    for back in range(nodes.size):
        number = unsigned(nodes.size - 1 - back)
        is_leaf, target = nodes[number]["predictor"] == LEAF, nodes[number]["target"]
        child = unsigned(0 if is_leaf else target)
        left, right = labels[child], labels[child + unsigned(1)]
        labels[number] = signed(target) if is_leaf else left if left == right else UNDECIDED
        spans[number]["start"], spans[number]["stop"] = 0, 0


@kernel
def add_votes(chosen: np.ndarray, classes: np.ndarray, votes: np.ndarray) -> None:
    """Give each of the `chosen` rows a vote for its class."""
    for index in range(chosen.size):
        row = chosen[index]
        votes[row, classes[row]] += 1


@entry_point
def apply_trees(trees: Trees, chosen: np.ndarray, router: Router, votes: np.ndarray) -> None:
    """Route the `chosen` rows down every tree, and add its votes."""
    for index in range(trees.bounds.size - 1):
        nodes = trees.nodes[trees.bounds[index] : trees.bounds[index + 1]]
        route(nodes, chosen, router)
        add_votes(chosen, router.classes, votes)
