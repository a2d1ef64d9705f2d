"""The best split of one node, among `mtry` predictors drawn at random."""

from typing import NamedTuple

import numpy as np

from rparity.r.compiling import kernel, merged
from rparity.r.forest.kernels.draws import Stream, draw_predictor
from rparity.r.forest.kernels.factor_scan import LevelTable, scan_factor
from rparity.r.forest.kernels.layout import LEAF, Columns, Split
from rparity.r.forest.kernels.tallied_scan import Tallies, scan_tallied
from rparity.r.forest.kernels.weighed_scan import SortedRows, Weights, scan_weighed

# So many predictors have a bit in a mask of those that are constant in a node.
CONSTANT_BITS = 63


class Search(NamedTuple):
    """The development rows, and room for searching one node."""

    columns: Columns
    mtry: int
    undrawn: np.ndarray
    tallies: Tallies


class Weighing(NamedTuple):
    """What tallies cannot do: factors, weights other than 1, and more than two classes.

    A forest that needs none of it passes None in its place, and numba then compiles none of it.
    """

    tallied: bool  # numeric predictors can be tallied all the same
    weights: Weights
    order: SortedRows  # of no predictor, if `tallied`
    levels: LevelTable


@merged
def find_split(
    search: Search, weighing: Weighing | None, rows: np.ndarray, totals: np.ndarray, constant: int, stream: Stream
) -> tuple[Split, int]:
    """The best split, whose predictor is LEAF if none of those drawn offers one.

    `constant` has a bit for each of the first predictors that is known not to vary among `rows`, and so needs no scan.
    It is returned with those found here.
    """
    best = Split(-np.inf, LEAF, 0, 0, 0, False, False)
    for drawn in range(search.mtry):
        predictor = draw_predictor(search.undrawn, drawn, stream)
        bit = constant_bit(predictor)
        if constant & bit:
            continue
        if weighing is not None and is_weighed(search.columns, weighing, predictor):
            best, varies = _scan_with_weights(search.columns, predictor, rows, totals, best, weighing, stream)
        else:
            best, varies = scan_tallied(search.columns, predictor, rows, totals, best, search.tallies, stream)
        constant |= 0 if varies else bit
    return best, constant


@kernel
def constant_bit(predictor: int) -> int:
    """The predictor's bit in a mask of constant ones, if it has one."""
    return 1 << predictor if predictor < CONSTANT_BITS else 0


@merged
def is_weighed(columns: Columns, weighing: Weighing, predictor: int) -> bool:
    """Whether tallies will not do for this predictor."""
    return (not weighing.tallied) | (columns.level_counts[predictor] > 1)


@kernel
def _scan_with_weights(
    columns: Columns, predictor: int, rows: np.ndarray, totals: np.ndarray, best: Split, room: Weighing, stream: Stream
) -> tuple[Split, bool]:
    ranks, level_count = columns.ranks[predictor], columns.level_counts[predictor]
    if level_count > 1:
        return scan_factor(ranks, level_count, predictor, rows, totals, best, room.weights, room.levels, stream)
    return scan_weighed(ranks, predictor, rows, totals, best, room.weights, room.order, stream)
