"""A column's type from its texts, as R's `type.convert` finds it: logical, integer, double, complex, or text."""

import re
from typing import Any

import numpy as np
import pandas as pd

from rparity.errors import InputError, NotPortedError
from rparity.r.reading.numbers import BLANKS, is_number, parse_numbers
from rparity.r.text import text_array

# "true" and "True" stay text; fixtures/base/reading.R pins that.
LOGICALS = {"T": True, "TRUE": True, "F": False, "FALSE": False}
INTEGER = re.compile(r"\s*[+-]?0*[0-9]{1,10}", re.ASCII)
SUM = re.compile(r"(.*[^eE])([+-].*)", re.DOTALL)
LARGEST_INTEGER = 2**31 - 1
TEXT_CLASSES = ("character", "factor", "NULL")
NUMBER_CLASSES = ("numeric", "integer")


def convert_texts(texts: list[str | None], decimal: str) -> Any:
    """The values of these texts, None being missing. Blank text is missing too, except in a column of text.

    numpy's integers cannot be missing, so an integer column with a missing value comes as doubles.
    """
    filled = [text for text in texts if text is not None and text.strip(BLANKS)]
    complete = len(filled) == len(texts)
    if all(text in LOGICALS for text in filled):
        logicals = pd.array([LOGICALS.get(text or "") for text in texts], dtype="boolean")
        return logicals.to_numpy(bool) if complete else logicals
    if complete and all(map(_is_integer, filled)):
        return np.array(list(map(float, filled))).astype(np.int64)
    # R takes "NAN" for a number only in a column that it knows by then to hold doubles.
    if next((text for text in filled if not _is_integer(text)), "").lstrip(BLANKS).startswith("NA"):
        return text_array(texts)
    if all(is_number(_with_point(text, decimal)) for text in filled):
        return parse_numbers(text and _with_point(text, decimal) for text in texts)
    if all(_is_complex(_with_point(text, decimal)) for text in filled):
        raise NotPortedError(
            "R reads a column with values like '2i' as complex numbers, which is not ported; "
            "col_classes can make it 'character'."
        )
    return text_array(texts)


def forced_column(texts: list[str | None], decimal: str, kind: str, name: str) -> Any:
    """The values of a column whose class is given in `colClasses`; a factor's are still text."""
    if kind in TEXT_CLASSES:
        return text_array(texts)
    if kind not in NUMBER_CLASSES:
        ported = ", ".join(map(repr, TEXT_CLASSES + NUMBER_CLASSES))
        raise NotPortedError(f"The column class {kind!r} is not ported; these are: {ported}.")
    trimmed = [text.strip(BLANKS) if text else "" for text in texts]
    if kind == "numeric":
        trimmed = ["" if text == "NA" else text for text in trimmed]
    for text in filter(None, trimmed):
        if not (_is_integer(text) if kind == "integer" else is_number(_with_point(text, decimal))):
            raise InputError(f"Column {name!r} is to be {kind}, but it holds {text!r}.")
    values = parse_numbers(_with_point(text, decimal) for text in trimmed)
    return values.astype(np.int64) if kind == "integer" and all(trimmed) else values


def _is_integer(text: str) -> bool:
    return bool(INTEGER.fullmatch(text)) and abs(float(text)) <= LARGEST_INTEGER


def _with_point(text: str, decimal: str) -> str:
    # A swap, so that a point is no decimal mark where the comma is.
    return text if decimal == "." else text.translate({ord(decimal): ".", ord("."): ","})


def _is_complex(text: str) -> bool:
    text = text.strip(BLANKS)
    if not text.endswith("i"):
        return is_number(text)
    terms = SUM.fullmatch(text[:-1])
    return all(map(is_number, terms.groups() if terms else [text[:-1]]))
