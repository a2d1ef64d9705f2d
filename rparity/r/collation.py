"""The order in which R sorts text, and so the levels of a factor."""

import string
from collections.abc import Callable, Iterable
from functools import cache

from rparity.r.arguments import one_of

COLLATIONS = ("ICU", "C")
# The Unicode collation order of ASCII, with which most labels need not wait for the whole table to load.
# The drawn labels of fixtures/base/factors.R pin it.
ASCII_ORDER = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$" + string.digits + string.ascii_lowercase
ASCII_RANKS = {ord(case): rank for rank, sign in enumerate(ASCII_ORDER) for case in (sign, sign.upper())}


def sort_labels(labels: Iterable[str], collation: str = "ICU") -> list[str]:
    """`sort(labels)`. "ICU" is R in an English or C.UTF-8 locale (`_e 10 9 a B`); "C" is by code point."""
    one_of(collation, COLLATIONS, "collation")
    labels = list(labels)
    if collation == "C":
        return sorted(labels)
    if ASCII_RANKS.keys() >= set(map(ord, set("".join(labels)))):
        return sorted(labels, key=_ascii_key)
    return sorted(labels, key=_unicode_key())


def _ascii_key(label: str) -> tuple[str, str]:
    """Letter case only breaks ties, small letters first."""
    return label.translate(ASCII_RANKS), label.swapcase()


@cache
def _unicode_key() -> Callable[[str], tuple[int, ...]]:
    from pyuca.collator import Collator_10_0_0

    return Collator_10_0_0().sort_key
