"""A trace: named values in the order they were made, each with its place in the source."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from rparity.parity.content import Content
from rparity.parity.decoding import decode_content
from rparity.parity.python_recorder.content import capture
from rparity.results.parity import Source


@dataclass(frozen=True, eq=False)
class Value:
    """`visit` counts the calls of a checkpoint. `uses` are the names that its statements read.

    `random` says that R's generator moved while it was made. `made_from` are the values that it read.
    """

    name: str
    content: Content
    source: Source
    visit: int | None = None
    uses: frozenset[str] = frozenset()
    random: bool = False
    made_from: tuple[Value, ...] = field(default=(), repr=False)

    @classmethod
    def of(cls, name: str, value: Any, source: Source) -> Value:
        """Capture a Python object as the recorder would."""
        return cls(name, decode_content(capture(value)), source)


@dataclass(frozen=True)
class Trace:
    """`functions` maps each function that the script defines to the names that it reads.

    `context` are values that are not compared, but that a diagnosis may look at.
    """

    values: tuple[Value, ...]
    functions: tuple[tuple[str, frozenset[str]], ...] = ()
    context: tuple[Value, ...] = ()

    def __getitem__(self, name: str) -> Value:
        """The last value of that name."""
        for value in reversed(self.values):
            if value.name == name:
                return value
        raise KeyError(name)

    def __contains__(self, name: str) -> bool:
        return any(value.name == name for value in self.values)
