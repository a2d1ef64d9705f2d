"""Recursion on a list of generators, since R's objects nest deeper than Python's calls may."""

from collections.abc import Generator
from types import GeneratorType
from typing import Any

from rparity.errors import InputError
from rparity.r.saved.format.limits import MAX_NESTING

Steps = Generator[Any, Any, Any]


def finished(work: Any) -> Any:
    """The result of `work`: a value, or steps that yield further work and are sent its result."""
    waiting: list[Steps] = []
    while True:
        if type(work) is GeneratorType:
            if len(waiting) == MAX_NESTING:
                raise InputError(f"It passes the limit of {MAX_NESTING:,} levels of nesting.")
            waiting.append(work)
            work = None
        elif not waiting:
            return work
        try:
            work = waiting[-1].send(work)
        except StopIteration as end:
            waiting.pop()
            work = end.value
