"""`kind = "glm"`: a regression for two classes, perhaps stepwise, scored by the predicted probability."""

import warnings
from collections.abc import Iterator
from typing import Literal

import numpy as np

from rparity import r
from rparity.errors import InputError, RWarning
from rparity.parity.rules import Rule
from rparity.r.arguments import Doubles
from rparity.r.random.generator import Generator
from rparity.r.regression.fitting import Solution
from rparity.r.regression.subsets import SubsetFitter
from rparity.results.base import Finding
from rparity.results.parity import Diagnosis
from rparity.study.columns import Dataset
from rparity.study.kinds import glm_symptoms
from rparity.study.kinds.base import ForestEngine, FormulaSpec, Model, RCode, Row, Scored, Tables
from rparity.study.kinds.glm_symptoms import COEFFICIENTS, FIT
from rparity.study.r_script.spelling import literal
from rparity.study.splitters.base import Split
from rparity.study.tolerances import EXACT, FITTED

UNSCORABLE_REMEDY = "Merge its rare values in the file, add it to data.drop, or use data.indicators."


class GlmSpec(FormulaSpec):
    kind: Literal["glm"]
    link: Literal["logit", "probit", "cloglog"] = "logit"
    step: bool = False

    def check(self, name: str, data: Dataset) -> None:
        data.require_usable(name)
        # A glm drops an incomplete row by itself, as in R.
        if self.step:
            data.require_complete(name, "step compares models on the same rows")

    def r_code(self, data: Dataset) -> RCode:
        lines = [
            f"model <- glm({self.formula}, family = binomial({literal(self.link)}), data = development)",
            *(["model <- step(model, trace = 0)"] if self.step else []),
            'score <- predict(model, holdout, type = "response")',
        ]
        notes = {FIT: ("c(rows = nobs(model), iterations = model$iter)", EXACT), COEFFICIENTS: ("coef(model)", FITTED)}
        return RCode(lines, notes, self.libraries())

    def build(self, data: Dataset, forest_engine: ForestEngine) -> list[Model]:
        return [GlmModel(self, data)]


class GlmModel(Model):
    spec: GlmSpec
    terms = COEFFICIENTS
    terms_label = "Coefficient"

    def __init__(self, spec: GlmSpec, data: Dataset) -> None:
        self.spec = spec
        self.frame = data.frame.loc[:, data.frame.columns.isin(spec.columns(data.frame))]
        self.shortcut = None if spec.step else SubsetFitter.of(spec.formula, self.frame, "binomial", spec.link)
        self.suits_threads = self.shortcut is not None

    def run(self, split: Split, generator: Generator, score_development: bool = False) -> Scored:
        if self.shortcut and not score_development and (solution := self.shortcut.fit(split.development)):
            scores = self.shortcut.predict(solution, split.holdout)
            x = self.shortcut.matrix(split.development)
            return Scored(scores, None, _tables(self.shortcut.names, x, solution, scores, dropped_rows=0))
        development, holdout = self.frame.take(split.development), self.frame.take(split.holdout)
        fit = r.glm(self.spec.formula, development, "binomial", self.spec.link, warn=False)
        if self.spec.step:
            # What R warns of becomes a finding.
            with warnings.catch_warnings(action="ignore", category=RWarning):
                fit = r.step(fit)
        try:
            scores = fit.predict(holdout, type="response", warn=False)
        except InputError as error:
            raise InputError(f"{error} {UNSCORABLE_REMEDY}") from error
        dropped_rows = len(fit.dropped_rows) + int(np.isnan(scores).sum())
        return Scored(
            scores,
            fit.predict(development, type="response", warn=False) if score_development else None,
            _tables(fit.design.names, fit.problem.x, fit.solution, scores, dropped_rows),
        )

    def definition(self) -> str:
        return f"{self.spec.formula}, {self.spec.link} link" + ", terms dropped stepwise by AIC" * self.spec.step

    def wider_tolerances(self, tables: Tables) -> Iterator[Rule]:
        return glm_symptoms.separation_rules(self.name, tables)

    def explain(self, part: str, split: int, tables: Tables) -> Diagnosis | None:
        return glm_symptoms.left_to_rounding(self.name, part, split, tables)

    @classmethod
    def findings(cls, names: list[str], tables: Tables, data: Dataset) -> Iterator[Finding]:
        return glm_symptoms.findings(names, tables)


def _tables(
    names: tuple[str, ...], x: Doubles, solution: Solution, scores: Doubles, dropped_rows: int
) -> dict[str, Row]:
    return {
        FIT: {"rows": solution.mu.size, "iterations": solution.iterations},
        COEFFICIENTS: dict(zip(names, solution.estimates.tolist(), strict=True)),
        **glm_symptoms.observe(names, x, solution, scores, dropped_rows),
    }
