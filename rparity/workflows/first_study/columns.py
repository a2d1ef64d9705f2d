"""Sort a table's columns into those that models can use and those to set aside."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rparity.errors import InputError
from rparity.tables.checks import first_non_number, is_spoilt_numbers, require_numbers
from rparity.tables.spelling import USUAL_MARKERS, is_word
from rparity.tables.table import Table

# randomForest's own limit.
MAX_LEVELS = 53
# Past this share of gaps a column would be mostly its own mean.
MAX_IMPUTED_SHARE = 0.5
# Text has no mean, so its gaps cost whole rows: at most this share of them.
MAX_OMITTED_SHARE = 0.05
ID_DISTINCT_SHARE = 0.9
ID_NAME = re.compile(r"(?i:(^|[\W_])(id|key|index|uuid|no|nr|num|number)\W*$|^id[\W_]|^unnamed)|[a-z]I[Dd]$")
# R's formulas give these names a meaning of their own, even in backticks.
DOTS = re.compile(r"\.+|\.\.[0-9]+")


@dataclass(frozen=True)
class ColumnPlan:
    """`rows` holds the target and the predictors as the study will see them, but for imputation."""

    target: str
    rows: pd.DataFrame
    set_aside: dict[str, str]
    imputed: list[str]
    omitted_rows: int

    @property
    def predictors(self) -> pd.DataFrame:
        return self.rows.drop(columns=self.target)


def plan_columns(table: Table, target: str) -> ColumnPlan:
    frame = table.frame
    reasons = {name: _objection(table, name) for name in frame.columns.drop(target)}
    kept = frame[target].notna()
    allowed_rows = (1 - MAX_OMITTED_SHARE) * kept.sum()
    for name in frame.drop(columns=target).select_dtypes(exclude="number").isna().sum().sort_values().index:
        narrowed = kept & frame[name].notna()
        if not reasons[name] and narrowed.sum() >= allowed_rows:
            kept = narrowed
        elif not reasons[name]:
            reasons[name] = f"text that is missing in {frame[name].isna().sum():,} rows, too many to omit"
    for name in reasons:
        if not reasons[name] and frame[name][kept].nunique() < 2:
            reasons[name] = "constant"
    set_aside = {name: reason for name, reason in reasons.items() if reason}
    if len(set_aside) == len(reasons):
        listed = "".join(f" {name!r}: {reason}." for name, reason in set_aside.items())
        raise InputError(f"{table.path.name} has no column that could predict {target!r}.{listed}")
    gapped = frame.drop(columns=[target, *set_aside]).select_dtypes("number").isna().any()
    rows = frame[kept].drop(columns=list(set_aside))
    return ColumnPlan(target, rows, set_aside, list(gapped.index[gapped]), len(frame) - len(rows))


def _objection(table: Table, name: str) -> str | None:
    column = table.frame[name]
    distinct, is_text = column.nunique(), column.dtype != np.float64
    if distinct < 2:
        return "constant" if distinct else "empty"
    if DOTS.fullmatch(name):
        return "a name that R's formulas cannot hold"
    if is_spoilt_numbers(table, name):
        _ask_about_markers(table, name)
        return f"numbers mixed with text, such as {first_non_number(table, name)[:40]!r}"
    if _is_id(name, column.dropna(), is_text):
        return f"id-like, with {distinct:,} different values in {len(column):,} rows"
    if is_text and distinct > MAX_LEVELS:
        return f"{distinct:,} levels, and a forest takes at most {MAX_LEVELS}"
    if not is_text and np.isinf(column).any():
        return f"infinite on line {table.lines[np.isinf(column).argmax()]}"
    if not is_text and column.isna().mean() > MAX_IMPUTED_SHARE:
        return f"missing in {column.isna().mean():.0%} of the rows"
    return None


def _ask_about_markers(table: Table, name: str) -> None:
    """Only the user knows whether `-` is a missing value or a zero, and one option then saves the column."""
    texts = table.frame[name].dropna().unique()
    if not any(map(is_word, texts)) and any(map(USUAL_MARKERS.fullmatch, texts)):
        require_numbers(table, name)


def _is_id(name: str, values: pd.Series, is_text: bool) -> bool:
    distinct = values.nunique()
    if is_text:
        return bool(distinct >= ID_DISTINCT_SHARE * len(values))
    if not (values % 1 == 0).all():
        return False
    if ID_NAME.search(name):
        return bool(distinct >= ID_DISTINCT_SHARE * len(values))
    counts_rows = values.max() - values.min() < 1.1 * len(values)
    return bool(distinct == len(values) and (counts_rows or values.is_monotonic_increasing))
