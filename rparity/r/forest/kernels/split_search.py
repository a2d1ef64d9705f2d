"""The best split of one node, among `mtry` predictors drawn at random."""

from typing import NamedTuple

import numpy as np

from rparity.r.forest.kernels.compiling import inlined, signed, unsigned
from rparity.r.forest.kernels.draws import Stream, draw, pick_maximum
from rparity.r.forest.kernels.factor_scan import LevelTable, best_level_set, new_level_table, tabulate
from rparity.r.forest.kernels.layout import LEAF, Bag, Split, Training
from rparity.r.forest.kernels.numeric_scan import (
    Candidates,
    list_counted_candidates,
    list_weighed_candidates,
    new_candidates,
)


class Search(NamedTuple):
    """Room for searching one node."""

    undrawn: np.ndarray
    candidates: Candidates
    levels: LevelTable


def new_search(training: Training) -> Search:
    """Room for searching any node of a tree on `training`."""
    class_count = training.class_weights.size
    capacity = int(training.distinct_counts.max()) if training.counted else training.classes.size
    undrawn = np.empty(training.level_counts.size, np.uint32)
    return Search(undrawn, new_candidates(capacity, class_count, training.counted), new_level_table(class_count))


@inlined
def find_split(
    training: Training,
    bag: Bag,
    rows: np.ndarray,
    totals: np.ndarray,
    constant: int,
    mtry: int,
    search: Search,
    stream: Stream,
) -> tuple[Split, int]:
    """The best split, whose predictor is LEAF if none of those drawn offers one.

    `constant` has a bit for each of the first 63 predictors that is known not to vary among `rows`, and so needs no
    scan. It is returned with those found here.
    """
    undrawn = search.undrawn
    for predictor in range(undrawn.size):
        undrawn[predictor] = predictor
    best = Split(-np.inf, LEAF, 0, 0, 0, False, False)
    for drawn in range(mtry):
        remaining = undrawn.size - drawn
        position = unsigned(int(draw(stream) * remaining))
        predictor = signed(undrawn[position])
        undrawn[position] = undrawn[unsigned(remaining - 1)]
        bit = constant_bit(predictor)
        if constant & bit:
            continue
        if training.level_counts[predictor] > 1:
            best, varies = _scan_factor(training, bag, rows, totals, predictor, best, search.levels, stream)
        else:
            best, varies = _scan_numeric(training, bag, rows, totals, predictor, best, search.candidates, stream)
        constant |= 0 if varies else bit
    return best, constant


@inlined
def constant_bit(predictor: int) -> int:
    return 1 << predictor if predictor < 63 else 0


@inlined
def _is_one_bit(bits: int) -> bool:
    return bits & (bits - 1) == 0


@inlined
def _scan_numeric(
    training: Training,
    bag: Bag,
    rows: np.ndarray,
    totals: np.ndarray,
    predictor: int,
    best: Split,
    candidates: Candidates,
    stream: Stream,
) -> tuple[Split, bool]:
    if training.counted:
        ranks, distinct = training.ranks[predictor], training.distinct_counts[predictor]
        count = list_counted_candidates(ranks, distinct, rows, bag.tallies, totals, candidates)
    else:
        count = list_weighed_candidates(training, predictor, rows, bag, totals, candidates)
    winner, merit = pick_maximum(candidates.merits, count, best.merit, stream, True)
    if winner >= 0:
        rank, next_rank = signed(candidates.ranks[winner]), signed(candidates.next_ranks[winner])
        first, last = training.counted and winner == 0, training.counted and winner == count - 1
        best = Split(merit, predictor, rank, next_rank, candidates.left_tallies[winner], first, last)
    return best, count > 0


@inlined
def _scan_factor(
    training: Training,
    bag: Bag,
    rows: np.ndarray,
    totals: np.ndarray,
    predictor: int,
    best: Split,
    table: LevelTable,
    stream: Stream,
) -> tuple[Split, bool]:
    level_count = training.level_counts[predictor]
    present = tabulate(training.ranks[predictor], level_count, rows, training.classes, bag.weights, table.totals)
    varies = not _is_one_bit(present)
    if varies:
        merit, mask = best_level_set(table, level_count, present, totals, stream)
        if merit > best.merit:
            best = Split(merit, predictor, mask, 0, 0, _is_one_bit(present & mask), _is_one_bit(present & ~mask))
    return best, varies
