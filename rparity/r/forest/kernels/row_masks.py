"""Sending every row of a small table down a tree of two classes at once, with a bit for each row.

The rows that a subtree gives the second class are those of its left child where the split goes left, and those of
its right child elsewhere. That is a few vector instructions for each split, however many rows reach it.
"""

from typing import NamedTuple

import numpy as np

from rparity.r.compiling import merged
from rparity.r.forest.kernels.bits import WIDTH, WIDTH_BITS
from rparity.r.forest.kernels.layout import LEAF

# The work grows with rows times nodes. Past these sizes `routing` is the quicker, or much the smaller.
MOST_ROWS = 4096
MOST_MASKS = 2**15
# A mask is a whole number of the compiler's unrolled vectors.
WORDS_AT_ONCE = 16


class RowMasks(NamedTuple):
    """For each distinct value of each predictor, the rows of the table that are at most that value."""

    values: np.ndarray  # by predictor, rising; filled up to a power of two with infinity
    first_masks: np.ndarray  # where each predictor starts in `masks`
    masks: np.ndarray


class MaskRouter(NamedTuple):
    """Room for routing by masks."""

    table: RowMasks
    table_rows: np.ndarray  # the place in the table of each row that is voted on
    splits: np.ndarray  # the numbers of the nodes that are no leaves
    ranks: np.ndarray  # for each of them, the highest rank that goes left
    lines: np.ndarray  # where each node is in `second_class`
    second_class: np.ndarray  # no row, every row, and then the rows that each split's subtree gives that class


def new_row_masks(ranks: np.ndarray, distinct_counts: np.ndarray, distinct_values: np.ndarray) -> RowMasks | None:
    """The masks of a table of numeric predictors, if it is small enough."""
    if ranks.shape[1] > MOST_ROWS or distinct_counts.sum() > MOST_MASKS:
        return None
    values = np.full((len(ranks), 1 << int(distinct_counts.max()).bit_length()), np.inf)
    rows, masks = np.arange(ranks.shape[1]), []
    words = -(-rows.size // (WORDS_AT_ONCE << WIDTH_BITS)) * WORDS_AT_ONCE
    for predictor, count in enumerate(distinct_counts):
        values[predictor, :count] = distinct_values[predictor, :count]
        equal = np.zeros((count, words), np.int64)
        np.bitwise_or.at(equal, (ranks[predictor], rows >> WIDTH_BITS), 1 << (rows & (WIDTH - 1)))
        masks.append(np.bitwise_or.accumulate(equal))
    return RowMasks(values, np.cumsum(distinct_counts) - distinct_counts, np.concatenate(masks))


def new_mask_router(table: RowMasks, table_rows: np.ndarray, node_limit: int) -> MaskRouter:
    """A router for trees of up to `node_limit` nodes."""
    second_class = np.empty((node_limit // 2 + 2, table.masks.shape[1]), np.int64)
    second_class[0], second_class[1] = 0, -1
    splits, ranks, lines = np.empty((3, node_limit), np.int64)
    return MaskRouter(table, table_rows.astype(np.uint32), splits, ranks, lines, second_class)


@merged
def add_votes_by_masks(nodes: np.ndarray, voters: np.ndarray, router: MaskRouter, counts: np.ndarray) -> None:
    """Add the tree's vote to the line of `counts` of each of the `voters`."""
    split_count = 0
    for number in range(nodes.size):
        is_split = nodes[number]["predictor"] != LEAF
        router.splits[split_count] = number
        router.lines[number] = nodes[number]["target"] + is_split * (2 + split_count - nodes[number]["target"])
        split_count += is_split
    _rank_thresholds(nodes, router.splits[:split_count], router.table.values, router.ranks)
    for back in range(split_count):
        split = split_count - 1 - back
        node, out = nodes[router.splits[split]], router.second_class[2 + split]
        goes_left = router.table.masks[router.table.first_masks[node["predictor"]] + router.ranks[split]]
        left = router.second_class[router.lines[node["target"]]]
        right = router.second_class[router.lines[node["target"] + 1]]
        for word in range(out.size):
            out[word] = (goes_left[word] & left[word]) | (~goes_left[word] & right[word])
    at_root = router.second_class[router.lines[0]]
    for index in range(voters.size):
        row = router.table_rows[voters[index]]
        counts[voters[index], (at_root[row >> WIDTH_BITS] >> (row & (WIDTH - 1))) & 1] += 1


@merged
def _rank_thresholds(nodes: np.ndarray, splits: np.ndarray, values: np.ndarray, ranks: np.ndarray) -> None:
    """A binary search for every split, step by step together, so that none waits for its own last step."""
    for split in range(splits.size):
        ranks[split] = 0
    step = values.shape[1] >> 1
    while step:
        for split in range(splits.size):
            node = nodes[splits[split]]
            ranks[split] += step * (values[node["predictor"], ranks[split] + step] <= node["point"])
        step >>= 1
