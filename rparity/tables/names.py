"""Find the column that a user means."""

import re
import unicodedata
from collections.abc import Callable, Iterable

from rparity.errors import InputError, suggestion
from rparity.r.reading.names import make_names

MAX_LISTED_COLUMNS = 30


def resolve_column(name: str, columns: Iterable[str]) -> str:
    """The header's spelling of `name`, which may be spelt as in R, or in another case or punctuation."""
    known = list(columns)
    if name in known:
        return name
    spellings: list[Callable[[str], str]] = [_as_in_r, _folded, column_key]
    for spelling in spellings:
        matches = [column for column in known if spelling(column) == spelling(name)]
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise InputError(f"{name!r} could be {' or '.join(map(repr, matches))}. Type it as the header does.")
    listed = ", ".join(map(repr, known[:MAX_LISTED_COLUMNS])) + (", ..." if known[MAX_LISTED_COLUMNS:] else ".")
    raise InputError(f"There is no column {name!r}." + (suggestion(name, known) or f" The columns: {listed}"))


def column_key(name: str) -> str:
    """What every spelling of a column's name has in common. References store it, so it must not change."""
    return _words(_as_in_r(name))


def _as_in_r(name: str) -> str:
    return make_names([unicodedata.normalize("NFC", name.strip())])[0]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def _words(name: str) -> str:
    """Without punctuation, except between digits: x1.2 is not x12."""
    return re.sub(r"(?<![0-9])[._]+|[._]+(?![0-9])", "", _folded(name))
