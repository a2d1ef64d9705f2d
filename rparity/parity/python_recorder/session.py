"""Following the script: which statement last assigned each variable."""

from __future__ import annotations

import ast
import builtins
import importlib.util
import json
import platform
import sys
import traceback
import types
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from .checkpoints import RECORDING, checkpoint
from .columns import is_a
from .content import capture
from .tables import uncaptured

PACKAGES = ("rparity", "numpy", "pandas", "scipy", "statsmodels", "sklearn")
# A statement that only calls one of these methods changes the object that it is called on.
CHANGING_METHODS = {"fit", "partial_fit", "append", "extend", "insert", "update", "sort", "pop", "remove"}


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
