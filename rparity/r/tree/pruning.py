"""R's `prune`."""

from dataclasses import replace

import numpy as np
import pandas as pd

from rparity.errors import InputError
from rparity.r.tree.control import checked_cp
from rparity.r.tree.fit import RpartFit
from rparity.r.tree.parts import LEAF, is_inner, split_roles


def prune(tree: RpartFit, cp: float) -> RpartFit:
    """`prune(tree, cp)`: a new tree in which each inner node whose complexity is `cp` or less is a leaf.

    Args:
        tree: A result of `r.rpart`.
        cp: One number, such as `tree.cptable["CP"][tree.cptable["xerror"].idxmin()]`.
    """
    if not isinstance(tree, RpartFit):
        raise InputError(f"prune takes a tree from r.rpart, not {type(tree).__name__}.")
    cp, frame = checked_cp(cp), tree.frame.copy()
    is_cut = is_inner(frame) & (frame["complexity"].to_numpy() <= cp)
    if not is_cut.any():
        return tree
    # No complexity is above its parent's, so a node goes just if its parent is cut.
    is_kept = ~(frame.index // 2).isin(frame.index[is_cut])
    splits, csplit = _kept_splits(tree, (is_kept & ~is_cut)[split_roles(frame)[0]])
    frame.loc[is_cut, "var"] = LEAF
    frame.loc[is_cut, ["ncompete", "nsurrogate"]] = 0
    # Depth first, a node that goes comes after the new leaf that takes its rows, with no kept node between.
    where = None if tree.where is None else pd.Series(np.cumsum(is_kept)[tree.where.to_numpy() - 1], tree.where.index)
    cptable = tree.cptable.assign(CP=np.maximum(tree.cptable["CP"], cp)).drop_duplicates("CP")
    return replace(tree, frame=frame[is_kept], splits=splits, csplit=csplit, cptable=cptable, where=where)


def _kept_splits(tree: RpartFit, is_kept: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
    splits = tree.splits[is_kept]
    index, by_level = splits["index"].to_numpy(copy=True), splits["ncat"].to_numpy() > 1
    csplit = tree.csplit[index[by_level].astype(int) - 1]
    index[by_level] = np.arange(1, len(csplit) + 1)
    return splits.assign(index=index), csplit
