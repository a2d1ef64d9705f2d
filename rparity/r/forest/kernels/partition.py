"""Parting a node's rows between its children.

Rows live in a list with two halves. A node's rows are copied to the same place in the other half, those that go left
from the front and the others from the back. Each row is written to both ends, so there is no branch to mispredict.
"""

import numpy as np

from rparity.r.compiling import merged, signed

SPAN = np.dtype([("start", np.uint32), ("stop", np.uint32)])


@merged
def other_half(rows: np.ndarray, start: int) -> int:
    """Where the children of the node that begins at `start` begin."""
    half = rows.size >> 1
    return start + half if start < half else start - half


@merged
def part_by_threshold(source: np.ndarray, target: np.ndarray, values: np.ndarray, threshold: float) -> int:
    """Send left the rows whose value is at most `threshold`, and return their number."""
    left = 0
    for index in range(source.size):
        left = _place(target, source[index], index, left, source.size, values[source[index]] <= threshold)
    return left


@merged
def part_by_levels(source: np.ndarray, target: np.ndarray, levels: np.ndarray, mask: int) -> int:
    """Send left the rows whose level is in `mask`, and return their number."""
    left = 0
    for index in range(source.size):
        goes_left = (mask >> signed(levels[source[index]])) & 1 == 1
        left = _place(target, source[index], index, left, source.size, goes_left)
    return left


@merged
def _place(target: np.ndarray, row: int, placed: int, left: int, size: int, goes_left: bool) -> int:
    target[left] = row
    target[size - 1 - placed + left] = row
    return left + goes_left
