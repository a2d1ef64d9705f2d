"""What lining up two values yields: cells side by side, differences of shape, and what is not covered."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from rparity.parity.content import Array, Column, Content, Model
from rparity.parity.rules import ValueRules
from rparity.results.parity import Cell, Side


def quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


@dataclass(frozen=True)
class Place:
    """Where in a value the walk is. `path` is R code; `part` is the first step, which a rule can name.

    `models` are R's and Python's, inside a pair of models.
    """

    path: str
    rules: ValueRules
    part: str | None = None
    models: tuple[Model, Model] | None = None

    def item(self, name: str, position: int = 0) -> Place:
        step = f"${name}" if re.fullmatch(r"[^\W\d_][\w.]*", name) else f"$`{name}`" if name else f"[[{position + 1}]]"
        return replace(self, path=self.path + step, part=self.part or name or None)

    @property
    def renames(self) -> dict[str, str]:
        return self.rules.renames


@dataclass(frozen=True)
class Strip:
    """Cells side by side. `layout` is R's array in the order compared, and names each cell.

    `rows` are R's rows, where keys chose them.
    """

    place: Place
    layout: Array
    python: Column
    rows: NDArray[np.intp] | None = None

    @property
    def r(self) -> Column:
        return self.layout.column

    def row(self, position: int) -> int:
        return position % self.layout.shape[0] if self.rows is None else int(self.rows[position])

    def path(self, position: int) -> str:
        if self.rows is not None:
            return f"{self.place.path}[{self.row(position) + 1}]"
        if self.layout.shape == (1,) and self.layout.names == (None,):
            return self.place.path
        indices = np.unravel_index(position, self.layout.shape, order="F")
        steps = [
            str(index + 1) if names is None else quote(names[index])
            for index, names in zip(indices, self.layout.names, strict=True)
        ]
        return f"{self.place.path}[{', '.join(steps)}]"


@dataclass(frozen=True)
class Mismatch:
    """A difference that is not in a cell: another length, or a name on one side only."""

    place: Place
    summary: str
    cell: Cell
    r: Content | None = None
    python: Content | None = None


@dataclass(frozen=True)
class Gap:
    """Something on `side` that is not compared."""

    path: str
    side: Side
    reason: str


Piece = Strip | Mismatch | Gap

ONLY_IN_R = "The port has no counterpart."
ONLY_IN_PYTHON = "The R script has no counterpart."


def one_sided(place: Place, side: Side, name: str) -> Mismatch:
    r, python, owner = ("present", "absent", "R") if side == "r" else ("absent", "present", "the port")
    return Mismatch(place, f"only {owner} has {name}", Cell(path=place.path, r=r, python=python))
