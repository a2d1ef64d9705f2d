"""Errors that point at the offending place in the user's own formula."""

from rparity.errors import InputError

CONTEXT_CHARACTERS = 40


def pointing_at(text: str, position: int, message: str) -> str:
    """`message`, then the formula around `position` with a caret under it."""
    start, end = max(0, position - CONTEXT_CHARACTERS), position + CONTEXT_CHARACTERS
    shown = "".join(character if character.isprintable() else " " for character in text[start:end])
    before, after = "…" * (start > 0), "…" * (end < len(text))
    return f"{message}\n  {before}{shown}{after}\n  {' ' * (len(before) + position - start)}^"


def formula_error(text: str, position: int, message: str) -> InputError:
    """The error to raise for a fault at `position` of the formula `text`."""
    return InputError(pointing_at(text, position, message))
