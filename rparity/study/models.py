"""The study's models, in the order in which the script runs them."""

from typing import Literal

from rparity.study.forest import Forest, StreamKeeper
from rparity.study.improper import Improper
from rparity.study.logistic import Logistic
from rparity.study.model import Model
from rparity.study.names import blaming
from rparity.study.prepare import Prepared
from rparity.study.spec import GlmSpec, ModelSpec, UnitWeightsSpec

ForestEngine = Literal["r", "sklearn"]


def build_models(data: Prepared, forest_engine: ForestEngine = "r") -> list[Model]:
    models = []
    for number, spec in enumerate(data.spec.models, start=1):
        with blaming(f"model[{number}] ({spec.name})"):
            models += _build(spec, data, forest_engine)
    return models


def _build(spec: ModelSpec, data: Prepared, forest_engine: ForestEngine) -> list[Model]:
    if isinstance(spec, UnitWeightsSpec):
        return [Improper(spec, data)]
    if isinstance(spec, GlmSpec):
        return [Logistic(spec, data)]
    if forest_engine == "r":
        return [Forest(spec, data)]
    # Imported here, because scikit-learn takes a second to load in every worker.
    from rparity.study.sklearn_forest import SklearnForest

    return [StreamKeeper(spec, data), SklearnForest(spec, data)]
