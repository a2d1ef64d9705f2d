"""Growing one tree from its sample, node by node in the order of their numbers."""

from typing import NamedTuple

import numpy as np

from rparity.r.forest.kernels.compiling import inlined, kernel, signed, unsigned
from rparity.r.forest.kernels.draws import Stream, pick_maximum
from rparity.r.forest.kernels.layout import LEAF, Bag, Limits, Split, Training
from rparity.r.forest.kernels.numeric_scan import sort_rows, sums
from rparity.r.forest.kernels.partition import other_half, part_by_levels, part_by_threshold
from rparity.r.forest.kernels.rank_set import RankSet
from rparity.r.forest.kernels.split_search import Search, constant_bit, find_split, new_search

# A node that waits to be searched. Its rows are `rows[start:stop]`; see `find_split` for `constant`.
BUD = np.dtype([("node", np.uint32), ("start", np.uint32), ("stop", np.uint32), ("constant", np.int64)], align=True)
SHORT_MASK_LIMIT = 2**31


class Growth(NamedTuple):
    """Room for growing one tree."""

    rows: np.ndarray  # two halves; see `partition`
    buds: np.ndarray
    totals: np.ndarray  # by node and class
    search: Search


def new_growth(training: Training, limits: Limits) -> Growth:
    """Room for growing any tree within `limits`."""
    return Growth(
        rows=np.empty(2 * training.classes.size, np.uint32),
        buds=np.empty(limits.node_limit + 1, BUD),
        totals=np.empty((limits.node_limit, training.class_weights.size)),
        search=new_search(training),
    )


@kernel
def grow_tree(
    training: Training,
    limits: Limits,
    bag: Bag,
    growth: Growth,
    stream: Stream,
    nodes: np.ndarray,
    gini_decrease: np.ndarray,
) -> int:
    """Fill `nodes` with a tree whose root has the class totals `growth.totals[0]`, and return its size."""
    _set_bud(growth.buds[0], 0, 0, _list_rows_in_bag(bag.counts, growth.rows), 0)
    nodes[0]["predictor"] = LEAF
    size, searched, waiting = 1, 0, 1
    while searched < waiting and size + 2 <= limits.node_limit:
        bud = growth.buds[unsigned(searched)]
        searched += 1
        rows, totals = growth.rows[bud["start"] : bud["stop"]], growth.totals[bud["node"]]
        split, constant = find_split(training, bag, rows, totals, bud["constant"], limits.mtry, growth.search, stream)
        if split.predictor == LEAF:
            continue
        squares, weight = sums(totals)
        gini_decrease[split.predictor] += max(0.0, split.merit - squares / weight)
        _record_split(nodes[bud["node"]], split, size, training, limits)
        start = other_half(growth.rows, signed(bud["start"]))
        parted = growth.rows[start : start + rows.size]
        left_size = _part_rows(training, split, rows, parted, growth.search.candidates.present)
        _total_children(training, bag, split, parted, left_size, totals, growth.totals[size:])
        middle, bit = start + left_size, constant_bit(split.predictor)
        children = (start, middle, split.left_constant), (middle, start + rows.size, split.right_constant)
        for first, last, settled in children:
            nodes[unsigned(size)]["predictor"] = LEAF
            _set_bud(growth.buds[unsigned(waiting)], size, first, last, constant | bit * settled)
            waiting += (last - first > limits.nodesize) & _is_mixed(growth.totals[unsigned(size)])
            size += 1
    _label_leaves(nodes[:size], growth.totals, stream)
    return size


@inlined
def _set_bud(bud: np.void, node: int, start: int, stop: int, constant: int) -> None:
    bud["node"], bud["start"], bud["stop"], bud["constant"] = node, start, stop, constant


@kernel
def _list_rows_in_bag(counts: np.ndarray, rows: np.ndarray) -> int:
    listed = 0
    for row in range(counts.size):
        rows[unsigned(listed)] = row
        listed += counts[row] > 0
    return listed


@inlined
def _record_split(node: np.void, split: Split, left_child: int, training: Training, limits: Limits) -> None:
    node["predictor"], node["target"] = split.predictor, left_child
    if training.level_counts[split.predictor] == 1:
        values = training.distinct_values[split.predictor]
        node["point"] = 0.5 * (values[split.bound] + values[split.next_rank])
    elif limits.short_masks and split.bound >= SHORT_MASK_LIMIT:
        node["point"] = -SHORT_MASK_LIMIT
    else:
        node["point"] = split.bound


@inlined
def _part_rows(training: Training, split: Split, rows: np.ndarray, parted: np.ndarray, present: RankSet) -> int:
    """Copy `rows` to `parted`, the left child's first, and return the left child's size."""
    ranks = training.ranks[split.predictor]
    if training.level_counts[split.predictor] > 1:
        left_size = part_by_levels(rows, parted, ranks, split.bound)
        if not training.counted:
            _reverse(parted[left_size:])
        return left_size
    if training.counted:
        return part_by_threshold(rows, parted, ranks, split.bound)
    sort_rows(training, split.predictor, rows, present, parted)
    return _count_up_to(parted, ranks, split.bound)


@kernel
def _reverse(rows: np.ndarray) -> None:
    for index in range(rows.size // 2):
        mirror = unsigned(rows.size - 1 - index)
        rows[index], rows[mirror] = rows[mirror], rows[index]


@kernel
def _count_up_to(rows: np.ndarray, ranks: np.ndarray, bound: int) -> int:
    count = 0
    for index in range(rows.size):
        count += ranks[rows[index]] <= bound
    return count


@inlined
def _total_children(
    training: Training,
    bag: Bag,
    split: Split,
    parted: np.ndarray,
    left_size: int,
    totals: np.ndarray,
    children: np.ndarray,
) -> None:
    if training.counted and training.level_counts[split.predictor] == 1:
        first, second = split.left_tally & 0xFFFFFFFF, split.left_tally >> 32
        children[0, 0], children[0, 1] = first, second
        children[1, 0], children[1, 1] = totals[0] - first, totals[1] - second
    else:
        _total_rows(parted[:left_size], training.classes, bag.weights, children[0])
        _total_rows(parted[left_size:], training.classes, bag.weights, children[1])


@kernel
def _total_rows(rows: np.ndarray, classes: np.ndarray, weights: np.ndarray, totals: np.ndarray) -> None:
    for label in range(totals.size):
        totals[label] = 0.0
    for index in range(rows.size):
        totals[classes[rows[index]]] += weights[rows[index]]


@inlined
def _is_mixed(totals: np.ndarray) -> bool:
    weight, largest = 0.0, 0.0
    for label in range(totals.size):
        weight += totals[label]
        largest = totals[label] if totals[label] > largest else largest
    return largest != weight


@kernel
def _label_leaves(nodes: np.ndarray, totals: np.ndarray, stream: Stream) -> None:
    for index in range(nodes.size):
        if nodes[index]["predictor"] == LEAF:
            nodes[index]["target"] = pick_maximum(totals[index], totals.shape[1], 0.0, stream, True)[0]
            nodes[index]["point"] = 0.0
