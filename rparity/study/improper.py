"""The improper model in a study: unit weights, scaled on the development rows."""

from rparity.r.random.generator import Generator
from rparity.study import values
from rparity.study.model import Model, Scored, Scores
from rparity.study.prepare import Prepared
from rparity.study.spec import UnitWeightsSpec
from rparity.study.split import Rows, Split
from rparity.study.unit_weights import fit_weights, weighted_sum


class Improper(Model):
    spec: UnitWeightsSpec
    gives_probabilities = False
    terms = values.WEIGHTS
    terms_label = "Weight"

    def __init__(self, spec: UnitWeightsSpec, data: Prepared) -> None:
        self.spec = spec
        self.signs = {name: sign for name, sign in spec.signs.items() if sign}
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
