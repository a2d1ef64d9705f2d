"""The arrays that the kernels share. Rows, predictors, classes, levels and nodes are all numbered from 0."""

from typing import NamedTuple

import numpy as np

LEAF = -1
MAX_LEVELS = 53
# Python regains control, and can act on Ctrl-C, after each batch: as many trees as have this many rows in all.
BATCH_ROWS = 500_000

NODE = np.dtype(
    [
        ("predictor", np.int32),  # or LEAF
        ("target", np.uint32),  # the left child, whose sibling follows it; in a leaf, the class
        ("point", np.float64),  # a threshold, or the bit mask of the levels that go left
    ]
)


class Trees(NamedTuple):
    """The nodes of a forest, tree after tree. Each tree numbers its own from 0."""

    nodes: np.ndarray
    bounds: np.ndarray  # where each tree starts, and where the last ends

    def tree(self, index: int) -> np.ndarray:
        """The nodes of one tree."""
        return self.nodes[self.bounds[index] : self.bounds[index + 1]]


class Training(NamedTuple):
    """The development rows, ready for the split search. Arrays with two axes have one line for each predictor."""

    classes: np.ndarray
    class_weights: np.ndarray
    level_counts: np.ndarray  # 1 for a predictor that counts as a number
    ranks: np.ndarray  # of each row among the predictor's distinct values; for a factor, its level
    distinct_counts: np.ndarray
    distinct_values: np.ndarray
    # Two classes of weight 1 can be counted in any order. Otherwise rows are added in R's own sorted order.
    counted: bool
    sorted_rows: np.ndarray  # empty when `counted`
    sorted_positions: np.ndarray  # the inverse of `sorted_rows`


class Limits(NamedTuple):
    """How a tree may grow."""

    mtry: int
    nodesize: int
    node_limit: int
    short_masks: bool  # randomForest 4.6-12 stores a factor's mask in a 32-bit integer


class Bag(NamedTuple):
    """One tree's sample."""

    counts: np.ndarray  # how often each row was drawn
    tallies: np.ndarray  # when counted: the count, in the low 32 bits for class 0 and the high for class 1
    weights: np.ndarray  # the count times the class's weight, added up draw by draw
    weighed: bool  # whether anything reads `weights`


class Split(NamedTuple):
    """The best split of a node so far."""

    merit: float
    predictor: int
    bound: int  # the highest rank that goes left, or the bit mask of the levels that do
    next_rank: int  # the lowest rank that goes right
    left_tally: int
    # Whether the predictor is known to have one value in that child.
    left_constant: bool
    right_constant: bool
