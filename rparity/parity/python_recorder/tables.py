"""Vectors, arrays and data frames."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import Any

from .columns import column_of_array, column_of_cells, column_of_series, is_a, label

MAX_ITEMS = 20_000
MAX_ROW_NUMBERS = 1000


def uncaptured(reason: str) -> dict[str, Any]:
    return {"form": "uncaptured", "reason": reason}


def as_array(column: Any, shape: Iterable[int], names: Any = None, role: str | None = None) -> dict[str, Any]:
    if column is None:
        return uncaptured("its cells are not numbers, text or dates of one sort")
    sizes = list(shape) or [1]
    return {"form": "array", "role": role, "shape": sizes, "names": names or [None] * len(sizes), "column": column}


def index_names(index: Any) -> list[str] | None:
    """The labels of a pandas index, unless it only counts the rows."""
    if index.name is None and index.dtype.kind in "iu":
        if len(index) > MAX_ROW_NUMBERS or list(index) == list(range(len(index))):
            return None
    elif len(index) > MAX_ITEMS:
        return None
    return [label(key) for key in index]


def capture_series(series: Any) -> dict[str, Any]:
    role = "groups" if any(name is not None for name in series.index.names) else None
    return as_array(column_of_series(series), series.shape, [index_names(series.index)], role)


def capture_frame(frame: Any) -> dict[str, Any]:
    def columns(table: Any) -> list[dict[str, Any]]:
        found = [(label(name), column_of_series(table.iloc[:, k])) for k, name in enumerate(table.columns)]
        return [{"name": name, "content": as_array(column, [len(table)])} for name, column in found]

    if frame.shape[1] > MAX_ITEMS:
        return capture_array(frame.to_numpy()) or uncaptured(f"a table of more than {MAX_ITEMS:,} columns")
    index = frame.index
    labelled = any(name is not None for name in index.names) or index_names(index) is not None
    levels = columns(index_frame(index)) if labelled else []
    return {"form": "frame", "rows": len(frame), "items": columns(frame), "index": levels}


def index_frame(index: Any) -> Any:
    levels = {k: index.get_level_values(k) for k in range(index.nlevels)}
    table = sys.modules["pandas"].DataFrame(levels)
    table.columns = ["" if name is None else name for name in index.names]
    return table


def capture_array(value: Any) -> dict[str, Any] | None:
    """None for an array of objects that are not scalars."""
    masked = is_a(value, "numpy", "MaskedArray")
    flat = sys.modules["numpy"].asarray(value).ravel(order="F")
    column = column_of_cells(value.ravel(order="F").tolist()) if masked else column_of_array(flat)
    if column is None and value.dtype.kind == "O":
        return None
    terms = getattr(getattr(value, "design_info", None), "column_names", None)
    return as_array(column, value.shape, terms and [None, terms])


def capture_table(value: Any) -> dict[str, Any] | None:
    """None where `value` is no table or array of a library's."""
    if is_a(value, "pandas", "DataFrame"):
        return capture_frame(value)
    if is_a(value, "pandas", "Series"):
        return capture_series(value)
    if is_a(value, "pandas", "Index", "ExtensionArray"):
        return capture_series(sys.modules["pandas"].Series(value))
    return capture_array(value) if is_a(value, "numpy", "ndarray") else None
