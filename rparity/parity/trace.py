"""A trace: named values in the order they were made, each with its place in the source."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from pydantic import BaseModel

from rparity.parity.content import Content
from rparity.parity.decoding import decode_content
from rparity.parity.python_recorder.content import capture
from rparity.results.parity import Source

# docs/reference-format.md says what each is.
Kind = Literal["variable", "earlier", "inner", "checkpoint", "printed", "file", "saved"]


class Session(BaseModel):
    """The R that ran a script. A reference of format 1 does not record its long double or its matrix product."""

    version: str
    platform: str
    generator: str
    collation: str
    blas: str
    packages: dict[str, str]
    long_double_digits: int | None = None
    matprod: str | None = None


@dataclass(frozen=True)
class Printed:
    """How a value was printed. A line of text holds its numbers, each with a role: computed, shown or ignored.

    `fixed` are the words that the code spells out, and `varying` the others. `shows` are the variables that are only
    shown; with `glance`, no more than their shape or a sample is. `computed` says that something is worked out here.
    """

    is_line: bool = False
    computed: bool = True
    glance: bool = False
    shows: tuple[Value, ...] = ()
    fixed: tuple[str, ...] = ()
    varying: tuple[str, ...] = ()
    roles: tuple[str, ...] = ()
    percents: tuple[bool, ...] = ()

    @property
    def words(self) -> frozenset[str]:
        return frozenset((*self.fixed, *self.varying))


@dataclass(frozen=True, eq=False)
class Value:
    """`visit` counts the calls of a checkpoint, and `scope` is the function that an inner value was made in.

    `uses` are the names that its statements read, and `made_from` the values. `random` says that R's generator moved
    while it was made, and `unseeded` that it rests on draws for which no seed was set.
    `feeds` names the results that are made from it, where it is shown. `r_files` are the files of R's making that a
    port's value rests on, or the one that R's value is. `part_of` is the value of which it is an item.
    """

    name: str
    content: Content
    source: Source
    visit: int | None = None
    uses: frozenset[str] = frozenset()
    random: bool = False
    made_from: tuple[Value, ...] = field(default=(), repr=False)
    kind: Kind = "variable"
    scope: str | None = None
    result: bool = False
    unseeded: bool = False
    printed: Printed | None = field(default=None, repr=False)
    feeds: frozenset[str] = frozenset()
    part_of: Value | None = field(default=None, repr=False)
    long_statement: str | None = field(default=None, repr=False)
    r_files: frozenset[str] = frozenset()

    @property
    def statement(self) -> str:
        """The code that made it, uncut and without comments."""
        return self.long_statement or self.source.code

    @property
    def whole(self) -> Value:
        return self.part_of.whole if self.part_of else self

    @property
    def is_result(self) -> bool:
        return self.result or self.kind == "file"

    def ancestors(self, stop: Container[Value] = ()) -> list[Value]:
        """All that it was made from, the nearest first, but for `stop` and what lies only behind those."""
        found, seen = [self], {self}
        for value in found:
            new = [source for source in value.made_from if source not in seen and source not in stop]
            seen.update(new)
            found += new
        return found[1:]

    @classmethod
    def of(cls, name: str, value: Any, source: Source) -> Value:
        """Capture a Python object as the recorder would."""
        return cls(name, decode_content(capture(value)), source)


@dataclass(frozen=True)
class Trace:
    """`functions` maps each function that the script defines to the names that it reads.

    `context` are values that are not compared, but that a diagnosis may look at. `limits` say what went unrecorded.
    `whole` marks the trace of a user's whole script, whose results must each be covered.
    """

    values: tuple[Value, ...]
    functions: tuple[tuple[str, frozenset[str]], ...] = ()
    context: tuple[Value, ...] = ()
    session: Session | None = None
    limits: tuple[str, ...] = ()
    whole: bool = False

    @cached_property
    def variables(self) -> dict[tuple[str | None, str], Value]:
        """By their scope and name, as they last stood."""
        found = (value for value in (*self.context, *self.values) if value.kind == "variable" and value.visit is None)
        return {(value.scope, value.name): value for value in found}

    def __getitem__(self, name: str) -> Value:
        """The last value of that name, and one of the top level before any other."""
        named = [value for value in self.values if value.name == name]
        if not named:
            raise KeyError(name)
        return next((value for value in reversed(named) if value.kind == "variable"), named[-1])

    def __contains__(self, name: str) -> bool:
        return any(value.name == name for value in self.values)
