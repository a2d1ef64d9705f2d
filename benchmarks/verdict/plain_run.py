"""Whether a mutant changed a result, decided by running it as plain Python. Nothing of rparity's comparer is used."""

import contextlib
import io
import json
import math
import re
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import numpy as np
import pandas as pd

# Between these, a difference is too near the audit's own tolerance of 1e-6 for either verdict to be wrong.
SAME, DIFFERENT = 1e-9, 1e-5
NUMBER = re.compile(r"(?<![\w.])-?\d+\.?\d*(?:e-?\d+)?|\bnan\b|\binf\b")

Cells = list[Any]


class Run(NamedTuple):
    """`names` are those of the results' columns, items and checkpoints, which a port is free to choose."""

    results: dict[str, Cells]
    others: dict[str, Cells]
    names: list[str]
    columns: dict[str, list[str]]


def run(code: str, script: dict[str, Any], faithful: Run | None = None) -> Run | None:
    """In the current folder. None where the code raises. A column beyond those of `faithful` is no result."""
    scope: dict[str, Any] = {"__name__": "__main__"}
    checkpoints: list[Any] = []
    before = {path: path.stat().st_mtime_ns for path in Path().iterdir()}
    try:
        with (
            contextlib.redirect_stdout(io.StringIO()) as printed,
            contextlib.suppress(SystemExit),
            mock.patch("rparity.checkpoint", lambda name, value: checkpoints.append((name, value)) or value),
        ):
            exec(code, scope)
    except Exception:
        return None
    written = [path for path in sorted(Path().iterdir()) if before.get(path) != path.stat().st_mtime_ns]
    found = {name: scope.get(name, "absent") for name in script.get("results", ())}
    found |= {path.name: _read(path) for path in written} | {"checkpoints": [value for _, value in checkpoints]}
    if script.get("prints"):
        found["prints"] = [float(number) for number in NUMBER.findall(printed.getvalue())]
    data = {name: value for name, value in scope.items() if not name.startswith("_") and not callable(value)}
    columns = {name: list(value.columns) for name, value in found.items() if isinstance(value, pd.DataFrame)}
    names = [str(column) for listed in columns.values() for column in listed] + [name for name, _ in checkpoints]
    for name, expected in faithful.columns.items() if faithful else ():
        if set(expected) <= set(columns.get(name, ())):
            found[name] = found[name][expected]
    results = {name: _cells(value, names) for name, value in found.items()}
    return Run(
        results, {name: _cells(value, names) for name, value in data.items() if name not in found}, names, columns
    )


def judge(mutant: Run | None, faithful: Run) -> str:
    if mutant is None:
        return "raises"
    distance = _distance(mutant.results, faithful.results)
    if distance > SAME:
        return "changes a result" if distance > DIFFERENT else "too slight to call"
    untouched = _distance(mutant.others, faithful.others) <= SAME and mutant.names == faithful.names
    return "changes nothing" if untouched else "changes only a name or a step"


def _read(path: Path) -> Any:
    if path.suffix == ".csv":
        table = pd.read_csv(path)
        # pandas' row numbers are no result.
        return table.drop(columns="Unnamed: 0", errors="ignore")
    text = path.read_text()
    return json.loads(text) if path.suffix == ".json" else [float(number) for number in NUMBER.findall(text)]


def _cells(value: Any, names: list[str]) -> Cells:
    """Flat, with the labels of groups among the cells."""
    if hasattr(value, "params"):
        return _cells(np.asarray(value.params), names)
    if hasattr(value, "pvalue"):
        return [float(value.statistic), float(value.pvalue)]
    if isinstance(value, pd.Series | pd.DataFrame) and not pd.api.types.is_integer_dtype(value.index):
        value = value.sort_index(key=lambda index: index.astype(str))
        return [*map(str, value.index), *_cells(value.reset_index(drop=True), names)]
    if type(value).__name__ in ("DataFrame", "dict"):
        names += map(str, getattr(value, "columns", value))
        items = [item for _, item in value.items()] if hasattr(value, "items") else value.get_columns()
        return _cells(items, names)
    if isinstance(value, list | tuple):
        return [cell for item in value for cell in _cells(item, names)]
    if hasattr(value, "__array__"):
        return np.asarray(value).ravel().tolist()
    return [value if isinstance(value, int | float | str) else type(value).__name__]


def _distance(ours: dict[str, Cells], theirs: dict[str, Cells]) -> float:
    """The largest relative difference between two cells."""
    if ours.keys() != theirs.keys() or any(len(ours[name]) != len(theirs[name]) for name in ours):
        return math.inf
    return max((_apart(a, b) for name in ours for a, b in zip(ours[name], theirs[name], strict=True)), default=0)


def _apart(a: Any, b: Any) -> float:
    if a == b or (a != a and b != b):
        return 0
    if not all(isinstance(cell, int | float) and math.isfinite(cell) for cell in (a, b)):
        return math.inf
    return math.inf if a == round(a) and b == round(b) else abs(a - b) / max(abs(a), abs(b), 1e-6)
