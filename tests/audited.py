"""Audits for the tests, with the port recorded in this process so that its libraries load only once."""

import builtins
import contextlib
import io
import sys
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from oracle import FIXTURES

from rparity.parity.comparison import compare
from rparity.parity.python_recorder.checkpoints import RECORDING
from rparity.parity.python_recorder.session import record
from rparity.parity.reference import load_reference, read_trace
from rparity.parity.rules import Rules
from rparity.parity.trace import Trace, Value
from rparity.results.parity import Source

SCRIPTS = FIXTURES / "audit"
PORTS = Path(__file__).parent / "parity" / "ports"


def trace_port(code, cwd=SCRIPTS):
    with (
        TemporaryDirectory() as name,
        contextlib.chdir(cwd),
        contextlib.redirect_stdout(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
        mock.patch.multiple(builtins, create=True, checkpoint=None, **{RECORDING: None}),
        mock.patch.multiple(sys, argv=[], path=list(sys.path), dont_write_bytecode=True),
    ):
        folder, main = Path(name), sys.modules["__main__"]
        (folder / "port.py").write_text(code, encoding="utf-8")
        try:
            status = record(folder / "port.py", folder)
        finally:
            sys.modules["__main__"] = main
        assert status == 0, (folder / "failure.json").read_text()
        return read_trace(folder, "port.py", code.encode())


def audit(name, *edits):
    """Compare `fixtures/audit/<name>.R` with its port, after replacing one text by another in turn."""
    code = (PORTS / f"{name}.py").read_text(encoding="utf-8")
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert code.count(old) == 1, old
        code = code.replace(old, new)
    return compare(load_reference(SCRIPTS / f"{name}.reference").trace, trace_port(code))


def trace_of(**values):
    """A trace of Python objects, which may stand for either side."""
    return Trace(
        tuple(
            Value.of(name, value, Source(file="script", line=line))
            for line, (name, value) in enumerate(values.items(), start=1)
        )
    )


def compare_one(r, python, **rules):
    return compare(trace_of(x=r), trace_of(x=python), Rules.model_validate(rules))
