"""R's rule for dependent columns: going from the left, drop each that the earlier ones all but span."""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack

from rparity.r.arguments import Doubles


def triangle(x: Doubles, weights: Doubles) -> Doubles:
    """The R of the QR decomposition of `x` with weighted rows."""
    if not x.shape[1]:
        return np.empty((0, 0))
    factored = lapack.dgeqrf(np.asfortranarray(x * np.sqrt(weights)[:, None]), 32 * x.shape[1], overwrite_a=True)[0]
    return np.triu(factored[: x.shape[1]])


def independent_columns(x: Doubles, weights: Doubles, tolerance: float) -> NDArray[np.bool_]:
    """Which columns keep more than the share `tolerance` of their length beside the earlier ones."""
    rest = triangle(x, weights)
    thresholds = tolerance * np.linalg.norm(rest, axis=0)
    if len(rest) == x.shape[1] and (np.abs(rest.diagonal()) > thresholds).all():
        return np.ones(x.shape[1], bool)
    kept = np.zeros(x.shape[1], bool)
    for index, threshold in enumerate(thresholds):
        column, rest = rest[:, 0].copy(), rest[:, 1:]
        if (length := np.linalg.norm(column)) > threshold:
            # A Householder reflection puts the column in the first row; the others are what it leaves.
            kept[index] = True
            column[0] += np.copysign(length, column[0])
            rest = rest[1:] - np.outer(column[1:], column @ rest / (length * abs(column[0])))
    return kept
