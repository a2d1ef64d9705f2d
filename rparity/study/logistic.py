"""The logistic regressions: `glm`, scored by the predicted probability."""

import numpy as np

from rparity.errors import InputError
from rparity.r.random.generator import Generator
from rparity.r.regression.fitting import Solution
from rparity.r.regression.messages import PROBABILITIES_0_OR_1
from rparity.r.regression.model import glm
from rparity.r.regression.subsets import SubsetFitter
from rparity.study import values
from rparity.study.model import Model, Row, Scored, Scores
from rparity.study.prepare import Prepared
from rparity.study.requirements import used_columns
from rparity.study.spec import GlmSpec
from rparity.study.split import Split

# Observations for the findings. R's script does not make this table, so it is not compared.
SYMPTOMS = "symptoms"
# R is silent when only a few rows are separated. A sound fit takes 4 to 7 iterations; a coefficient that runs
# off gains about 1 in each, until its rows' probabilities are too near 0 or 1 to move the deviance.
RUNAWAY_ITERATIONS = 10
RUNAWAY_PROBABILITY = 1e-4
UNSCORABLE_REMEDY = "Merge its rare values in the file, add it to data.drop, or use data.indicators."


class Logistic(Model):
    spec: GlmSpec
    terms = values.COEFFICIENTS
    terms_label = "Coefficient"

    def __init__(self, spec: GlmSpec, data: Prepared) -> None:
        self.spec = spec
        self.frame = data.frame.loc[:, data.frame.columns.isin(used_columns(spec, data.frame))]
        self.shortcut = SubsetFitter.of(spec.formula, self.frame, "binomial", spec.link)

    def run(self, split: Split, generator: Generator, score_development: bool = False) -> Scored:
        if self.shortcut and not score_development and (solution := self.shortcut.fit(split.development)):
            scores = self.shortcut.predict(solution, split.holdout)
            return Scored(scores, None, self._tables(self.shortcut.names, solution, dropped_rows=0))
        development, holdout = self.frame.take(split.development), self.frame.take(split.holdout)
        fit = glm(self.spec.formula, development, "binomial", self.spec.link, warn=False)
        try:
            scores = fit.predict(holdout, type="response", warn=False)
        except InputError as error:
            raise InputError(f"{error} {UNSCORABLE_REMEDY}") from error
        dropped_rows = len(fit.dropped_rows) + int(np.isnan(scores).sum())
        return Scored(
            scores,
            fit.predict(development, type="response", warn=False) if score_development else None,
            self._tables(fit.design.names, fit.solution, dropped_rows),
        )

    def definition(self) -> str:
        return f"{self.spec.formula}, {self.spec.link} link"

    def _tables(self, names: tuple[str, ...], solution: Solution, dropped_rows: int) -> dict[str, Row]:
        return {
            values.FIT: {"rows": solution.mu.size, "iterations": solution.iterations},
            self.terms: dict(zip(names, solution.estimates.tolist(), strict=True)),
            SYMPTOMS: {
                "aliased": len(names) - solution.rank,
                "separated": _runs_off(solution.mu, solution.iterations) or PROBABILITIES_0_OR_1 in solution.warnings,
                "not_converged": not solution.converged,
                "dropped_rows": dropped_rows,
            },
        }


def _runs_off(fitted: Scores, iterations: int) -> bool:
    return iterations >= RUNAWAY_ITERATIONS and min(fitted.min(), 1 - fitted.max()) < RUNAWAY_PROBABILITY
