"""What will run but may not be what the user means. Only they can tell."""

import re
import unicodedata
from collections.abc import Iterator

import numpy as np
import pandas as pd

from rparity import r
from rparity.workflows.first_study.columns import ColumnPlan

NINES = re.compile(r"-?9{3,}")
# A code for "missing" lies at least this many times as far from zero as any true value.
CODE_GAP = 5
LEAK_AUC = 0.95


def cautions(plan: ColumnPlan, events: pd.Series) -> Iterator[str]:
    for name, column in plan.predictors.items():
        if column.dtype == np.float64:
            yield from _missing_code(name, column.dropna())
        else:
            yield from _labels_alike(name, column)
            column = events.groupby(column).transform("mean")
        if r.roc(events.astype(int), column.fillna(column.median())).auc > LEAK_AUC:
            yield f"{name!r} all but gives the target away. If it is known only afterwards, drop it."


def _missing_code(name: str, values: pd.Series) -> Iterator[str]:
    extreme = values[values.abs().idxmax()]
    code = f"{extreme:.15g}"
    if NINES.fullmatch(code) and abs(extreme) > CODE_GAP * values[values != extreme].abs().max():
        yield f"{name!r} holds {code}, far from the rest. If it means missing, use --missing {code}."


def _labels_alike(name: str, column: pd.Series) -> Iterator[str]:
    first_spellings: dict[str, str] = {}
    for label in column.unique():
        words = unicodedata.normalize("NFKC", label).casefold().split()
        other = first_spellings.setdefault(" ".join(words).rstrip("."), label)
        if other != label:
            yield f"{name!r} has the levels {other!r} and {label!r}. If they are one, spell them alike."
            return
