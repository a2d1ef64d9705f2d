"""Type a column of text as R's read.csv does: numbers, truth values or text."""

import re
from collections.abc import Sequence
from enum import Enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rparity.r.reading.numbers import parse_numbers
from rparity.tables.body import Texts
from rparity.tables.spelling import FALSE_WORDS, GROUP_MARKS, MINUS, NUMBER, PLAIN_NUMBER, TRUE_WORDS

# The parser takes several times the memory of its texts.
BLOCK_NUMBERS = 20_000


class Kind(Enum):
    NUMBER = "number"
    DRESSED_NUMBER = "number with grouped thousands or a typeset minus"
    TRUTH = "truth value"
    TEXT = "text"


def kind_of(values: Texts, decimal: str) -> Kind:
    """`values` are the column's distinct texts that are neither empty nor missing."""
    if all(map(PLAIN_NUMBER[decimal].fullmatch, values)):
        return Kind.NUMBER
    if all(map(NUMBER[decimal].fullmatch, values)):
        return Kind.DRESSED_NUMBER
    if all(value in TRUE_WORDS + FALSE_WORDS for value in values):
        return Kind.TRUTH
    return Kind.TEXT


def to_numbers(values: Texts, kind: Kind, decimal: str) -> NDArray[Any]:
    if kind is Kind.TRUTH:
        return np.isin(values, TRUE_WORDS).astype(np.float64)
    texts = values.tolist()
    if kind is Kind.DRESSED_NUMBER:
        group_mark = re.compile(f"[{GROUP_MARKS[decimal]}]")
        texts = [group_mark.sub("", text).replace(MINUS, "-") for text in texts]
    if decimal == ",":
        texts = [text.replace(",", ".") for text in texts]
    blocks = range(0, len(texts) + 1, BLOCK_NUMBERS)
    return np.concatenate([parse_numbers(texts[start : start + BLOCK_NUMBERS]) for start in blocks])


def number_markers(missing: Sequence[str]) -> list[str]:
    """A marker such as -999 stands for that number however it is written, -999.0 included."""
    return [text.replace(",", ".") for text in missing if re.fullmatch(r"-?[0-9]+([.,][0-9]+)?", text)]
