"""Every error that a user can cause. The command line prints the message and exits with status 2."""

from collections.abc import Iterable
from difflib import get_close_matches


class RparityError(Exception):
    """The root of every error that a user can cause."""


class InputError(RparityError, ValueError):
    """A file, an argument or a value cannot be used; the message names the cause and the remedy."""


class NotPortedError(RparityError, NotImplementedError):
    """R has an answer here, but rparity cannot give it exactly, so it gives none."""


class SetupError(RparityError):
    """Something that the job needs is not installed or cannot be reached."""


class RWarning(UserWarning):
    """A warning that R gives for the same call."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """Return " Did you mean 'x'?" for the nearest known name, or nothing where none is near."""
    by_folded_name = {candidate.casefold(): candidate for candidate in known}
    nearest = get_close_matches(name.casefold(), by_folded_name, n=1)
    return f" Did you mean {by_folded_name[nearest[0]]!r}?" if nearest else ""
