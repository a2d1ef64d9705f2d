"""A formula's variables as transformers."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy import special
from scipy.interpolate import PPoly

from rparity.errors import InputError, NotPortedError
from rparity.r.arguments import Doubles
from rparity.r.exporting.steps import (
    Step,
    chained,
    function,
    labels,
    level_codes,
    looked_up,
    numbers,
    ranks,
    side_by_side,
)
from rparity.r.formula.deparse import deparse
from rparity.r.formula.evaluation import Evaluator
from rparity.r.formula.functions import DISTRIBUTIONS, MATHEMATICS
from rparity.r.formula.learned import LEARNERS, Poly, Scale, Transform
from rparity.r.formula.signatures import bind
from rparity.r.formula.splines import Spline
from rparity.r.formula.syntax import Call, Chain, Group, Name, Node, Unary, names_in
from rparity.r.formula.terms import Terms
from rparity.r.formula.vectors import Vector

OF_ONE = {
    **MATHEMATICS,
    **{name: getattr(special, to) for name, to in DISTRIBUTIONS.items()},
    "log": np.log,
    "abs": np.abs,
}
OF_MANY = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "pmin": np.minimum,
    "pmax": np.maximum,
}
# Each comparison as a polynomial in the sign of the difference, which keeps a missing value missing.
COMPARISONS = {
    ">": (0.5, 0.5, 0),
    "<": (0.5, -0.5, 0),
    ">=": (-0.5, 0.5, 1),
    "<=": (-0.5, -0.5, 1),
    "==": (-1, 0, 1),
    "!=": (1, 0, 0),
}
UNCHANGED = ("I", "offset")
RELABELLED = ("I", "factor", "as.factor", "ordered", "as.ordered", "relevel", "as.character")


@dataclass(frozen=True)
class Variables:
    terms: Terms
    learned: Mapping[Node, Transform]
    allow_missing: bool

    def numbers(self, node: Node) -> Step:
        """A column, or those of a polynomial or a spline."""
        if isinstance(node, Group):
            return self.numbers(node.inner)
        if not (isinstance(node, Call) and node.function in LEARNERS):
            return self._number(node)
        transform, x = self.learned.get(node) or self._of_constants(node), self._number(bind(node)[0]["x"])
        if isinstance(transform, Scale):
            return chained(x, _with(np.subtract, transform.centre), _with(np.divide, transform.spread))
        if not isinstance(transform, Poly | Spline):
            raise self._refusal(node)
        breaks, coefficients = transform.pieces()
        return chained(x, function(np.ravel), function(PPoly(coefficients, breaks)))

    def codes(self, node: Node, levels: tuple[str, ...]) -> Step:
        """Positions in `levels`, and -1 for a missing value."""
        inner = node
        while isinstance(inner, Group) or (isinstance(inner, Call) and inner.function in RELABELLED):
            if isinstance(inner, Call) and "labels" in bind(inner)[0]:
                raise self._refusal(node)
            inner = inner.inner if isinstance(inner, Group) else bind(inner)[0]["x"]
        if isinstance(inner, Call) and inner.function == "cut" and not self.allow_missing:
            return self._bands(inner, levels)
        return level_codes(
            labels(inner.name) if isinstance(inner, Name) else self._number(inner), levels, self.allow_missing
        )

    def _number(self, node: Node) -> Step:
        match node:
            case Name(name) if name in self.terms.columns:
                return numbers(name, self.allow_missing)
            case Group(inner) | Unary("+", inner):
                return self._number(inner)
            case Unary("-", inner):
                return chained(self._number(inner), function(np.negative))
            case Chain(first, rest):
                *before, (operator, last) = rest
                return self._combined(node, operator, [Chain(first, tuple(before)) if before else first, last])
            case Call(name, ((None, inner),)) if name in (*OF_ONE, *UNCHANGED):
                return chained(self._number(inner), *([function(OF_ONE[name])] if name in OF_ONE else []))
            case Call("pmin" | "pmax" as name, arguments):
                return self._combined(node, name, [argument for _, argument in arguments])
        raise self._refusal(node)

    def _combined(self, node: Node, operator: str, operands: list[Node]) -> Step:
        varying = [operand for operand in operands if self._varies(operand)]
        if operator not in (*OF_MANY, *COMPARISONS) or not varying:
            raise self._refusal(node)
        steps = [
            self._number(each) if each in varying else self._constant_column(each, varying[0]) for each in operands
        ]
        joined = chained(
            side_by_side(steps), function(OF_MANY.get(operator, np.subtract).reduce, axis=1, keepdims=True)
        )
        if operator in OF_MANY:
            return joined
        return chained(joined, function(np.sign), function(partial(np.polyval, COMPARISONS[operator])))

    def _varies(self, node: Node) -> bool:
        return any(name.name in self.terms.columns for name in names_in(node))

    def _constant_column(self, node: Node, beside: Node) -> Step:
        values = self._constant(node)
        if values.size != 1:
            raise self._refusal(node)
        name = next(name.name for name in names_in(beside) if name.name in self.terms.columns)
        return chained(labels(name), function(np.full_like, fill_value=values.item(), dtype=np.float64))

    def _constant(self, node: Node) -> Doubles:
        if self._varies(node) or (vector := self._evaluator({}).value(node)).has_levels:
            raise self._refusal(node)
        return vector.values

    def _of_constants(self, call: Call) -> Transform:
        """A saved model's call holds all that it learned; one that does not would learn anew from each table."""
        evaluator = self._evaluator(
            {name.name: np.empty(0) for name in names_in(call) if name.name in self.terms.columns}
        )
        try:
            evaluator.variable(call)
        except InputError:
            raise self._refusal(call) from None
        return evaluator.learned[call]

    def _bands(self, call: Call, levels: tuple[str, ...]) -> Step:
        """`cut` itself gives the level at each break and between each two, so only it knows which end is closed."""
        arguments = bind(call)[0]
        breaks = np.sort(self._constant(arguments["breaks"]))
        if breaks.size < 2:
            raise self._refusal(call)
        breaks = breaks[np.isfinite(breaks)]
        edges = np.unique([breaks, np.nextafter(breaks, np.inf)])
        probes = np.append(np.nextafter(edges[:1], -np.inf), edges)
        on_probes = Call("cut", tuple({**arguments, "x": Name(".")}.items()))
        bands: Vector = self._evaluator({".": probes}).variable(on_probes).with_levels(levels)
        source = chained(self._number(arguments["x"]), ranks(edges), function(np.asarray, dtype=np.intp))
        named = chained(source, looked_up(np.array([*levels, "outside the breaks"], object)[bands.codes()]))
        return level_codes(named, levels, allow_missing=False)

    def _evaluator(self, columns: dict[str, Doubles]) -> Evaluator:
        return Evaluator(self.terms.formula.text, pd.DataFrame(columns), {}, self.terms.constants)

    def _refusal(self, node: Node) -> NotPortedError:
        label = self.terms.stored_labels.get(node) or deparse(node)
        return NotPortedError(f"scikit-learn's own parts cannot express {label} in the formula.")


def _with(operation: np.ufunc, constant: float) -> Step:
    padded = function(np.pad, pad_width=((0, 0), (0, 1)), constant_values=constant)
    return chained(padded, function(operation.reduce, axis=1, keepdims=True))
