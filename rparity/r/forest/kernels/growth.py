"""Growing one classification tree from its sample, node by node in the order of their numbers."""

from typing import NamedTuple

import numpy as np

from rparity.r.compiling import kernel, merged
from rparity.r.forest.kernels.draws import TIED, Stream, foresee_maximum, pick_maximum
from rparity.r.forest.kernels.layout import LEAF, Columns, Limits, Split, make_leaf
from rparity.r.forest.kernels.partition import other_half, part_by_levels, part_by_threshold
from rparity.r.forest.kernels.split_search import Search, Weighing, constant_bit, find_split, is_weighed
from rparity.r.forest.kernels.tallied_scan import CLASS_BITS, FIRST_CLASS
from rparity.r.forest.kernels.weighed_scan import Weights, sort_rows, sums

# A node that waits to be searched. Its rows are `rows[start:stop]`; see `find_split` for `constant`.
WAITING_NODE = np.dtype([("node", np.int64), ("start", np.int64), ("stop", np.int64), ("constant", np.int64)])
# Pinned by the factors of 32 levels and more in fixtures/forest/drawn.r33.R.
SHORT_MASK_LIMIT = 2**31


class Growth(NamedTuple):
    """Room for growing one tree, and the importance of all trees so far."""

    limits: Limits
    search: Search
    rows: np.ndarray  # two halves; see `partition`
    queue: np.ndarray
    totals: np.ndarray  # by node and class
    gini_decrease: np.ndarray


def new_growth(search: Search, limits: Limits, class_count: int) -> Growth:
    """Room for growing any tree within `limits`."""
    predictor_count, row_count = search.columns.ranks.shape
    return Growth(
        limits=limits,
        search=search,
        rows=np.empty(2 * row_count, np.uint32),
        queue=np.empty(limits.node_limit + 1, WAITING_NODE),
        totals=np.empty((limits.node_limit, class_count)),
        gini_decrease=np.zeros(predictor_count),
    )


@kernel
def grow_tree(growth: Growth, weighing: Weighing | None, row_count: int, nodes: np.ndarray, stream: Stream) -> int:
    """Fill `nodes` with a tree, and return its size. The root has the first `row_count` rows and the first totals."""
    columns, limits = growth.search.columns, growth.limits
    _enqueue(growth.queue[0], 0, 0, row_count, 0)
    make_leaf(nodes[0])
    size, searched, waiting = 1, 0, 1
    while searched < waiting and size + 2 <= limits.node_limit:
        parent = growth.queue[searched]
        searched += 1
        rows, totals = growth.rows[parent["start"] : parent["stop"]], growth.totals[parent["node"]]
        split, constant = find_split(growth.search, weighing, rows, totals, parent["constant"], stream)
        if split.predictor == LEAF:
            continue
        _record_split(nodes[parent["node"]], split, size, totals, growth)
        start = other_half(growth.rows, parent["start"])
        parted, left, right = growth.rows[start : start + rows.size], growth.totals[size], growth.totals[size + 1]
        if weighing is not None and is_weighed(columns, weighing, split.predictor):
            middle = start + _divide_weighed(columns, weighing, split, rows, parted, left, right)
        else:
            middle = start + _divide_tallied(columns, split, rows, parted, totals, left, right)
        bit = constant_bit(split.predictor)
        children = (start, middle, split.left_constant), (middle, start + rows.size, split.right_constant)
        for first, last, settled in children:
            make_leaf(nodes[size])
            _enqueue(growth.queue[waiting], size, first, last, constant | bit * settled)
            waiting += (last - first > limits.nodesize) & _is_mixed(growth.totals[size])
            size += 1
    _label_leaves(nodes[:size], growth.totals, stream)
    return size


@merged
def _enqueue(entry: np.void, node: int, start: int, stop: int, constant: int) -> None:
    entry["node"], entry["start"], entry["stop"], entry["constant"] = node, start, stop, constant


@merged
def _record_split(node: np.void, split: Split, left_child: int, totals: np.ndarray, growth: Growth) -> None:
    squares, weight = sums(totals)
    decrease = split.merit - squares / weight
    growth.gini_decrease[split.predictor] += decrease if decrease > 0 else 0.0
    node["predictor"], node["target"] = split.predictor, left_child
    if growth.search.columns.level_counts[split.predictor] == 1:
        values = growth.search.columns.distinct_values[split.predictor]
        node["point"] = 0.5 * (values[split.bound] + values[split.next_rank])
    elif growth.limits.short_masks and split.bound >= SHORT_MASK_LIMIT:
        node["point"] = -SHORT_MASK_LIMIT
    else:
        node["point"] = split.bound


@merged
def _divide_tallied(
    columns: Columns,
    split: Split,
    rows: np.ndarray,
    parted: np.ndarray,
    totals: np.ndarray,
    left: np.ndarray,
    right: np.ndarray,
) -> int:
    """Copy `rows` to `parted`, the left child's first. Set the children's totals, and return the left one's size."""
    first, second = split.left_tally & FIRST_CLASS, split.left_tally >> CLASS_BITS
    left[0], left[1], right[0], right[1] = first, second, totals[0] - first, totals[1] - second
    return part_by_threshold(rows, parted, columns.ranks[split.predictor], split.bound)


@kernel
def _divide_weighed(
    columns: Columns,
    weighing: Weighing,
    split: Split,
    rows: np.ndarray,
    parted: np.ndarray,
    left: np.ndarray,
    right: np.ndarray,
) -> int:
    """The same, with the rows in the order in which R adds their weights."""
    ranks, left_size = columns.ranks[split.predictor], 0
    if columns.level_counts[split.predictor] > 1:
        left_size = part_by_levels(rows, parted, ranks, split.bound)
        if not weighing.tallied:
            _reverse(parted[left_size:])
    else:
        sort_rows(weighing.order, split.predictor, rows, parted)
        for index in range(rows.size):
            left_size += ranks[rows[index]] <= split.bound
    _total_rows(parted[:left_size], weighing.weights, left)
    _total_rows(parted[left_size:], weighing.weights, right)
    return left_size


@kernel
def _reverse(rows: np.ndarray) -> None:
    for index in range(rows.size >> 1):
        mirror = rows.size - 1 - index
        rows[index], rows[mirror] = rows[mirror], rows[index]


@kernel
def _total_rows(rows: np.ndarray, weights: Weights, totals: np.ndarray) -> None:
    for label in range(totals.size):
        totals[label] = 0.0
    for index in range(rows.size):
        totals[weights.classes[rows[index]]] += weights.of_rows[rows[index]]


@merged
def _is_mixed(totals: np.ndarray) -> bool:
    weight, largest = 0.0, 0.0
    for label in range(totals.size):
        weight += totals[label]
        largest = totals[label] if totals[label] > largest else largest
    return largest != weight


@merged
def _label_leaves(nodes: np.ndarray, totals: np.ndarray, stream: Stream) -> None:
    """Every node is looked at, as a branch on whether it is a leaf would be hard to predict."""
    for index in range(nodes.size):
        node, (winner, draws) = nodes[index], foresee_maximum(totals[index])
        is_leaf = node["predictor"] == LEAF
        if is_leaf & (draws == TIED):
            winner, draws = pick_maximum(totals[index], 0.0, stream, True)[0], 0
        stream.cursor[0] += is_leaf * draws
        node["target"] += is_leaf * winner
