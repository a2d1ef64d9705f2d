"""How numbers, truth values and missing values get written."""

import re

# These mean the same in Python and in R's PCRE.
MINUS = "\u2212"
GROUP_MARKS = {".": ", '\u00a0\u202f\u2019", ",": ". '\u00a0\u202f\u2019"}

# The words that R's read.csv takes as logical.
TRUE_WORDS = ("TRUE", "True", "true", "T")
FALSE_WORDS = ("FALSE", "False", "false", "F")

# What people and programs write for "no value". None is taken as missing unless the user says so.
USUAL_MARKERS = re.compile(
    r"\?+|[-.*_\u2013\u2014]+|n[./]?a\.?|null|none|nil|missing|unknown|\\N|<na>|#[A-Z/0]+[!?]?", re.IGNORECASE
)


def _plain(decimal: str) -> str:
    mark = re.escape(decimal)
    return rf"[+-]?(?:(?:[0-9]++(?:{mark}[0-9]*+)?|{mark}[0-9]++)(?:[eE][+-]?[0-9]++)?|(?i:inf|infinity|nan))"


def _dressed(decimal: str) -> str:
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{GROUP_MARKS[decimal]}][0-9]{{3}})+(?:{re.escape(decimal)}[0-9]*)?"
    return rf"{_plain(decimal)}|{MINUS}(?![+-]){_plain(decimal)}|[+{MINUS}-]?{grouped}"


# By decimal mark: a number as R reads it, and one that may also have grouped thousands or a typeset minus.
PLAIN_NUMBER = {decimal: re.compile(_plain(decimal), re.ASCII) for decimal in GROUP_MARKS}
NUMBER = {decimal: re.compile(_dressed(decimal), re.ASCII) for decimal in GROUP_MARKS}


def is_number(text: str) -> bool:
    """With either decimal mark."""
    return any(pattern.fullmatch(text) for pattern in NUMBER.values())


def is_word(text: str) -> bool:
    """Neither a number nor a sign that one is missing."""
    return bool(text) and not is_number(text) and not USUAL_MARKERS.fullmatch(text)
