"""`kind = "unit_weights"`: the improper model, scaled on the development rows."""

from typing import Any, Literal, Self

import pandas as pd
from pydantic import field_validator

from rparity.errors import InputError
from rparity.r.random.generator import Generator
from rparity.study.columns import ColumnNames, Dataset
from rparity.study.kinds.base import ForestEngine, Model, ModelSpec, RCode, Scored, Scores
from rparity.study.r_script.spelling import column, tagged
from rparity.study.splitters.base import Rows, Split
from rparity.study.tolerances import FITTED
from rparity.study.unit_weights import fit_weights, weighted_sum
from rparity.tables.checks import require_numbers
from rparity.tables.names import column_key

WEIGHTS = "weights"
R_SPREADS = {"sd": "sd({})", "range": "diff(range({}))"}


class UnitWeightsSpec(ModelSpec):
    kind: Literal["unit_weights"]
    signs: dict[str, Literal[1, 0, -1]]
    scale: Literal["sd", "range"] = "sd"
    signs_from: Literal["judgement", "outcomes"] = "judgement"

    @field_validator("signs")
    @classmethod
    def _has_a_sign(cls, signs: dict[str, int]) -> dict[str, int]:
        if not any(signs.values()):
            raise ValueError("give at least one column a sign of 1 or -1.")
        return signs

    @property
    def signed(self) -> dict[str, int]:
        return {name: sign for name, sign in self.signs.items() if sign}

    def named(self, key: str, names: ColumnNames) -> Self:
        signs = {names.find(f"{key}.signs", name): sign for name, sign in self.signs.items()}
        if len(signs) < len(self.signs):
            raise InputError(f"{key}.signs names one column twice.")
        return self.model_copy(update={"signs": signs})

    def columns(self, frame: pd.DataFrame) -> list[str]:
        return list(self.signed)

    def check(self, name: str, data: Dataset) -> None:
        if data.is_factor(name):
            require_numbers(data.table, name)
            raise InputError(f"{name!r} is made a factor, but a sign needs a number. Use data.indicators.")
        data.require_usable(name)
        data.require_complete(name)

    def identity(self) -> dict[str, Any]:
        # A list, because the order of the sum decides its last bits.
        signs = [[column_key(name), sign] for name, sign in self.signed.items()]
        return self.model_dump(exclude_defaults=True, exclude={"signs_from"}) | {"signs": signs}

    def r_code(self, data: Dataset) -> RCode:
        spread = R_SPREADS[self.scale]
        weights = [
            tagged(name, f"{sign} / {spread.format(column('development', name))}") for name, sign in self.signed.items()
        ]
        terms = [f"weights[[{k}]] * {column('holdout', name)}" for k, name in enumerate(self.signed, start=1)]
        lines = ["weights <- c(" + ",\n  ".join(weights) + ")", "score <- " + " +\n  ".join(terms)]
        return RCode(lines, {WEIGHTS: ("weights", FITTED)})

    def build(self, data: Dataset, forest_engine: ForestEngine) -> list[Model]:
        return [UnitWeightsModel(self, data)]


class UnitWeightsModel(Model):
    spec: UnitWeightsSpec
    suits_threads = True
    gives_probabilities = False
    terms = WEIGHTS
    terms_label = "Weight"

    def __init__(self, spec: UnitWeightsSpec, data: Dataset) -> None:
        self.spec, self.signs = spec, spec.signed
        self.columns = {name: data.frame[name].to_numpy(float) for name in self.signs}

    def run(self, split: Split, generator: Generator, score_development: bool = False) -> Scored:
        development = self._at(split.development)
        weights = fit_weights(development, self.signs, self.spec.scale)
        return Scored(
            weighted_sum(self._at(split.holdout), weights),
            weighted_sum(development, weights) if score_development else None,
            {self.terms: weights},
        )

    def definition(self) -> str:
        terms = " ".join(f"{'+' if sign > 0 else '−'} {name}" for name, sign in self.signs.items())
        return f"{terms}, each divided by its {self.spec.scale}"

    def _at(self, rows: Rows) -> dict[str, Scores]:
        return {name: column[rows] for name, column in self.columns.items()}
