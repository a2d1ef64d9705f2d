"""How R's tables of a tree fit together."""

import numpy as np
import pandas as pd

LEAF = "<leaf>"
# In `csplit`, 1 is left and 3 is right.
CSPLIT_NO_SIDE = 2
SPLIT_COLUMNS = {"count": "int64", "ncat": "int64", "improve": "float64", "index": "float64", "adj": "float64"}


def is_inner(frame: pd.DataFrame) -> np.ndarray:
    """For each node, whether it has a split."""
    return (frame["var"] != LEAF).to_numpy(bool)


def split_counts(frame: pd.DataFrame) -> np.ndarray:
    """For each node, its number of rows in `splits`: the split, its competitors, then its surrogates."""
    return is_inner(frame) + frame["ncompete"].to_numpy(np.int64) + frame["nsurrogate"].to_numpy(np.int64)


def first_splits(frame: pd.DataFrame) -> np.ndarray:
    """For each inner node, the position of its split in `splits`."""
    counts = split_counts(frame)
    return np.cumsum(counts) - counts


def split_roles(frame: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each row of `splits`: its node's position, whether it is the split, and whether it is a surrogate."""
    owners = np.repeat(np.arange(len(frame)), split_counts(frame))
    ranks = np.arange(owners.size) - first_splits(frame)[owners]
    return owners, ranks == 0, ranks > frame["ncompete"].to_numpy()[owners]


def children(frame: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """For each node, the positions of its left and its right child; -1 for a leaf."""
    return frame.index.get_indexer(2 * frame.index), frame.index.get_indexer(2 * frame.index + 1)


def depths(frame: pd.DataFrame) -> np.ndarray:
    """For each node, its depth. The root's is 0."""
    return np.array([int(number).bit_length() - 1 for number in frame.index])
