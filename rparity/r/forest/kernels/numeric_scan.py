"""The candidate splits of a numeric predictor in one node."""

from typing import NamedTuple

import numpy as np

from rparity.r.forest.kernels.compiling import inlined, kernel, unsigned
from rparity.r.forest.kernels.layout import Bag, Training
from rparity.r.forest.kernels.rank_set import RankSet, add, drain, new_rank_set

# randomForest offers no split that leaves a side with this weight or less.
LEAST_WEIGHT = 1e-5


class Candidates(NamedTuple):
    """Candidate `i` parts the ranks `ranks[i]` and `next_ranks[i]`."""

    merits: np.ndarray
    ranks: np.ndarray
    next_ranks: np.ndarray
    left_tallies: np.ndarray
    present: RankSet
    histogram: np.ndarray  # the tally at each rank; all zero between scans
    sides: np.ndarray  # the class totals on the left, and on the right


def new_candidates(capacity: int, class_count: int) -> Candidates:
    """Room for the candidates among `capacity` ranks or rows."""
    return Candidates(
        merits=np.empty(capacity),
        ranks=np.empty(capacity, np.uint32),
        next_ranks=np.empty(capacity, np.uint32),
        left_tallies=np.empty(capacity, np.int64),
        present=new_rank_set(capacity),
        histogram=np.zeros(capacity, np.int64),
        sides=np.empty((2, class_count)),
    )


@inlined
def list_counted_candidates(
    ranks: np.ndarray, distinct: int, rows: np.ndarray, tallies: np.ndarray, totals: np.ndarray, out: Candidates
) -> int:
    """List the candidates from a histogram of the two classes over the ranks, and return their number."""
    for index in range(rows.size):
        row = rows[index]
        out.histogram[ranks[row]] += tallies[row]
        add(out.present, ranks[row])
    count = drain(out.present, distinct) - 1
    members = out.present.members
    first_total, second_total = totals[0], totals[1]
    tally = 0
    for index in range(count):
        rank = members[index]
        tally += out.histogram[rank]
        out.histogram[rank] = 0
        first, second = float(tally & 0xFFFFFFFF), float(tally >> 32)
        out.merits[index] = _purity(first, second) + _purity(first_total - first, second_total - second)
        out.ranks[index], out.next_ranks[index], out.left_tallies[index] = rank, members[index + 1], tally
    out.histogram[members[unsigned(count)]] = 0
    return count


@inlined
def _purity(first: float, second: float) -> float:
    return (first * first + second * second) / (first + second)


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
