"""How obligors move between grades from one period to the next."""

import math
from typing import Any

import numpy as np
from scipy.special import ndtr

from rparity.results.rating import Migration, MigrationStep
from rparity.validation.sample import NO_GROUP, Codes, Doubles, Groups, Rows

# After the grades, a row of the matrix has a column for those who defaulted and one for those who left.
EXITS = 2


def next_rows(obligors: Codes, periods: Codes) -> Codes:
    """For each row, the same obligor's row in the next period, or NO_GROUP."""
    known = np.flatnonzero((obligors != NO_GROUP) & (periods != NO_GROUP))
    order = known[np.lexsort((periods[known], obligors[known]))]
    earlier, later = order[:-1], order[1:]
    follows = (obligors[earlier] == obligors[later]) & (periods[earlier] + 1 == periods[later])
    successors = np.full(obligors.size, NO_GROUP)
    successors[earlier[follows]] = later[follows]
    return successors


def migration(rows: Rows, grades: Groups, periods: Groups, obligors: Codes) -> Migration:
    """An obligor with no grade in the next period has defaulted if its row has the event, and has left if not.

    A move has the weight of the row that it starts from.
    """
    count, steps = len(grades.labels), len(periods.labels) - 1
    successors = next_rows(obligors, periods.codes)
    ends = np.where(successors == NO_GROUP, NO_GROUP, grades.codes[successors])
    ends = np.where(ends == NO_GROUP, count + ~rows.outcomes, ends)
    starts = (np.minimum(obligors, np.minimum(grades.codes, periods.codes)) != NO_GROUP) & (periods.codes < steps)
    shape = (steps, count, count + EXITS)
    cells = np.ravel_multi_index((periods.codes[starts], grades.codes[starts], ends[starts]), shape)
    moved, weights, squares = (
        np.bincount(cells, rows.mass[starts] ** power, math.prod(shape)).reshape(shape).astype(float)
        for power in range(3)
    )
    matrix = weights.sum(axis=0)
    totals = matrix.sum(axis=1)
    held = np.where(totals > 0, totals, np.inf)
    shares = matrix / held[:, None]
    z = _stability(shares[:, :count], totals**2 / np.where(totals > 0, squares.sum(axis=(0, 2)), np.inf))
    return Migration(
        **_bandwidths(matrix),
        obligors=moved.sum(axis=(0, 2)).astype(int).tolist(),
        shares=shares.tolist(),
        z=z,
        p_values=[[None if value is None else float(ndtr(value)) for value in row] for row in z],
        steps=[
            MigrationStep(start=start, end=end, obligors=int(moved[step].sum()), **_bandwidths(weights[step]))
            for step, (start, end) in enumerate(zip(periods.labels, periods.labels[1:], strict=False))
        ],
    )


def _bandwidths(matrix: Doubles) -> dict[str, Any]:
    """The notches moved, over the most that those who moved could have in either direction."""
    count = matrix.shape[0]
    moves = matrix[:, :count]
    start, end = np.meshgrid(np.arange(count), np.arange(count), indexing="ij")
    furthest = np.maximum(start, count - 1 - start)

    def bandwidth(side: np.ndarray) -> float | None:
        most = (furthest * moves)[side].sum()
        return (np.abs(end - start) * moves)[side].sum() / most if most else None

    unchanged = np.trace(moves) / moves.sum() if moves.any() else None
    return {"upper": bandwidth(end > start), "lower": bandwidth(end < start), "unchanged": unchanged}


def _stability(shares: Doubles, sizes: Doubles) -> list[list[float | None]]:
    """For each cell off the diagonal, the z by which its neighbour nearer the diagonal is larger."""

    def z(start: int, end: int) -> float | None:
        if start == end or not sizes[start]:
            return None
        own, nearer = shares[start, end], shares[start, end + (1 if end < start else -1)]
        variance = (own * (1 - own) + nearer * (1 - nearer) + 2 * own * nearer) / sizes[start]
        if variance > 0:
            return (nearer - own) / math.sqrt(variance)
        return None

    return [[z(start, end) for end in range(sizes.size)] for start in range(sizes.size)]


def repeated_events(outcomes: np.ndarray, successors: Codes) -> tuple[int, float]:
    """How many rows with the event are followed by another row, and the share of those that have it too."""
    again = outcomes[successors[outcomes & (successors != NO_GROUP)]]
    return again.size, float(again.mean()) if again.size else 0.0
