"""Drawing a regression tree's sample where the rows have `weights`."""

from typing import NamedTuple

import numpy as np

from rparity.r.compiling import kernel, merged
from rparity.r.forest.kernels.draws import Stream, draw_many
from rparity.r.forest.kernels.sampling import Sampler


class Chances(NamedTuple):
    """The weights as shares of their sum. All three are empty where there are no weights."""

    of_rows: np.ndarray
    running_totals: np.ndarray
    remaining: np.ndarray  # room for those of the rows not drawn yet


def new_chances(shares: np.ndarray) -> Chances:
    """From the rows' shares."""
    return Chances(shares, np.cumsum(shares), np.empty_like(shares))


@kernel
def draw_weighted_sample(sampler: Sampler, chances: Chances, stream: Stream) -> None:
    """Fill `sampler.drawn`. A draw picks the first row whose running total exceeds it, or else the last row."""
    draw_many(stream, sampler.uniforms)
    for row in range(chances.of_rows.size):
        chances.remaining[row] = chances.of_rows[row]
    for index in range(sampler.drawn.size):
        if sampler.replace:
            sampler.drawn[index] = _search(chances.running_totals, sampler.uniforms[index])
        else:
            sampler.drawn[index] = _take(chances.remaining, sampler.uniforms[index])


@merged
def _search(totals: np.ndarray, uniform: float) -> int:
    low, high = 0, totals.size - 1
    while low < high:
        middle = (low + high) >> 1
        low, high = (low, middle) if totals[middle] > uniform else (middle + 1, high)
    return low


@merged
def _take(remaining: np.ndarray, uniform: float) -> int:
    row, total = 0, remaining[0]
    while row < remaining.size - 1 and not total > uniform:
        row += 1
        total += remaining[row]
    rest = 1 - remaining[row]
    remaining[row] = 0.0
    for other in range(remaining.size):
        remaining[other] /= rest
    return row
