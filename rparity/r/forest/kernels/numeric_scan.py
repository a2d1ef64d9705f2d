"""The candidate splits of a numeric predictor in one node."""

from typing import NamedTuple

import numpy as np

from rparity.r.forest.kernels.compiling import inlined, kernel, signed, unsigned
from rparity.r.forest.kernels.layout import Bag, Training
from rparity.r.forest.kernels.rank_set import RankSet, add, drain, new_rank_set

# randomForest offers no split that leaves a side with this weight or less.
LEAST_WEIGHT = 1e-5
FEW_VALUES = 16
# Among so few values, rows take turns in the lanes of a rank, so that one addition need not wait for the last.
LANES = 4


class Candidates(NamedTuple):
    """Candidate `i` parts the ranks `ranks[i]` and `next_ranks[i]`."""

    merits: np.ndarray
    ranks: np.ndarray
    next_ranks: np.ndarray
    left_tallies: np.ndarray
    present: RankSet
    histogram: np.ndarray  # the tally at each rank; all zero between scans
    sides: np.ndarray  # the class totals on the left, and on the right


def new_candidates(capacity: int, class_count: int, counted: bool) -> Candidates:
    """Room for the candidates among `capacity` ranks or rows."""
    ranks = np.empty(capacity + 1, np.uint32)
    return Candidates(
        merits=np.empty(capacity),
        ranks=ranks,
        next_ranks=ranks[1:] if counted else np.empty(capacity, np.uint32),
        left_tallies=np.empty(capacity, np.int64),
        present=new_rank_set(capacity),
        histogram=np.zeros(max(capacity, FEW_VALUES * LANES), np.int64),
        sides=np.empty((2, class_count)),
    )


@inlined
def list_counted_candidates(
    ranks: np.ndarray, distinct: int, rows: np.ndarray, tallies: np.ndarray, totals: np.ndarray, out: Candidates
) -> int:
    """List the candidates from a histogram of the two classes over the ranks, and return their number."""
    if distinct <= FEW_VALUES:
        present = _tally_few_values(ranks, distinct, rows, tallies, out)
    else:
        present = _tally_many_values(ranks, distinct, rows, tallies, out)
    total = signed(totals[0]) + (signed(totals[1]) << 32)
    for index in range(present - 1):
        left = out.left_tallies[index]
        out.merits[index] = _purity(left) + _purity(total - left)
    return present - 1


@inlined
def _tally_few_values(ranks: np.ndarray, distinct: int, rows: np.ndarray, tallies: np.ndarray, out: Candidates) -> int:
    """List the ranks present, each with the tally up to it, and return their number."""
    for index in range(rows.size):
        row = rows[index]
        out.histogram[unsigned(ranks[row] * LANES + index % LANES)] += tallies[row]
    present, tally = 0, 0
    for rank in range(distinct):
        before = tally
        for lane in range(LANES):
            tally += out.histogram[unsigned(rank * LANES + lane)]
            out.histogram[unsigned(rank * LANES + lane)] = 0
        out.ranks[unsigned(present)], out.left_tallies[unsigned(present)] = rank, tally
        present += tally != before
    return present


@inlined
def _tally_many_values(ranks: np.ndarray, distinct: int, rows: np.ndarray, tallies: np.ndarray, out: Candidates) -> int:
    """The same, visiting only the ranks present."""
    for index in range(rows.size):
        row = rows[index]
        rank = ranks[row]
        out.histogram[rank] += tallies[row]
        add(out.present, rank)
    present, tally = drain(out.present, distinct), 0
    for index in range(present):
        rank = out.present.members[index]
        tally += out.histogram[rank]
        out.histogram[rank] = 0
        out.ranks[index], out.left_tallies[index] = rank, tally
    return present


@inlined
def _purity(tally: int) -> float:
    first, second = tally & 0xFFFFFFFF, tally >> 32
    return float(first * first + second * second) / float(first + second)


@kernel
def sort_rows(training: Training, predictor: int, rows: np.ndarray, present: RankSet, out: np.ndarray) -> None:
    """Copy `rows` to `out` in the order that R's sort of the whole predictor gave them."""
    positions, sorted_rows = training.sorted_positions[predictor], training.sorted_rows[predictor]
    for index in range(rows.size):
        add(present, positions[rows[index]])
    drain(present, positions.size)
    for index in range(rows.size):
        out[index] = sorted_rows[present.members[index]]


@kernel
def list_weighed_candidates(
    training: Training, predictor: int, rows: np.ndarray, bag: Bag, totals: np.ndarray, out: Candidates
) -> int:
    """List the candidates by moving the rows left one by one, with R's rounding, and return their number."""
    sorted_rows = out.present.members
    sort_rows(training, predictor, rows, out.present, sorted_rows)
    ranks, left, right = training.ranks[predictor], out.sides[0], out.sides[1]
    for label in range(totals.size):
        left[label], right[label] = 0.0, totals[label]
    left_squares, left_weight = 0.0, 0.0
    right_squares, right_weight = sums(totals)
    count = 0
    for index in range(rows.size - 1):
        row = sorted_rows[index]
        weight, label = bag.weights[row], training.classes[row]
        left_squares += weight * (2 * left[label] + weight)
        right_squares += weight * (-2 * right[label] + weight)
        left_weight += weight
        right_weight -= weight
        left[label] += weight
        right[label] -= weight
        # Written always and kept only if it is a candidate, which spares a branch that is hard to predict.
        rank, next_rank, slot = ranks[row], ranks[sorted_rows[index + 1]], unsigned(count)
        out.merits[slot] = left_squares / left_weight + right_squares / right_weight
        out.ranks[slot], out.next_ranks[slot] = rank, next_rank
        count += (rank < next_rank) & (left_weight > LEAST_WEIGHT) & (right_weight > LEAST_WEIGHT)
    return count


@inlined
def sums(totals: np.ndarray) -> tuple[float, float]:
    """The sum of the squared class totals, and of the totals. Their ratio is the purity that a split raises."""
    squares, weight = 0.0, 0.0
    for label in range(totals.size):
        squares += totals[label] * totals[label]
        weight += totals[label]
    return squares, weight
