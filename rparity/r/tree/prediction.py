"""Sending new rows down a tree, all rows one step at a time."""

import numpy as np
import pandas as pd

from rparity.r.arguments import Doubles
from rparity.r.tree.parts import CSPLIT_NO_SIDE, children, first_splits, is_inner


def route(
    frame: pd.DataFrame, splits: pd.DataFrame, csplit: np.ndarray, values: dict[str, Doubles], usesurrogate: int
) -> np.ndarray:
    """For each row, the position in `frame` of the node that answers. `values` has a factor's levels from 0."""
    sides_by = _Sides(splits, csplit, values)
    first, inner, (left, right) = first_splits(frame), is_inner(frame), children(frame)
    first_surrogate, surrogates = first + 1 + frame["ncompete"].to_numpy(), frame["nsurrogate"].to_numpy()
    majority = np.sign(frame["n"].to_numpy()[right] - frame["n"].to_numpy()[left])
    reached = np.zeros(sides_by.row_count, np.int64)
    rows = np.flatnonzero(inner[reached])
    while rows.size:
        nodes = reached[rows]
        sides = sides_by(first[nodes], rows)
        for rank in range(surrogates.max() if usesurrogate else 0):
            undecided = (sides == 0) & (rank < surrogates[nodes])
            sides[undecided] = sides_by(first_surrogate[nodes[undecided]] + rank, rows[undecided])
        if usesurrogate == 2:
            sides = np.where(sides == 0, majority[nodes], sides)
        reached[rows] = np.where(sides < 0, left[nodes], np.where(sides > 0, right[nodes], nodes))
        rows = rows[(sides != 0) & inner[reached[rows]]]
    return reached


class _Sides:
    """The sides that splits give to rows: -1 left, 1 right, 0 none."""

    def __init__(self, splits: pd.DataFrame, csplit: np.ndarray, values: dict[str, Doubles]) -> None:
        self._values = np.array([*values.values()])
        self._lines = pd.Index(list(values)).get_indexer(splits.index)
        self._ncat, self._index = splits["ncat"].to_numpy(np.int64), splits["index"].to_numpy()
        self._csplit = csplit
        self.row_count = self._values.shape[1]

    def __call__(self, splits: np.ndarray, rows: np.ndarray) -> np.ndarray:
        values, ncat, index = self._values[self._lines[splits], rows], self._ncat[splits], self._index[splits]
        known = ~np.isnan(values)
        sides = np.where(values < index, ncat, -ncat) * known
        by_level = known & (ncat > 1)
        sides[by_level] = self._csplit[index[by_level].astype(int) - 1, values[by_level].astype(int)] - CSPLIT_NO_SIDE
        return sides
