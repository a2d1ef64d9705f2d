"""Runs a Python script and writes the values that it made: `python python_recorder.py SCRIPT FOLDER`.

This is one file that needs only the standard library of Python 3.8 or later, so that it runs in the port's
own environment. It knows numpy, pandas and the modelling libraries by their class names, and imports none
that the script has not. docs/reference-format.md describes what it writes.
"""

# ruff: noqa: B905  (zip has no `strict` before Python 3.10)

from __future__ import annotations

import ast
import builtins
import dataclasses
import datetime
import decimal
import importlib.util
import json
import math
import numbers
import platform
import struct
import sys
import traceback
import types
import warnings
from array import array
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

RECORDING = "__rparity_recording__"
MAX_DEPTH = 20
MAX_ITEMS = 20_000
MAX_ROW_NUMBERS = 1000
NA = struct.unpack("<d", struct.pack("<Q", 0x7FF8_0000_0000_0000 | 1954))[0]
EPOCH = datetime.datetime(1970, 1, 1)
PACKAGES = ("rparity", "numpy", "pandas", "scipy", "statsmodels", "sklearn")
# A statement that only calls one of these methods changes the object that it is called on.
CHANGING_METHODS = {"fit", "partial_fit", "append", "extend", "insert", "update", "sort", "pop", "remove"}


def checkpoint(name: str, value: Any) -> Any:
    """Add `value`, as it is now, to the running trace, and return it. Outside an audit this does nothing."""
    if not isinstance(name, str) or not name:
        raise TypeError("the first argument of checkpoint() must be a name in quotes")
    recording = getattr(builtins, RECORDING, None)
    if recording is not None:
        recording.checkpoint(name, value)
    return value


# Columns: runs of cells of one type


def is_a(value: Any, package: str, *class_names: str) -> bool:
    classes = type(value).__mro__
    return any(c.__name__ in class_names and c.__module__.split(".")[0] == package for c in classes)


def is_missing(cell: Any) -> bool:
    return cell is None or type(cell).__name__ in ("NAType", "NaTType", "MaskedConstant")


def cell_type(cell: Any) -> str | None:
    if isinstance(cell, bool) or is_a(cell, "numpy", "bool", "bool_"):
        return "logical"
    if isinstance(cell, datetime.timedelta) or is_a(cell, "numpy", "timedelta64"):
        return "duration"
    if isinstance(cell, datetime.date) or is_a(cell, "numpy", "datetime64"):
        return "date" if type(cell) is datetime.date else "time"
    if isinstance(cell, numbers.Integral):
        return "integer"
    if isinstance(cell, (numbers.Real, decimal.Decimal)):
        return "single" if is_a(cell, "numpy", "float32", "float16") else "double"
    return "text" if isinstance(cell, str) or is_a(cell, "pandas", "Interval", "Period") else None


def label(cell: Any) -> str:
    if is_missing(cell) or cell != cell:
        return "NA"
    if isinstance(cell, tuple):
        return ".".join(map(label, cell))
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").replace(" 00:00:00", "")
    kind = cell_type(cell)
    return str(cell).upper() if kind == "logical" else f"{cell:.15g}" if kind == "double" else str(cell)


def column_of_cells(cells: list[Any]) -> dict[str, Any] | None:
    """None where the cells are not all scalars of one sort."""
    samples = {type(cell): cell for cell in cells if not is_missing(cell) and not is_nan(cell)}
    kinds = {cell_type(cell) for cell in samples.values()}
    if kinds == {"text"}:
        codes: dict[str, int] = {}
        found = [NA if is_missing(c) or is_nan(c) else codes.setdefault(str(c), len(codes) + 1) for c in cells]
        return {"type": "text", "labels": list(codes), "cells": array("d", found)}
    if kinds <= {"logical", "integer", "single", "double"}:
        kind = next(iter(kinds)) if len(kinds) == 1 else "double"
        return {"type": kind, "cells": array("d", [NA if is_missing(c) else float(c) for c in cells])}
    if kinds <= {"date", "time"} or kinds == {"duration"}:
        return column_of_times([None if is_missing(c) or is_nan(c) else c for c in cells], kinds)
    return None


def is_nan(cell: Any) -> bool:
    return isinstance(cell, float) and cell != cell


def column_of_times(cells: list[Any], kinds: set[str | None]) -> dict[str, Any]:
    def seconds(cell: Any) -> float:
        if is_a(cell, "numpy", "generic"):
            return float(column_of_array(cell.reshape(1))["cells"][0])
        if isinstance(cell, datetime.timedelta):
            return cell.total_seconds()
        if not isinstance(cell, datetime.datetime):
            return (cell - EPOCH.date()).total_seconds()
        return cell.timestamp() if cell.tzinfo else (cell - EPOCH).total_seconds()

    found = array("d", [NA if cell is None else seconds(cell) for cell in cells])
    if kinds == {"duration"}:
        return {"type": "double", "unit": 1, "cells": found}
    if kinds == {"date"}:
        return {"type": "date", "cells": array("d", [cell / 86400 for cell in found])}
    zoned = any(getattr(cell, "tzinfo", None) for cell in cells)
    return {"type": "time", "cells": found, **({} if zoned else {"clock": found})}


def column_of_array(values: Any) -> Any:
    """A flat numpy array. Its cells are copied, as the script may go on to change them."""
    np, kind = sys.modules["numpy"], values.dtype.kind
    if kind in "mM":
        since = values - np.datetime64("1970-01-01") if kind == "M" else values
        cells = np.where(np.isnat(values), NA, since / np.timedelta64(1, "s"))
        return {"cells": cells, **({"type": "time", "clock": cells} if kind == "M" else {"type": "double", "unit": 1})}
    if kind not in "biuf":
        return column_of_cells(values.tolist())
    name = "logical" if kind == "b" else "integer" if kind in "iu" else "single" if values.itemsize < 8 else "double"
    return {"type": name, "cells": values.astype("float64")}


def column_of_series(series: Any) -> dict[str, Any] | None:
    np, pd, dtype = sys.modules["numpy"], sys.modules["pandas"], series.dtype
    if is_a(dtype, "pandas", "CategoricalDtype"):
        codes = series.cat.codes.to_numpy().astype("float64")
        cells = np.where(codes < 0, NA, codes + 1)
        return {"type": "factor", "labels": [label(level) for level in dtype.categories], "cells": cells}
    if getattr(dtype, "tz", None):
        return {"type": "time", "cells": column_of_array(series.dt.tz_convert(None).to_numpy())["cells"]}
    if is_a(dtype, "pandas", "StringDtype"):
        codes, labels = pd.factorize(series)
        return {"type": "text", "labels": list(labels), "cells": np.where(codes < 0, NA, codes + 1.0)}
    if isinstance(dtype, np.dtype) and dtype.kind != "O":
        return column_of_array(series.to_numpy())
    cells = series.tolist()
    mixed = column_of_cells(cells)
    if mixed is None and all(is_missing(cell) or cell_type(cell) for cell in cells):
        return column_of_cells([None if is_missing(cell) or is_nan(cell) else label(cell) for cell in cells])
    return mixed


# Content: arrays, data frames, lists and models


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
        return capture(frame.to_numpy())
    index = frame.index
    labelled = any(name is not None for name in index.names) or index_names(index) is not None
    levels = columns(index_frame(index)) if labelled else []
    return {"form": "frame", "rows": len(frame), "items": columns(frame), "index": levels}


def index_frame(index: Any) -> Any:
    levels = {k: index.get_level_values(k) for k in range(index.nlevels)}
    table = sys.modules["pandas"].DataFrame(levels)
    table.columns = ["" if name is None else name for name in index.names]
    return table


class Capture:
    """One value's capture. It counts the items that it meets, so that no nesting can make it run long."""

    def __init__(self) -> None:
        self.items_left = 10 * MAX_ITEMS

    def content(self, value: Any, depth: int = 0) -> dict[str, Any]:
        if depth > MAX_DEPTH:
            return uncaptured(f"nested more than {MAX_DEPTH} deep")
        try:
            return self.by_class(value, depth + 1)
        except Exception as error:  # the script's own objects may raise anything
            return uncaptured(f"could not be read: {type(error).__name__}: {error}")

    def items(self, pairs: Iterable[tuple[Any, Any]], depth: int) -> list[dict[str, Any]]:
        return [{"name": label(key), "content": self.content(item, depth)} for key, item in pairs]

    def as_list(self, keys: list[Any], values: list[Any], depth: int) -> dict[str, Any]:
        self.items_left -= len(values)
        if len(values) > MAX_ITEMS or self.items_left < 0:
            return uncaptured(f"a list of more than {MAX_ITEMS:,} items")
        return {"form": "list", "items": self.items(zip(keys, values), depth)}

    def by_class(self, value: Any, depth: int) -> dict[str, Any]:
        if is_missing(value) or cell_type(value):
            return as_array(column_of_cells([value]), [1])
        model = describe_model(value)
        if model is not None:
            kind, parts, clues = model
            known = [self.items(answers(questions), depth) for questions in (parts, clues)]
            return {"form": "model", "kind": kind, "items": known[0], "clues": known[1]}
        table = self.table(value, depth)
        if table is not None:
            return table
        fields = fields_of(value)
        if fields is not None:
            return self.as_list(list(fields), list(fields.values()), depth)
        if isinstance(value, (list, tuple, range, array, deque)):
            column = column_of_cells(list(value))
            return as_array(column, [len(value)]) if column else self.as_list([""] * len(value), list(value), depth)
        return uncaptured(f"an object of class {type(value).__name__}")

    def table(self, value: Any, depth: int) -> dict[str, Any] | None:
        if is_a(value, "pandas", "DataFrame"):
            return capture_frame(value)
        if is_a(value, "pandas", "Series"):
            return capture_series(value)
        if is_a(value, "pandas", "Index", "ExtensionArray"):
            return capture_series(sys.modules["pandas"].Series(value))
        if is_a(value, "numpy", "ndarray"):
            masked = is_a(value, "numpy", "MaskedArray")
            flat = sys.modules["numpy"].asarray(value).ravel(order="F")
            column = column_of_cells(value.ravel(order="F").tolist()) if masked else column_of_array(flat)
            if column is None and value.dtype.kind == "O":
                return self.content(value.tolist(), depth)
            terms = getattr(getattr(value, "design_info", None), "column_names", None)
            return as_array(column, value.shape, terms and [None, terms])
        return None


def fields_of(value: Any) -> Mapping[Any, Any] | None:
    if isinstance(value, Mapping):
        return value
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return {name: getattr(value, name) for name in value._fields}
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return vars(value) if isinstance(value, types.SimpleNamespace) else None


def capture(value: Any) -> dict[str, Any]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return Capture().content(value)


# Models. Their parts are compared; their clues only help to name a cause.


def answers(questions: dict[str, Callable[[], Any]]) -> Iterator[tuple[str, Any]]:
    """Whatever this object can tell: the classes of one library differ in what they keep."""
    for name, ask in questions.items():
        try:
            answer = ask()
        except Exception:
            continue
        if answer is not None:
            yield name, answer


def describe_model(value: Any) -> tuple[str, dict[str, Any], dict[str, Any]] | None:
    if is_a(value, "statsmodels", "Results", "ResultsWrapper") and hasattr(value, "params"):
        return describe_statsmodels(value)
    if is_a(value, "rparity", "GlmFit"):
        return describe_our_glm(value)
    if is_a(value, "rparity", "RocCurve"):
        return (
            "roc",
            attributes(value, "auc thresholds sensitivities specificities"),
            attributes(value, "direction cases controls"),
        )
    if is_a(value, "rparity", "ForestFit"):
        return describe_our_forest(value)
    if is_a(value, "rparity", "RandomForest") and hasattr(value, "forest_"):
        return describe_our_forest(value.forest_)
    return describe_sklearn(value) if is_a(value, "sklearn", "BaseEstimator") else None


def attributes(value: Any, names: str = "", **renamed: str) -> dict[str, Any]:
    found = {**{name: name for name in names.split()}, **{k.replace("_", "."): v for k, v in renamed.items()}}
    return {key: lambda name=name: getattr(value, name) for key, name in found.items()}


def plain(values: Any) -> Any:
    return sys.modules["numpy"].asarray(values)


def describe_statsmodels(fit: Any) -> tuple[str, dict[str, Any], dict[str, Any]]:
    model = fit.model
    least_squares = is_a(model, "statsmodels", "RegressionModel")
    binary = is_a(model, "statsmodels", "BinaryModel")
    engine = type(model).__name__

    def by_term(values: Any) -> dict[str, Any]:
        return dict(zip(model.exog_names, plain(values)))

    parts = {
        "coefficients": lambda: by_term(fit.params),
        "fitted.values": lambda: plain(fit.mu if hasattr(fit, "mu") else fit.predict()),
        "deviance": lambda: fit.ssr if least_squares else -2 * fit.llf if binary else fit.deviance,
        "std.errors": lambda: by_term(fit.bse),
    }
    clues = {
        "engine": lambda: f"statsmodels' {engine}",
        "family": lambda: (
            "gaussian"
            if least_squares
            else "binomial"
            if binary
            else type(getattr(model, "family", model)).__name__.lower()
        ),
        "link": lambda: (
            "identity" if least_squares else engine.lower() if binary else type(model.family.link).__name__.lower()
        ),
        "response": lambda: plain(model.endog),
        "p.values": lambda: by_term(fit.pvalues),
        "converged": lambda: fit.mle_retvals["converged"] if binary else fit.converged,
        "penalty": lambda: "fit_regularized" if type(fit).__name__.startswith(("Regularized", "L1")) else None,
        "frequency.weights": lambda: bool((model.freq_weights != 1).any()),
        "covariance": lambda: fit.cov_type,
        **attributes(fit, "aic bic", log_likelihood="llf", df_residual="df_resid"),
    }
    return "lm" if least_squares else "glm", parts, clues


def describe_our_glm(fit: Any) -> tuple[str, dict[str, Any], dict[str, Any]]:
    parts = attributes(fit, "coefficients", fitted_values="fitted_values", deviance="deviance", std_errors="std_errors")
    clues = {
        "engine": lambda: "rparity",
        "family": lambda: fit.family.name,
        "link": lambda: fit.link.name,
        **attributes(fit, "aic converged levels", response="y", response_levels="response_levels"),
    }
    return "glm", parts, clues


def describe_our_forest(forest: Any) -> tuple[str, dict[str, Any], dict[str, Any]]:
    parts = {
        "ntree": lambda: forest.ntree,
        "nodes": lambda: sys.modules["numpy"].diff(forest.kept_trees().bounds),
        **attributes(forest, "votes importance"),
    }
    return "forest", parts, {"engine": lambda: "rparity", "mtry": lambda: forest.mtry}


def describe_sklearn(value: Any) -> tuple[str, dict[str, Any], dict[str, Any]] | None:
    steps = [step for _, step in value.steps] if is_a(value, "sklearn", "Pipeline") else [value]
    model = steps[-1]
    engine = {"engine": lambda: f"scikit-learn's {type(model).__name__}"}
    if is_a(model, "sklearn", "BaseForest") and hasattr(model, "estimators_"):
        parts = {
            "ntree": lambda: len(model.estimators_),
            "nodes": lambda: [tree.tree_.node_count for tree in model.estimators_],
            **attributes(model, votes="oob_decision_function_"),
        }
        return "forest", parts, engine
    if not hasattr(model, "coef_") or not hasattr(model, "intercept_"):
        return None
    logistic = is_a(model, "sklearn", "LogisticRegression")
    clues = {
        **engine,
        "family": lambda: "binomial" if logistic else None,
        "link": lambda: "logit" if logistic else None,
        "response.levels": lambda: [label(level) for level in model.classes_],
        "penalty": lambda: sklearn_penalty(model),
        "converged": lambda: bool(plain(model.n_iter_).max() < model.max_iter),
    }
    # After a step that transforms the data, the coefficients are on another scale than R's.
    parts = {"coefficients": lambda: sklearn_coefficients(model) if len(steps) == 1 else None}
    return "glm" if logistic else "lm", parts, clues


def sklearn_coefficients(model: Any) -> Any:
    slopes = plain(model.coef_)
    if slopes.ndim > 1 and len(slopes) > 1:
        return None
    names = getattr(model, "feature_names_in_", [f"x{k + 1}" for k in range(slopes.size)])
    intercept = {"Intercept": plain(model.intercept_).ravel()[0]} if model.fit_intercept else {}
    return {**intercept, **dict(zip(names, slopes.ravel()))}


def sklearn_penalty(model: Any) -> str | None:
    """The setting that penalises, unless it is the customary way of asking for no penalty."""
    if getattr(model, "penalty", "l2") in (None, "none"):
        return None
    if hasattr(model, "C"):
        return f"C={model.C:g}" if model.C < 1e5 and math.isfinite(model.C) else None
    if hasattr(model, "alpha"):
        return f"alpha={model.alpha:g}" if model.alpha > 1e-5 else None
    return "a strength chosen by cross-validation" if type(model).__name__.endswith("CV") else None


# Following the script: which statement last assigned each variable


def names_read(*nodes: ast.AST) -> set[str]:
    found = [node for root in nodes for node in ast.walk(root)]
    names = {node.id for node in found if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    keywords = {f"{node.arg}=" for node in found if isinstance(node, ast.keyword)}
    return names | keywords | {f".{node.attr}" for node in found if isinstance(node, ast.Attribute)}


def root_names(target: ast.AST) -> list[str]:
    """The variables that `a, b`, `x[i]` or `x.y` assign to."""
    if isinstance(target, (ast.Tuple, ast.List)):
        return [name for element in target.elts for name in root_names(element)]
    if isinstance(target, (ast.Subscript, ast.Attribute, ast.Starred)):
        return root_names(target.value)
    return [target.id] if isinstance(target, ast.Name) else []


def targets_of(node: ast.stmt) -> list[ast.AST]:
    if isinstance(node, ast.Assign):
        return list(node.targets)
    if isinstance(node, (ast.AugAssign, ast.AnnAssign, ast.For)):
        return [node.target]
    call = node.value if isinstance(node, ast.Expr) else None
    if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute):
        in_place = any(keyword.arg == "inplace" for keyword in call.keywords)
        if in_place or call.func.attr in CHANGING_METHODS:
            return [call.func]
    return []


class Statement:
    def __init__(self, node: ast.stmt, uses: set[str]) -> None:
        targets = targets_of(node)
        self.lines = (node.lineno, node.lineno if hasattr(node, "body") else node.end_lineno)
        self.uses = uses
        self.assigned = (
            [node.name] if isinstance(node, ast.FunctionDef) else [n for t in targets for n in root_names(t)]
        )
        self.counter = isinstance(node, ast.For)
        # `x = f(y)` forgets what x was made from; `x = f(x)` and `x["a"] = y` do not.
        self.replaces = not isinstance(node, ast.AugAssign) and not uses & set(self.assigned)
        self.finished_at = 0


class Recording:
    """Each statement at the top level, in its loops and branches, or in `main()` announces itself."""

    def __init__(self, script: Path, folder: Path) -> None:
        self.script, self.folder = script, folder
        self.statements: list[Statement] = []
        self.running: Statement | None = None
        self.clock = 0
        self.ran: set[Statement] = set()
        self.origins: dict[str, tuple[int, Statement, set[str]]] = {}
        self.seen: dict[str, int] = {}
        self.checkpoints: list[tuple[int, dict[str, Any]]] = []
        self.visits: Counter[str] = Counter()
        self.module = types.ModuleType("__main__")
        self.main_locals: dict[str, Any] = {}

    def instrument(self, body: list[ast.stmt], context: set[str], top: bool = False) -> list[ast.stmt]:
        announced = []
        for node in body:
            blocks = (
                [] if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)) else inner_blocks(node)
            )
            header = [n for n in ast.iter_child_nodes(node) if not isinstance(n, (ast.stmt, ast.ExceptHandler))]
            uses = context | names_read(*(header if blocks else [node]))
            self.statements.append(Statement(node, uses))
            # A docstring and `from __future__` must come first.
            if not is_preamble(node):
                announced.append(hook(f"{'begin' if top else 'announce'}({len(self.statements) - 1})", node))
            announced.append(node)
            for block in blocks:
                block[:] = self.instrument(block, uses)
            if top and isinstance(node, ast.FunctionDef) and node.name == "main":
                self.instrument_main(node)
        return announced

    def instrument_main(self, node: ast.FunctionDef) -> None:
        declarations: list[ast.stmt] = [node.body[0]] if is_preamble(node.body[0]) else []
        body = self.instrument(node.body, set(), top=True)[len(declarations) :] or [hook("announce(None)", node)]
        keep = ast.Try(body, [], [], [hook("main_locals.update(locals())", node)])
        node.body = [*declarations, ast.copy_location(keep, node)]

    def announce(self, number: int | None) -> None:
        if self.running is not None:
            self.clock += 1
            self.running.finished_at = self.clock
            self.ran.add(self.running)
        self.running = None if number is None else self.statements[number]

    def begin(self, number: int | None) -> None:
        """Start a top-level statement, having noted where each variable that the last one touched came from."""
        last = self.running
        self.announce(number)
        for statement in sorted(self.ran, key=lambda statement: statement.finished_at):
            for name in statement.assigned:
                self.note_origin(name, statement, statement.replaces)
        announced = {name for statement in self.ran for name in statement.assigned}
        now = {name: id(value) for name, value in vars(self.module).items()}
        # An import, or `global` in a function, shows only in its effect.
        for name in now:
            if last and name not in announced and now[name] != self.seen.get(name):
                self.note_origin(name, last, False)
        self.seen, self.ran = now, set()
        if self.running:
            (self.folder / "line").write_text(str(self.running.lines[0]))

    def note_origin(self, name: str, statement: Statement, replaces: bool) -> None:
        earlier = self.origins[name][2] if name in self.origins and not replaces else set()
        self.origins[name] = (statement.finished_at, statement, (earlier | statement.uses) - {name})

    def script_lines(self, frames: Iterable[tuple[types.FrameType, int]]) -> list[int]:
        return [line for frame, line in frames if frame.f_code.co_filename == str(self.script)]

    def checkpoint(self, name: str, value: Any) -> None:
        self.clock += 1
        self.visits[name] += 1
        line = next(iter(self.script_lines(traceback.walk_stack(sys._getframe()))), None)
        uses = self.running.uses if self.running else set()
        self.checkpoints.append((self.clock, entry(name, (line, line), uses, capture(value), self.visits[name])))

    def variables(self) -> Iterator[tuple[int, dict[str, Any]]]:
        found = {**vars(self.module), **self.main_locals}
        fits = {id(v.model): v for v in found.values() if is_a(v, "statsmodels", "Results", "ResultsWrapper")}
        for name, value in found.items():
            if name.startswith("_") or name not in self.origins or isinstance(value, (types.ModuleType, type)):
                continue
            time, statement, uses = self.origins[name]
            if callable(value):
                content = {"form": "function"}
            elif statement.counter:
                content = uncaptured("a loop's counter")
            else:
                # statsmodels' model and its results are two objects, and R's fit is either.
                content = capture(fits.get(id(value), value))
            yield time, entry(name, statement.lines, uses, content, None)

    def run(self) -> None:
        tree = ast.parse(self.script.read_bytes(), str(self.script))
        tree.body = self.instrument(tree.body, set(), top=True)
        self.module.__file__ = str(self.script)
        sys.modules["__main__"] = self.module
        try:
            exec(
                compile(ast.fix_missing_locations(tree), str(self.script), "exec", dont_inherit=True), vars(self.module)
            )
        except SystemExit as leaving:
            if leaving.code not in (None, 0):
                raise
        self.begin(None)

    def write(self) -> None:
        made = sorted([*self.checkpoints, *self.variables()], key=lambda timed: timed[0])
        with (self.folder / "cells.bin").open("wb") as file:

            def store(cells: Any) -> dict[str, int]:
                start, stored = file.tell() // 8, array("d", cells.tobytes())
                if sys.byteorder == "big":
                    stored.byteswap()
                stored.tofile(file)
                return {"start": start, "count": len(stored)}

            text = json.dumps([value for _, value in made], default=store)
        (self.folder / "values.json").write_text(text)
        loaded = {name: getattr(sys.modules[name], "__version__", None) for name in PACKAGES if name in sys.modules}
        versions = {"Python": platform.python_version(), **{k: str(v) for k, v in loaded.items() if v}}
        (self.folder / "session.json").write_text(json.dumps(versions))

    def write_failure(self, error: BaseException) -> None:
        lines = self.script_lines(traceback.walk_tb(error.__traceback__))[::-1]
        message = f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError) and error.filename == str(self.script):
            lines, message = [error.lineno or 1], f"{type(error).__name__}: {error.msg}"
        failure = {"message": message, "lines": list(dict.fromkeys(lines[:1] + lines[-1:]))}
        (self.folder / "failure.json").write_text(json.dumps(failure))


def inner_blocks(node: ast.AST) -> list[list[ast.stmt]]:
    holders = [node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())]
    return [getattr(h, field) for h in holders for field in ("body", "orelse", "finalbody") if getattr(h, field, None)]


def is_preamble(node: ast.stmt) -> bool:
    docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return docstring or (isinstance(node, ast.ImportFrom) and node.module == "__future__")


def hook(call: str, place: ast.stmt) -> ast.stmt:
    statement = ast.parse(f"{RECORDING}.{call}").body[0]
    for node in ast.walk(statement):
        ast.copy_location(node, place)
    return statement


def entry(name: str, lines: Any, uses: set[str], content: dict[str, Any], visit: int | None) -> dict[str, Any]:
    return {
        "name": name,
        "line": lines[0],
        "last_line": lines[1],
        "visit": visit,
        "uses": sorted(uses),
        "content": content,
    }


def record(script: Path, folder: Path) -> int:
    sys.argv = [script.name]
    sys.path[:] = [str(script.parent), *(path for path in sys.path if Path(path) != Path(__file__).parent)]
    sys.dont_write_bytecode = True
    recording = Recording(script, folder)
    vars(builtins).update({RECORDING: recording, "checkpoint": checkpoint})
    if importlib.util.find_spec("rparity") is None:
        stand_in = sys.modules["rparity"] = types.ModuleType("rparity", "Only checkpoint: rparity is not installed.")
        vars(stand_in)["checkpoint"] = checkpoint
    try:
        recording.run()
    except BaseException as error:
        recording.write_failure(error)
        return 1
    recording.write()
    return 0


if __name__ == "__main__":
    sys.exit(record(Path(sys.argv[1]).absolute(), Path(sys.argv[2]).absolute()))
