"""`randomForest`, for classes and for numbers."""

from typing import Any

import pandas as pd

from rparity.r.forest.fit import ForestFit
from rparity.r.forest.restoring import restored_forest
from rparity.r.saved.models.parts import Parts
from rparity.r.saved.models.terms import stored_terms


def saved_forest(model: Parts) -> ForestFit:
    components: dict[str, Any] = model.arrays(*model.node.items()) | {"type": model.text("type")}
    if "forest" in model:
        trees = model.within("forest")
        levels = {name: node.texts() or None for name, node in trees["xlevels"].items().items()}
        components["forest"] = trees.arrays(*trees.node.items()) | {"xlevels": levels or _columns_of_matrix(model)}
    has_formula = "randomForest.formula" in model.node.classes
    return restored_forest(components, stored_terms(model) if has_formula else None)


def _columns_of_matrix(model: Parts) -> dict[str, None]:
    """A forest that was grown on a matrix keeps its columns' names only in its importance, or else their numbers."""
    importance = model.value("importance")
    names = list(map(str, importance.index)) if isinstance(importance, pd.DataFrame | pd.Series) else []
    return {} if all(map(str.isdigit, names)) else dict.fromkeys(names)
