"""Forests rebuilt from the tables in which R keeps their trees. tests/r/saved has those that R itself saved."""

import numpy as np
import pandas as pd
import pytest

from rparity.errors import InputError
from rparity.r.forest.restoring import restored_forest

ROWS = pd.DataFrame({"x": [1.0, 2.5, 3.0, 3.0], "g": pd.Categorical(list("abab"))})


def column(*values):
    return np.array([values]).T


def parts(kind, **changes):
    """One tree: x <= 2.5 goes to node 2, and otherwise the level "a" to node 4 and "b" to node 5."""
    left, right = column(2, 0, 4, 0, 0), column(3, 0, 5, 0, 0)
    forest = {
        "ndbigtree": np.array([5]),
        "nodestatus": column(1, -1, 1, -1, -1) if kind == "classification" else column(-3, -1, -3, -1, -1),
        "bestvar": column(1, 0, 2, 0, 0),
        "xbestsplit": column(2.5, 0, 1, 0, 0),
        "nodepred": column(0, 1, 0, 2, 1),
        "leftDaughter": left,
        "rightDaughter": right,
        "treemap": np.stack([left, right], axis=1),
        "ncat": np.array([1, 2]),
        "xlevels": {"x": None, "g": ("a", "b")},
        "cutoff": np.array([0.5, 0.5]),
    }
    return {"type": kind, "classes": np.array(["no", "yes"], object), "forest": forest | changes}


def test_the_trees_alone_are_enough_to_predict():
    assert list(restored_forest(parts("classification")).predict(ROWS)) == ["no", "no", "yes", "no"]
    forest = restored_forest(parts("regression"))
    assert list(forest.predict(ROWS)) == [1, 1, 2, 1]
    assert (forest.mse, forest.importance) == (None, None)
    with pytest.raises(InputError, match="without its out-of-bag results"):
        forest.predict()


@pytest.mark.parametrize(
    ("kind", "changes"),
    [
        ("regression", {"leftDaughter": column(2, 0, 2, 0, 0), "rightDaughter": column(3, 0, 3, 0, 0)}),
        ("regression", {"rightDaughter": column(3, 0, 9, 0, 0)}),
        ("regression", {"ndbigtree": np.array([4])}),
        ("regression", {"ndbigtree": np.array([6])}),
        ("regression", {"bestvar": column(3, 0, 2, 0, 0)}),
        ("regression", {"bestvar": column(1, 0, 2)}),
        ("regression", {"xbestsplit": column(2.5, 0, np.nan, 0, 0)}),
        ("regression", {"ncat": np.array([1, 3])}),
        ("regression", {"nodepred": None}),
        ("classification", {"nodepred": column(0, 1, 0, 3, 1)}),
        ("classification", {"treemap": column(2, 0, 4, 0, 0)}),
        ("classification", {"cutoff": np.array([1.0])}),
    ],
)
def test_damage_is_refused_before_a_kernel_meets_it(kind, changes):
    with pytest.raises(InputError, match="damaged"):
        restored_forest(parts(kind, **changes))
