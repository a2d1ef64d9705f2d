"""scikit-learn's tree, built node by node.

Its nodes can only ask whether a number is at most a threshold. So a split on a set of levels becomes a chain of such
questions about the level's code, and several of them lead to the same child.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from sklearn.tree._tree import NODE_DTYPE, TREE_LEAF, TREE_UNDEFINED, Tree

from rparity.r.arguments import Doubles

FIELDS = ("feature", "threshold", "left_child", "right_child")


class Nodes:
    """Begins as a leaf for each row of `values`, which has the classes' shares or one number."""

    def __init__(self, values: Doubles) -> None:
        self._values = values
        self._first = np.tile([TREE_UNDEFINED, TREE_UNDEFINED, TREE_LEAF, TREE_LEAF], (len(values), 1)).astype(float)
        self._added: list[tuple[float, ...]] = []
        self._added_like: list[int] = []

    def split(self, at: ArrayLike, feature: ArrayLike, most: Any, left: ArrayLike, right: ArrayLike) -> None:
        """At these nodes, send codes up to `most` left."""
        self._first[np.asarray(at)] = np.column_stack([feature, most + 0.5, left, right])

    def add_leaf(self, like: int) -> int:
        return self._add((TREE_UNDEFINED, TREE_UNDEFINED, TREE_LEAF, TREE_LEAF), like)

    def branch(self, at: int, feature: int, targets: NDArray[np.intp], lowest: int, in_place: bool = True) -> int:
        """Send the codes from `lowest` up to `targets`. Returns the first node that asks: `at`, or a new one."""
        ends = np.flatnonzero(np.diff(targets)).tolist() or [len(targets) - 1]
        rest = int(targets[-1])
        for end in reversed(ends):
            question = (feature, lowest + end + 0.5, int(targets[end]), rest)
            if in_place and end == ends[0]:
                self._first[at] = question
                return at
            rest = self._add(question, at)
        return rest

    def _add(self, node: tuple[float, ...], like: int) -> int:
        self._added.append(node)
        self._added_like.append(like)
        return len(self._first) + len(self._added) - 1

    def estimator(self, feature_count: int, classes: NDArray[Any] | None) -> Any:
        table = np.vstack([self._first, np.reshape(self._added, (-1, len(FIELDS)))])
        nodes = np.zeros(len(table), NODE_DTYPE)
        for field, column in zip(FIELDS, table.T, strict=True):
            nodes[field] = column
        nodes["n_node_samples"] = nodes["weighted_n_node_samples"] = 1
        values = np.vstack([self._values, self._values[self._added_like]])[:, None, :]
        model = DecisionTreeRegressor() if classes is None else DecisionTreeClassifier()
        model.tree_ = Tree(feature_count, np.array([values.shape[2]], np.intp), 1)
        state = {"max_depth": _depth(nodes), "node_count": len(nodes), "nodes": nodes, "values": values.copy()}
        model.tree_.__setstate__(state)
        model.max_features_ = feature_count
        return described(model, feature_count, classes)


def described(model: Any, feature_count: int, classes: NDArray[Any] | None) -> Any:
    """`model` with the attributes that a fit would have given it."""
    model.n_features_in_, model.n_outputs_ = feature_count, 1
    if classes is not None:
        model.classes_, model.n_classes_ = classes, len(classes)
    return model


def _depth(nodes: NDArray[Any]) -> int:
    reached, depth = np.zeros(1, np.intp), 0
    while (inner := reached[nodes["left_child"][reached] != TREE_LEAF]).size:
        reached, depth = np.union1d(nodes["left_child"][inner], nodes["right_child"][inner]), depth + 1
    return depth
