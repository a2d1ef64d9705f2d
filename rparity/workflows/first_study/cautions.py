"""What will run but may not be what the user means. Only they can tell."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from rparity import r
from rparity.tables.checks import look_alike_labels
from rparity.workflows.first_study.columns import ColumnPlan

NINES = re.compile(r"-?9{3,}")
# A code for "missing" lies at least this many times as far from zero as any true value.
CODE_GAP = 5
LEAK_AUC = 0.95


def cautions(plan: ColumnPlan, events: pd.Series) -> Iterator[str]:
    for name, column in plan.predictors.items():
        if column.dtype == np.float64:
            yield from _missing_code(str(name), column.dropna())
        else:
            if alike := look_alike_labels(column):
                yield f"{name!r} has the levels {alike[0]!r} and {alike[1]!r}. If they are one, spell them alike."
            column = events.groupby(column).transform("mean")
        if r.roc(events.astype(int), column.fillna(column.median())).auc > LEAK_AUC:
            yield f"{name!r} all but gives the target away. If it is known only afterwards, drop it."


def _missing_code(name: str, values: pd.Series) -> Iterator[str]:
    extreme = values.iloc[values.abs().argmax()]
    code = f"{extreme:.15g}"
    if NINES.fullmatch(code) and abs(extreme) > CODE_GAP * values[values != extreme].abs().max():
        yield f"{name!r} holds {code}, far from the rest. If it means missing, use --missing {code}."
