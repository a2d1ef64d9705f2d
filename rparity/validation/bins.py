"""Cutting scores into the bands of a calibration table and the bins of a PSI."""

import numpy as np
from numpy.typing import NDArray

from rparity import r

BINS = 10


def inner_edges(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """The edges between bins of about equal size: R's deciles, less those that would leave a bin empty.

    A score with at most ten values, such as a rating grade, gets one bin for each.
    """
    values = np.unique(scores)
    if values.size <= BINS:
        return values[:-1]
    deciles = r.quantile(scores, np.arange(1, BINS) / BINS, names=False)
    # A decile on the highest score would put a large tie there in one bin with the scores below it.
    edges = np.unique(np.where(deciles < values[-1], deciles, values[-2]))
    return edges[bin_counts(scores, edges)[:-1] > 0]


def bin_numbers(scores: NDArray[np.float64], edges: NDArray[np.float64]) -> NDArray[np.intp]:
    """A score on an edge falls in the lower bin, as in R's `cut`."""
    return np.searchsorted(edges, scores, side="left")


def bin_counts(scores: NDArray[np.float64], edges: NDArray[np.float64]) -> NDArray[np.intp]:
    return np.bincount(bin_numbers(scores, edges), minlength=edges.size + 1)
