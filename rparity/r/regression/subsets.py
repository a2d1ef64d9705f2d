"""One formula fitted to many subsets of a table's rows, from one model matrix. It gives just what `glm` gives."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from rparity.errors import InputError
from rparity.r.arguments import Doubles
from rparity.r.formula.design import design_of
from rparity.r.formula.syntax import Name
from rparity.r.regression.call import ModelCall
from rparity.r.regression.families import family_named
from rparity.r.regression.fitting import Problem, Solution, linear_predictor, solve
from rparity.r.regression.formula_fitting import frame_of, problem_of


@dataclass(frozen=True)
class SubsetFitter:
    whole: Problem
    names: tuple[str, ...]

    @classmethod
    def of(cls, formula: str, table: pd.DataFrame, family: str, link: str) -> Self | None:
        """None unless every variable is a complete, plain column: a call such as poly() depends on the rows."""
        call = ModelCall(table, family_named(family, link))
        try:
            frame = frame_of(formula, call)
            design = design_of(frame)
            whole = problem_of(frame, design, call)
        except InputError:
            return None
        is_plain = all(isinstance(variable, Name) for variable in frame.terms.variables)
        return cls(whole, design.names) if is_plain and frame.complete.all() else None

    def fit(self, rows: np.ndarray) -> Solution | None:
        """None where a column is aliased. The rows may then lack a level, which `glm` would drop."""
        response = self.whole.response
        part = replace(response, y=response.y[rows], weights=response.weights[rows], trials=response.trials[rows])
        solution = solve(replace(self.whole, x=self.matrix(rows), response=part, offset=self.whole.offset[rows]))
        return solution if solution.kept.all() else None

    def predict(self, solution: Solution, rows: np.ndarray) -> Doubles:
        with np.errstate(all="ignore"):
            return self.whole.family.link.inverse(linear_predictor(self.matrix(rows), solution.coefficients))

    def matrix(self, rows: np.ndarray) -> Doubles:
        """Stored by column, as `glm` stores its own: the order in memory decides the last bits."""
        return self.whole.x.T.take(rows, axis=1).T
