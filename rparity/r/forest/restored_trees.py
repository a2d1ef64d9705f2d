"""The trees of a saved forest, from the tables of R's `$forest`, which have a column for each tree.

The kernels check no index, so all that they will follow is checked here.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rparity.errors import InputError
from rparity.r.forest.fit import SPLIT_STATUS
from rparity.r.forest.kernels.layout import LEAF, MAX_LEVELS, NODE, Trees


def damaged(fault: str) -> InputError:
    """The error for a forest that R cannot have saved so."""
    return InputError(f"The saved forest is damaged: {fault}.")


def numbers(parts: Mapping[str, Any], name: str) -> np.ndarray:
    """A numeric part that must be there."""
    values = np.asarray(parts.get(name))
    if values.dtype.kind not in "iuf" or values.size == 0:
        raise damaged(f"it lacks the numbers of {name}")
    return values


def restored_trees(forest: Mapping[str, Any], level_counts: np.ndarray, class_count: int | None) -> Trees:
    """`class_count` is None in regression."""
    sizes, shape = numbers(forest, "ndbigtree").ravel(order="F"), numbers(forest, "nodestatus").shape
    if len(shape) != 2 or sizes.size != shape[1] or not _are_among(sizes, 1, shape[0]):
        raise damaged("ndbigtree does not fit its tables")
    sizes = sizes.astype(np.int64)
    bounds, used = np.append(0, np.cumsum(sizes)), np.arange(shape[0]) < sizes[:, None]

    def used_cells(name: str, table: np.ndarray | None = None) -> np.ndarray:
        table = numbers(forest, name) if table is None else table
        if table.shape != shape:
            raise damaged(f"{name} has not the shape of nodestatus")
        return table.T[used]

    if class_count is None:
        left, right = used_cells("leftDaughter"), used_cells("rightDaughter")
    elif (treemap := numbers(forest, "treemap")).ndim == 3 and treemap.shape[1] == 2:
        left, right = used_cells("treemap", treemap[:, 0]), used_cells("treemap", treemap[:, 1])
    else:
        raise damaged("treemap has not two daughters for each node")
    is_split = np.isin(used_cells("nodestatus"), list(SPLIT_STATUS.values()))
    own_numbers = np.arange(bounds[-1]) - np.repeat(bounds[:-1], sizes)
    _check_daughters(left, right, is_split, own_numbers, bounds)
    predictors, points, predictions = used_cells("bestvar"), used_cells("xbestsplit"), used_cells("nodepred")
    _check_splits(predictors[is_split], points[is_split], level_counts)
    if class_count is not None and not _are_among(predictions[~is_split], 1, class_count):
        raise damaged("a leaf has no class")
    nodes = np.empty(is_split.size, NODE)
    nodes["predictor"] = np.where(is_split, predictors - 1, LEAF)
    nodes["target"] = np.where(is_split, left - 1, own_numbers if class_count is None else predictions - 1)
    nodes["point"] = points
    return Trees(nodes, bounds, predictions.astype(np.float64) if class_count is None else np.empty(0))


def _are_among(values: np.ndarray, lowest: int, highest: int) -> bool:
    return bool(((values >= lowest) & (values <= highest) & (values == np.floor(values))).all())


def _check_daughters(
    left: np.ndarray, right: np.ndarray, is_split: np.ndarray, own_numbers: np.ndarray, bounds: np.ndarray
) -> None:
    """randomForest gives the k-th split of a tree the daughters 2k and 2k + 1, counting from 1."""
    sizes, splits_before = np.diff(bounds), np.append(0, np.cumsum(is_split))
    expected = 2 * (splits_before[1:] - np.repeat(splits_before[bounds[:-1]], sizes))
    is_right = (left == expected) & (right == expected + 1) & (expected - 1 > own_numbers)
    if not is_right[is_split].all() or (2 * np.diff(splits_before[bounds]) + 1 > sizes).any():
        raise damaged("its nodes do not form trees")


def _check_splits(predictors: np.ndarray, points: np.ndarray, level_counts: np.ndarray) -> None:
    if not _are_among(predictors, 1, level_counts.size):
        raise damaged("a split has no predictor")
    masks = points[level_counts[predictors.astype(np.int64) - 1] > 1]
    if not _are_among(masks, -(2**MAX_LEVELS), 2**MAX_LEVELS):
        raise damaged("a factor's split is no set of levels")
