"""R's `summary` of a vector or a data frame, as numbers: R rounds only when it prints."""

import sys
from typing import Any

import numpy as np
import pandas as pd

from rparity.errors import NotPortedError
from rparity.r.arguments import doubles, whole_number
from rparity.r.factors import as_factor, as_vector
from rparity.r.quantiles import quantile
from rparity.r.statistics import mean

NUMERIC_ENTRIES = ("Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.")
MISSING_ENTRY = "NA's"
# R's limits on the lines for one factor, alone and in a data frame: the defaults of `maxsum` in ?summary.
MOST_LEVELS, MOST_LEVELS_IN_A_FRAME = 100, 7


def summary(x: Any, maxsum: int | None = None) -> Any:
    """`summary(x, maxsum)`, as numbers that are not rounded.

    Args:
        x: A vector, a data frame or a fitted model.
        maxsum: The most entries for a factor: by default 100, or 7 in a data frame. Past that the rarest levels go into
            "(Other)", and of equally frequent ones the earlier stays.

    Returns:
        For a vector, a Series with R's entries. For a data frame, a frame with a column for each of its own and a
        row for each entry that any of them has; the others are missing there. For a model, its `summary()`.
    """
    if isinstance(x, pd.DataFrame):
        return _of_frame(x, maxsum or MOST_LEVELS_IN_A_FRAME)
    if not isinstance(x, pd.Series) and hasattr(x, "summary"):
        return x.summary()
    vector = as_vector(x)
    kind = pd.api.types.infer_dtype(vector[~pd.isna(vector)])
    if kind == "categorical":
        return _of_factor(as_factor(vector), maxsum or MOST_LEVELS)
    if kind == "string":
        return pd.Series({"Length": len(vector), "Class": "character", "Mode": "character"})
    if kind == "boolean":
        counts = {"FALSE": (doubles(vector) == 0).sum(), "TRUE": (doubles(vector) == 1).sum()}
        present = {name: int(count) for name, count in counts.items() if count}
        return pd.Series({"Mode": "logical", **present, **_missing_entry(vector)})
    if kind.startswith(("date", "time", "period")):
        raise NotPortedError("summary of dates and times is not ported; leave such columns out.")
    quartiles = quantile(vector, na_rm=True, names=False)
    entries = zip(NUMERIC_ENTRIES, np.insert(quartiles, 3, mean(vector, na_rm=True)), strict=True)
    return pd.Series({**dict(entries), **_missing_entry(vector)}, dtype=float)


def _missing_entry(vector: Any) -> dict[str, int]:
    count = int(pd.isna(vector).sum())
    return {MISSING_ENTRY: count} if count else {}


def _of_factor(values: pd.Categorical, most_lines: int) -> pd.Series:
    counts, missing = pd.Series(values).value_counts(sort=False), _missing_entry(values)
    most_lines = whole_number(most_lines, "maxsum", 2, sys.maxsize) - len(missing)
    entries: dict[Any, Any] = counts.to_dict()
    if len(counts) > most_lines:
        counts = counts.sort_values(ascending=False, kind="stable")
        entries = {**counts.iloc[: most_lines - 1].to_dict(), "(Other)": counts.iloc[most_lines - 1 :].sum()}
    return pd.Series(entries | missing).astype(np.int64)


def _of_frame(frame: pd.DataFrame, most_lines: int) -> pd.DataFrame:
    columns = [summary(column, most_lines) for _, column in frame.items()]
    entries = dict.fromkeys(entry for column in columns for entry in column.index)
    rows = [entry for entry in NUMERIC_ENTRIES if entry in entries]
    rows += sorted((entry for entry in entries if entry not in rows), key=lambda entry: entry == MISSING_ENTRY)
    table = pd.DataFrame({position: column.reindex(rows) for position, column in enumerate(columns)}, index=rows)
    return table.set_axis(frame.columns, axis="columns")
