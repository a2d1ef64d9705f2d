"""Typing a column of text, and the worth of the last digit that its numbers show."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import polars as pl

from rparity.parity.content import Column, Frame, Numbers
from rparity.parity.table_files.typed import column_of
from rparity.tables.spelling import FALSE_WORDS, TRUE_WORDS

FIRST_CELLS = 200
BLOCK_CELLS = 1 << 15
CODE = r"^(\+|-?0\d)"
DATE = r"^\d{4}[-/]\d\d[-/]\d\d$"
TIME = r"^\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)? ?(Z|UTC|[-+]\d\d(:?\d\d)?)?)?$"
# With this many significant digits a column was written in full.
FULL_DIGITS = 12
# A column of 0.1, 0.2 and 0.5 is likelier exact than rounded.
FEWEST_DIGITS = 2


def typed_column(texts: pl.Series, decimal: str, like: Frame | None = None) -> Column:
    """Missing cells are null. Digits after a leading zero are a code, and stay text."""
    head = texts.head(FIRST_CELLS * 50).drop_nulls().head(FIRST_CELLS).str.strip_chars()
    column = None
    if _as_numbers(head, decimal) is not None and (numbers := _as_numbers(texts, decimal)) is not None:
        column = with_last_digit(column_of(numbers), [text.replace(",", ".") for text in head])
    elif head.is_in([*TRUE_WORDS, *FALSE_WORDS]).all() and texts.is_in([*TRUE_WORDS, *FALSE_WORDS]).all():
        # A column of only F may be the sex of a few women.
        column = None if head.is_in(["F"]).all() else column_of(texts.is_in(TRUE_WORDS))
    elif head.str.contains(f"{DATE}|{TIME}").all():
        with suppress(pl.exceptions.PolarsError):
            column = column_of(_as_times(texts))
    column = column or column_of(texts, like)
    assert column is not None
    return column


def _as_numbers(texts: pl.Series, decimal: str) -> pl.Series | None:
    for stripped in (False, True):
        spelt = texts.str.strip_chars() if stripped else texts
        spelt = spelt.str.replace(",", ".", literal=True) if decimal == "," else spelt
        for dtype in (pl.Int64, pl.Float64):
            numbers = spelt.cast(dtype, strict=False)
            if numbers.null_count() == texts.null_count():
                too_long = dtype == pl.Float64 and spelt.str.contains(r"^\d{17,}$").all() and numbers.count()
                may_be_codes = spelt.filter(spelt < "1")
                return None if too_long or may_be_codes.str.contains(CODE).any() else numbers
    return None


def _as_times(texts: pl.Series) -> pl.Series:
    if texts.str.len_bytes().max() == texts.str.len_bytes().min() == len("2024-01-31"):
        return texts.str.to_date("%Y/%m/%d" if "/" in texts.drop_nulls()[0] else "%Y-%m-%d")
    full = (
        texts.str.strip_chars()
        .str.replace(r"^(.{10})$", "$1 00:00")
        .str.replace(r"^(.{10})[T ](\d\d:\d\d)($|[^:])", "$1 $2:00$3")
    )
    full = full.str.replace(r"^(.{10})T", "$1 ").str.replace(r" ?(Z|UTC)$", "+00:00")
    zoned = full.str.contains(r":\d\d(\.\d+)? ?[-+]").any()
    return full.str.to_datetime("%Y-%m-%d %H:%M:%S%.f" + "%#z" * zoned, time_unit="us")


def with_last_digit(column: Column | None, head: Sequence[str]) -> Column | None:
    """`head` are the first cells as they were written, which may have trailing zeros."""
    if column is None or column.type != "double":
        return column
    finite = column.cells[:FIRST_CELLS][np.isfinite(column.cells[:FIRST_CELLS])]
    if any(float(f"{number:.{FULL_DIGITS}g}") != number for number in finite.tolist()):
        return column
    with np.errstate(all="ignore"):
        return replace(column, last_digit=_last_digit(column.cells, head))


def _last_digit(cells: Numbers, head: Sequence[str]) -> Numbers | None:
    """A column has a fixed number of decimals, or of significant digits. Zeros at the end may have been dropped."""
    mantissas = [text.lower().partition("e")[0] for text in head]
    decimals = max((len(text.partition(".")[2]) for text in head if "e" not in text.lower()), default=0)
    digits = max((len(text.replace(".", "").lstrip("-0")) for text in mantissas if "." in text), default=1)
    if _are_multiples(cells, 1.0):
        return None
    largest = max(cells.max(), -cells.min())
    decades = np.floor(np.log10(largest if np.isfinite(largest) else np.abs(cells[np.isfinite(cells)]).max()))
    while decimals + decades < FULL_DIGITS and not _are_multiples(cells, 10.0**-decimals):
        decimals += 1
    if FEWEST_DIGITS < digits < min(FULL_DIGITS, decimals + decades + 1):
        first, steps = cells[:FIRST_CELLS], _steps(cells[:FIRST_CELLS], digits)
        # Cells of two sizes must use every digit, or the column may as well have fixed decimals.
        full = np.unique(steps[np.nan_to_num(np.rint(first / steps) % 10) != 0])
        if full.size > 1 and _are_multiples(cells / _steps(cells, digits), 1.0):
            return _steps(cells, digits)
    shown = decimals + decades + 1
    return np.broadcast_to(10.0**-decimals, cells.shape) if FEWEST_DIGITS <= shown <= FULL_DIGITS else None


def _steps(cells: Numbers, digits: int) -> Numbers:
    return np.nan_to_num(10.0 ** (np.floor(np.log10(np.abs(cells))) - digits + 1), posinf=0)


def _are_multiples(cells: Numbers, step: float) -> bool:
    """Of the finite cells. A block at a time, which stays in the processor's cache."""
    scale = float(f"{1 / step:.0e}")
    for start in range(0, cells.size, BLOCK_CELLS):
        block = cells[start : start + BLOCK_CELLS]
        counts = block * scale
        if not np.array_equal(np.rint(counts) / scale, block) and np.any(
            np.abs(counts - np.rint(counts)) > 1e-15 * np.abs(counts)
        ):
            return False
    return True
