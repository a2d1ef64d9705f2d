"""What a rule names: a value, a path into it such as `bins$AGE$table`, or a pattern such as `bins$*$table`."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

Steps = tuple[str, ...]

POSITION = re.compile(r"\[\[(\d+|\*)\]\]")
# A $ that is not between backticks.
STEP_MARK = re.compile(r"\$(?=(?:[^`]*`[^`]*`)*[^`]*$)")


def stars(pattern: str, name: str, literal: Collection[str] = ()) -> Steps | None:
    """The text that each `*` stands for, or None where `name` does not fit. What is in `literal` is no pattern."""
    if pattern == name:
        return ()
    if "*" not in pattern or pattern in literal:
        return None
    found = _compiled(pattern).fullmatch(name)
    return found.groups() if found else None


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile("(.*?)".join(map(re.escape, re.split(r"\*+", pattern))), re.DOTALL)


def filled(pattern: str, texts: Steps) -> str:
    """`pattern` with the last of `texts` in the place of its stars, where there are enough."""
    first, *rest = pattern.split("*")
    if not rest or len(rest) > len(texts):
        return pattern
    return first + "".join(text + after for text, after in zip(texts[-len(rest) :], rest, strict=True))


def split_path(path: str, literal: Collection[str] = ()) -> Steps:
    if path in literal:
        return (path,)
    steps = STEP_MARK.split(POSITION.sub(r"$\1", path))
    return tuple(step.strip("`") for step in steps if step) or (path,)


def steps_below(pattern: str, name: str, literal: Collection[str] = ()) -> Steps | None:
    """The steps that `pattern` takes into the value `name`, or None where it is about another value."""
    if pattern == name or pattern in literal:
        return () if pattern == name else None
    for mark in re.finditer(r"\$|\[\[", pattern):
        head = pattern[: mark.start()].strip("`")
        if head.count("(") == head.count(")") and stars(head, name, literal) is not None:
            return split_path(pattern[mark.start() :])
    return None if stars(pattern, name) is None else ()


def fit(patterns: Sequence[str], steps: Sequence[str], literal: Collection[str] = ()) -> bool:
    """Whether there is one step for each pattern, and each fits."""
    return len(patterns) == len(steps) and all(
        stars(pattern, step, literal) is not None for pattern, step in zip(patterns, steps, strict=True)
    )
