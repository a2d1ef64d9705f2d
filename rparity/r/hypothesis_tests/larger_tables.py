"""Fisher's exact p-value for a table larger than 2 x 2 (Freeman and Halton 1951).

Given its margins, a table's probability is proportional to 1 / the product of its cells' factorials. We list the ways
to fill each half of the columns, and join those whose row sums make up the margins.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from rparity.errors import NotPortedError
from rparity.r.arguments import Doubles

# A table within this share of the observed one's probability ties with it. The symmetric tables of
# fixtures/base/tests.R pin that ties count.
EQUAL_SHARE = 1e-7
# Fillings whose log weights agree to this many decimals are counted as one.
MERGED_DECIMALS = 10
# Row sums held at once. More would take gigabytes.
MOST_CELLS = 40_000_000

Counts = NDArray[np.int32]


class Fillings(NamedTuple):
    """In the order of their row sums, and then of their weights."""

    sums: Counts  # a line for each filling
    log_weights: Doubles  # of one such filling
    log_masses: Doubles  # of all that were merged into it


def exact_p_value(counts: Doubles) -> float:
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)].astype(np.int32)
    counts = counts.T if len(counts) > counts.shape[1] else counts
    if len(counts) < 2:
        return 1.0
    rows, columns = counts.sum(axis=1, dtype=np.int32), counts.sum(axis=0)
    halves: tuple[list[int], list[int]] = ([], [])
    for total in sorted(columns.tolist(), reverse=True):
        min(halves, key=lambda half: math.prod(size + 1 for size in half)).append(total)
    left, right = (_by_sums(_fillings(half, rows)) for half in halves)
    threshold = -gammaln(counts + 1).sum() + EQUAL_SHARE
    log_constant = gammaln(rows + 1).sum() + gammaln(columns + 1).sum() - gammaln(rows.sum() + 1)
    p_value = 0.0
    # The sums of one half rise just as those that complete them fall.
    for (weights, masses), (other_weights, other_masses) in zip(left, reversed(right), strict=True):
        running = np.append(-np.inf, np.logaddexp.accumulate(other_masses))
        rarer = running[np.searchsorted(other_weights, threshold - weights, side="right")]
        p_value += np.exp(masses + rarer + log_constant).sum()
    return min(float(p_value), 1.0)


def _fillings(totals: list[int], rows: Counts) -> Fillings:
    done = Fillings(np.zeros((1, len(rows)), np.int32), np.zeros(1), np.zeros(1))
    for total in totals:
        cells = _columns(total, rows)
        _refuse_too_many(len(done.sums) * cells.size)
        sums = (done.sums[:, None] + cells).reshape(-1, len(rows))
        fits, added = (sums <= rows).all(axis=1), -gammaln(cells + 1).sum(axis=1)
        done = _merged(Fillings(sums[fits], *(np.add.outer(logs, added).ravel()[fits] for logs in done[1:])))
    return done


def _columns(total: int, rows: Counts) -> Counts:
    """Every way to share `total` among the rows."""
    cells = np.zeros((1, 0), np.int32)
    for index, most in enumerate(rows.tolist()):
        left = total - cells.sum(axis=1)
        lowest = np.maximum(0, left - rows[index + 1 :].sum())
        choices = np.minimum(left, most) - lowest + 1
        _refuse_too_many(int(choices.sum()) * len(rows))
        values = np.arange(choices.sum()) + np.repeat(lowest - np.cumsum(choices) + choices, choices)
        cells = np.column_stack([np.repeat(cells, choices, axis=0), values.astype(np.int32)])
    return cells


def _merged(fillings: Fillings) -> Fillings:
    rounded = fillings.log_weights.round(MERGED_DECIMALS)
    order = np.lexsort((rounded, *fillings.sums.T[-2::-1]))  # the last row's sum follows from the others
    sums = fillings.sums[order]
    starts = np.flatnonzero(_changes(sums) | _changes(rounded[order, None]))
    masses = np.logaddexp.reduceat(fillings.log_masses[order], starts)
    return Fillings(sums[starts], fillings.log_weights[order[starts]], masses)


def _by_sums(fillings: Fillings) -> list[tuple[Doubles, Doubles]]:
    starts = np.flatnonzero(_changes(fillings.sums))[1:]
    return list(zip(np.split(fillings.log_weights, starts), np.split(fillings.log_masses, starts), strict=True))


def _changes(lines: NDArray[np.number]) -> NDArray[np.bool_]:
    return np.append(True, (lines[1:] != lines[:-1]).any(axis=1))


def _refuse_too_many(cells: int) -> None:
    if cells > MOST_CELLS:
        raise NotPortedError("Fisher's exact test of so large a table is not ported. Use chisq_test, or merge levels.")
