"""The best split of a numeric predictor in one node, where there are two classes of weight 1.

Every sum is then a whole number, so rows can be counted in any order. A tally holds both counts: that of the first
class in its low 32 bits, and that of the second in its high ones.
"""

from typing import NamedTuple

import numpy as np

from rparity.r.compiling import kernel, merged, signed
from rparity.r.forest.kernels.bits import bits_above, lowest_bit
from rparity.r.forest.kernels.draws import Stream, pick_maximum
from rparity.r.forest.kernels.layout import Columns, Split
from rparity.r.forest.kernels.rank_set import GROUP, GROUP_BITS, stretch_count, take_groups

CLASS_BITS = 32
FIRST_CLASS = 2**CLASS_BITS - 1
FEW_VALUES = 16
# Among so few values, rows take turns in the lanes of a rank, so that one addition need not wait for the last.
LANES = 4
# Merits are computed this many at a time; a few too many cost less than a loop for the rest.
VECTOR = 4


class Tallies(NamedTuple):
    """One tree's sample, and room for a scan. Candidate `i` parts the ranks `ranks[i]` and `ranks[i + 1]`."""

    carriers: np.ndarray  # the row that is tallied for each: itself, or one that no split can part it from
    of_rows: np.ndarray
    histogram: np.ndarray  # the tally at each rank; all zero between scans
    group_flags: np.ndarray  # see `rank_set`
    ranks: np.ndarray
    left_tallies: np.ndarray
    merits: np.ndarray


def new_tallies(carriers: np.ndarray, distinct: int) -> Tallies:
    """Room for predictors of up to `distinct` values."""
    return Tallies(
        carriers=carriers.astype(np.uint32),
        of_rows=np.empty(carriers.size, np.int64),
        histogram=np.zeros(max(distinct, FEW_VALUES * LANES) + GROUP, np.int64),
        group_flags=np.zeros(distinct // GROUP + GROUP, np.uint8),
        ranks=np.empty(distinct + 1, np.uint32),
        left_tallies=np.zeros(distinct + VECTOR, np.int64),
        merits=np.empty(distinct + VECTOR),
    )


@merged
def tally_sample(counts: np.ndarray, classes: np.ndarray, tallies: Tallies, totals: np.ndarray) -> None:
    """Turn the counts of the draws into each row's tally, and each class's total."""
    tally = 0
    for row in range(counts.size):
        tallies.of_rows[row] = 0
    for row in range(counts.size):
        own = counts[row] << (CLASS_BITS * classes[row])
        tallies.of_rows[tallies.carriers[row]] += own
        tally += own
    totals[0], totals[1] = tally & FIRST_CLASS, tally >> CLASS_BITS


@merged
def scan_tallied(
    columns: Columns, predictor: int, rows: np.ndarray, totals: np.ndarray, best: Split, room: Tallies, stream: Stream
) -> tuple[Split, bool]:
    """The better of `best` and this predictor's splits, and whether the predictor varies among `rows`."""
    ranks, distinct = columns.ranks[predictor], columns.distinct_counts[predictor]
    if distinct <= FEW_VALUES:
        count = _tally_few_values(ranks, distinct, rows, room) - 1
    else:
        count = _tally_many_values(ranks, distinct, rows, room) - 1
    total = signed(totals[0]) + (signed(totals[1]) << CLASS_BITS)
    for index in range((count + VECTOR - 1) & -VECTOR):
        left = room.left_tallies[index]
        room.merits[index] = _purity(left) + _purity(total - left)
    winner, merit = pick_maximum(room.merits[:count], best.merit, stream, True)
    if winner >= 0:
        rank, next_rank = room.ranks[winner], room.ranks[winner + 1]
        best = Split(merit, predictor, rank, next_rank, room.left_tallies[winner], winner == 0, winner == count - 1)
    return best, count > 0


@merged
def _tally_few_values(ranks: np.ndarray, distinct: int, rows: np.ndarray, room: Tallies) -> int:
    """List the ranks present, each with the tally up to it, and return their number."""
    for index in range(rows.size):
        row = rows[index]
        room.histogram[ranks[row] * LANES + (index & (LANES - 1))] += room.of_rows[row]
    present, tally = 0, 0
    for rank in range(distinct):
        before = tally
        for lane in range(LANES):
            tally += room.histogram[rank * LANES + lane]
            room.histogram[rank * LANES + lane] = 0
        room.ranks[present], room.left_tallies[present] = rank, tally
        present += tally != before
    return present


@merged
def _tally_many_values(ranks: np.ndarray, distinct: int, rows: np.ndarray, room: Tallies) -> int:
    """The same, visiting only the ranks present."""
    for index in range(rows.size):
        row = rows[index]
        rank = ranks[row]
        room.histogram[rank] += room.of_rows[row]
        room.group_flags[rank >> GROUP_BITS] = 1
    present, tally = 0, 0
    for stretch in range(stretch_count(distinct)):
        groups = take_groups(room.group_flags, stretch)
        while groups:
            first_rank = (stretch * GROUP + lowest_bit(groups)) * GROUP
            groups &= groups - 1
            filled = bits_above(room.histogram, first_rank, 0)
            while filled:
                rank = first_rank + lowest_bit(filled)
                filled &= filled - 1
                tally += room.histogram[rank]
                room.histogram[rank] = 0
                room.ranks[present], room.left_tallies[present] = rank, tally
                present += 1
    return present


@kernel
def _purity(tally: int) -> float:
    first, second = np.float64(np.int32(tally)), np.float64(np.int32(tally >> CLASS_BITS))
    return (first * first + second * second) / (first + second)
