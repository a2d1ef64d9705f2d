"""R's rules for the names of columns."""

import unicodedata
from collections.abc import Iterable

RESERVED_WORDS = frozenset({
    "if", "else", "repeat", "while", "function", "for", "in", "next", "break", "TRUE", "FALSE", "NULL", "Inf", "NaN",
    "NA", "NA_integer_", "NA_real_", "NA_character_", "NA_complex_",
})  # fmt: skip
DIGITS = frozenset("0123456789")


def make_names(names: Iterable[str], unique: bool = False) -> list[str]:
    """`make.names(names, unique)` in a UTF-8 locale. Names that were valid already keep their spelling first."""
    originals = list(names)
    valid = [_valid_name(name) for name in originals]
    if unique:
        order = sorted(range(len(valid)), key=lambda index: valid[index] != originals[index])
        for index, name in zip(order, make_unique([valid[index] for index in order]), strict=True):
            valid[index] = name
    return valid


def make_unique(names: list[str]) -> list[str]:
    """`make.unique(names)`: a repeat gets the first of .1, .2, ... that is free."""
    taken, suffixes, unique = set(names), dict[str, int](), []
    for name in names:
        if name in suffixes:
            while (candidate := f"{name}.{suffixes[name]}") in taken:
                suffixes[name] += 1
            taken.add(candidate)
            unique.append(candidate)
        else:
            suffixes[name] = 1
            unique.append(name)
    return unique


def _valid_name(name: str) -> str:
    starts_well = name[1:2] not in DIGITS if name.startswith(".") else bool(name) and _is_letter(name[0])
    prefixed = name if starts_well else "X" + name
    valid = "".join(sign if sign in DIGITS or sign == "_" or _is_letter(sign) else "." for sign in prefixed)
    return valid + "." if valid in RESERVED_WORDS else valid


def _is_letter(sign: str) -> bool:
    """As the C library sees it: the digits of other scripts count as letters."""
    return sign.isalpha() or (sign not in DIGITS and unicodedata.category(sign) in ("Nd", "Nl", "Mc"))
