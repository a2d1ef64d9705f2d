"""The logistic regressions: `glm`, scored by the predicted probability."""

import numpy as np

from rparity.errors import InputError
from rparity.r.arguments import Doubles
from rparity.r.random.generator import Generator
from rparity.r.regression.fitting import Solution
from rparity.r.regression.model import glm
from rparity.r.regression.subsets import SubsetFitter
from rparity.study import values
from rparity.study.model import Model, Row, Scored
from rparity.study.prepare import Prepared
from rparity.study.requirements import used_columns
from rparity.study.separation import is_separated, runaway_columns
from rparity.study.spec import GlmSpec
from rparity.study.split import Split

# Tables for the findings and the tolerances. R's script does not make them, so they are not compared.
SYMPTOMS, RUNAWAY_TERMS = "symptoms", "runaway"
# Two scores within this share of each other are equal but for the rounding of a fit.
ROUNDING = 1e-12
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
            x = self.shortcut.matrix(split.development)
            return Scored(scores, None, self._tables(self.shortcut.names, x, solution, scores, dropped_rows=0))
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
            self._tables(fit.design.names, fit.problem.x, fit.solution, scores, dropped_rows),
        )

    def definition(self) -> str:
        return f"{self.spec.formula}, {self.spec.link} link"

    def _tables(
        self, names: tuple[str, ...], x: Doubles, solution: Solution, scores: Doubles, dropped_rows: int
    ) -> dict[str, Row]:
        return {
            values.FIT: {"rows": solution.mu.size, "iterations": solution.iterations},
            self.terms: dict(zip(names, solution.estimates.tolist(), strict=True)),
            RUNAWAY_TERMS: {names[column]: 1 for column in runaway_columns(x, solution)},
            SYMPTOMS: {
                "aliased": len(names) - solution.rank,
                "separated": is_separated(solution),
                "not_converged": not solution.converged,
                "dropped_rows": dropped_rows,
                "near_ties": _has_near_ties(scores),
            },
        }


def _has_near_ties(scores: Doubles) -> bool:
    distinct = np.unique(scores)
    return bool((np.diff(distinct) < ROUNDING * distinct[1:]).any())
