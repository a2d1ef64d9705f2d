"""A forest on numeric predictors, rebuilt from scikit-learn's own trees.

Those trees round each value to single precision, which would send some rows to the wrong side of R's thresholds.
So a first step replaces each value by its position among its predictor's thresholds, a small whole number.
"""

from copy import copy
from functools import partial

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier

from rparity.errors import NotPortedError
from rparity.r.forest.classification_fit import ClassificationForestFit
from rparity.r.forest.kernels.layout import LEAF

# Single precision holds every whole number up to here.
MAX_THRESHOLDS = 2**24
# How scikit-learn marks a leaf's children, and its feature and threshold.
NO_CHILD = -1
UNDEFINED = -2


def as_sklearn_pipeline(forest: ClassificationForestFit, feature_names: np.ndarray | None) -> Pipeline:
    """A fitted pipeline that can be pickled and used where rparity is not installed."""
    trees, predictors = forest.kept_trees(), range(len(forest.predictors))
    thresholds = [np.unique(trees.nodes["point"][trees.nodes["predictor"] == index]) for index in predictors]
    if max(points.size for points in thresholds) > MAX_THRESHOLDS:
        raise NotPortedError(f"scikit-learn's trees cannot tell over {MAX_THRESHOLDS:,} thresholds apart.")
    positions = ColumnTransformer(
        [
            (f"x{index}", FunctionTransformer(partial(np.searchsorted, points), validate=True), [index])
            for index, points in enumerate(thresholds)
        ]
    )
    pipeline = Pipeline([("positions", positions), ("forest", RandomForestClassifier(1, random_state=0))])
    # A fit on one blank row of each class sets every attribute; then the trees are replaced.
    labels = forest.classes.to_numpy()
    blank = np.zeros((labels.size, len(predictors)))
    pipeline.fit(blank if feature_names is None else pd.DataFrame(blank, columns=feature_names), labels)
    voters, class_positions = pipeline["forest"], np.argsort(np.argsort(labels))
    voters.n_estimators = forest.ntree
    voters.estimators_ = [
        _sklearn_tree(voters.estimators_[0], trees.tree(index), thresholds, class_positions)
        for index in range(forest.ntree)
    ]
    return pipeline


def _sklearn_tree(
    template: DecisionTreeClassifier, nodes: np.ndarray, thresholds: list[np.ndarray], class_positions: np.ndarray
) -> DecisionTreeClassifier:
    # As unpickling does. The state must go into a new structure: a used one keeps its old, smaller memory.
    structure, arguments, state = template.tree_.__reduce__()
    tree = copy(template)
    tree.tree_ = structure(*arguments)
    is_leaf, targets = nodes["predictor"] == LEAF, nodes["target"].astype(np.int64)
    converted = np.zeros(nodes.size, state["nodes"].dtype)
    converted["left_child"] = np.where(is_leaf, NO_CHILD, targets)
    converted["right_child"] = np.where(is_leaf, NO_CHILD, targets + 1)
    converted["feature"] = np.where(is_leaf, UNDEFINED, nodes["predictor"])
    converted["threshold"] = UNDEFINED
    for index, points in enumerate(thresholds):
        splits = nodes["predictor"] == index
        converted["threshold"][splits] = np.searchsorted(points, nodes["point"][splits])
    converted["n_node_samples"] = converted["weighted_n_node_samples"] = 1
    votes = np.zeros((nodes.size, 1, class_positions.size))
    votes[is_leaf, 0, class_positions[targets[is_leaf]]] = 1
    tree.tree_.__setstate__(
        {**state, "max_depth": _depth(is_leaf), "node_count": nodes.size, "nodes": converted, "values": votes}
    )
    return tree


def _depth(is_leaf: np.ndarray) -> int:
    """Nodes are numbered level by level, and each split of a level adds two to the next."""
    depth, start, stop = 0, 0, 1
    while stop < is_leaf.size:
        depth, start, stop = depth + 1, stop, stop + 2 * int(np.count_nonzero(~is_leaf[start:stop]))
    return depth
