"""A parsed formula."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from rparity.errors import InputError
from rparity.r.formula.deparse import deparse
from rparity.r.formula.parser import parse_sides
from rparity.r.formula.syntax import DOT, Node, names_in

# What R finds under these names where the data has no such column.
CONSTANTS = {"T": True, "F": False, "pi": math.pi}


@dataclass(frozen=True)
class Formula:
    text: str  # as typed
    response: Node | None = field(compare=False)
    right: Node = field(compare=False)

    @property
    def names(self) -> tuple[str, ...]:
        """The columns that the formula spells out, in order. `Terms.columns` adds those behind a dot."""
        sides = [self.right] if self.response is None else [self.response, self.right]
        found = (node.name for side in sides for node in names_in(side) if node != DOT)
        return tuple(name for name in dict.fromkeys(found) if name not in CONSTANTS)

    def r_code(self) -> str:
        """The formula as one line of R, written afresh from the tree, so that it holds nothing else."""
        return self._written({})

    def rename(self, new_names: Mapping[str, str]) -> "Formula":
        """The same formula over columns of other names."""
        return parse_formula(self._written(new_names))

    def _written(self, new_names: Mapping[str, str]) -> str:
        left = "" if self.response is None else deparse(self.response, exact=True, renamed=new_names) + " "
        return f"{left}~ {deparse(self.right, exact=True, renamed=new_names)}"


def parse_formula(formula: "str | Formula") -> Formula:
    """Parse a formula such as "y ~ a + log(b)". A fault is an InputError that points at its token."""
    if isinstance(formula, Formula):
        return formula
    if not isinstance(formula, str):
        raise InputError(f"A formula is a text such as 'y ~ x', not {type(formula).__name__}.")
    return _parse(formula)


@lru_cache(maxsize=128)
def _parse(text: str) -> Formula:
    return Formula(text, *parse_sides(text))
