"""A forest on numeric predictors, rebuilt from scikit-learn's own trees.

Those trees round each value to single precision, which would send some rows to the wrong side of R's thresholds.
So a first step replaces each value by its position among its predictor's thresholds, a small whole number.
"""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from rparity.errors import NotPortedError
from rparity.r.exporting.nodes import Nodes
from rparity.r.forest.classification_fit import ClassificationForestFit
from rparity.r.forest.kernels.layout import LEAF

# Single precision holds every half of a whole number up to here.
MAX_THRESHOLDS = 2**23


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
        _sklearn_tree(trees.tree(index), thresholds, class_positions) for index in range(forest.ntree)
    ]
    return pipeline


def _sklearn_tree(nodes: np.ndarray, thresholds: list[np.ndarray], class_positions: np.ndarray) -> Any:
    is_leaf, targets = nodes["predictor"] == LEAF, nodes["target"].astype(np.int64)
    votes = np.zeros((nodes.size, class_positions.size))
    votes[is_leaf, class_positions[targets[is_leaf]]] = 1
    tree = Nodes(votes)
    for index, points in enumerate(thresholds):
        at = np.flatnonzero(nodes["predictor"] == index)
        tree.split(
            at, nodes["predictor"][at], np.searchsorted(points, nodes["point"][at]), targets[at], targets[at] + 1
        )
    return tree.estimator(len(thresholds), np.arange(class_positions.size))
