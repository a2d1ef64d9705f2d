"""Recording: an R script into a reference, and a Python script into a trace."""

import hashlib
import json
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rparity.errors import InputError, SetupError
from rparity.parity.python_recorder.kinds import kinds_in_r
from rparity.parity.reference import (
    CELLS,
    MANIFEST,
    SCRIPT,
    SUMS,
    VALUES,
    Manifest,
    Reference,
    load_reference,
    read_trace,
    seal,
)
from rparity.parity.running import run_recorder
from rparity.parity.trace import Trace

R_RECORDER = Path(__file__).parent / "r_recorder"
PYTHON_RECORDER = Path(__file__).parent / "python_recorder" / "__main__.py"
REFERENCE_FILES = (CELLS, VALUES, SCRIPT, MANIFEST, SUMS)


@dataclass(frozen=True)
class Port:
    """A recorded Python script, with the versions of the Python and the packages that ran it."""

    trace: Trace
    sha256: str
    versions: dict[str, str]


def record_script(
    script: Path,
    out: Path,
    *,
    rscript: str | Path | None = None,
    checkpoints_only: bool = False,
    cwd: Path | None = None,
    study: dict[str, Any] | None = None,
    time_limit: float | None = None,
    show_output: bool = False,
) -> Reference:
    """Run an R script, by default in its own folder, and store its values in `out`.

    `show_output` lets R's standard error through. An earlier reference in `out` stays until R has succeeded.
    """
    code = _read_script(script)
    program = find_rscript(rscript)
    _check_destination(out)
    out.mkdir(parents=True, exist_ok=True)
    try:
        with TemporaryDirectory(prefix=".recording-", dir=out) as draft:
            folder = Path(draft).resolve()
            (folder / "kinds.R").write_text(kinds_in_r(), encoding="utf-8")
            settings = {
                "RPARITY_SCRIPT": str(script.resolve()),
                "RPARITY_FOLDER": str(folder),
                "RPARITY_RECORDER": str(R_RECORDER),
                "RPARITY_CHECKPOINTS_ONLY": "yes" if checkpoints_only else "",
            }
            failure = run_recorder(
                [program, str(R_RECORDER / "record.R")],
                script,
                folder,
                cwd=cwd or script.parent,
                time_limit=time_limit,
                settings=settings,
                show_output=show_output,
            )
            if failure:
                raise failure
            _complete(folder, script.name, code, study)
            _move(folder, out)
    finally:
        if not any(out.iterdir()):
            out.rmdir()
    return load_reference(out)


def record_port(script: Path, *, python: str | Path | None = None, time_limit: float | None = None) -> Port:
    """Run a Python script in its own folder, with an interpreter that need not have rparity."""
    code = _read_script(script)
    with TemporaryDirectory(prefix="rparity-") as draft:
        folder = Path(draft)
        command = [find_python(python), str(PYTHON_RECORDER), str(script.absolute()), draft]
        # With no screen to draw on, a plot must not wait for its window to be closed.
        settings = {"MPLBACKEND": "Agg"}
        failure = run_recorder(command, script, folder, cwd=script.parent, time_limit=time_limit, settings=settings)
        if failure:
            raise failure
        versions = json.loads((folder / "session.json").read_bytes())
        return Port(read_trace(folder, script.name, code), hashlib.sha256(code).hexdigest(), versions)


def find_rscript(rscript: str | Path | None) -> str:
    remedy = "Install R (on Debian: apt-get install r-base-core), or give its Rscript with --rscript."
    return _find(rscript or "Rscript", remedy)


def find_python(python: str | Path | None) -> str:
    return _find(python or sys.executable, "Give --python the path of a Python interpreter.")


def _find(program: str | Path, remedy: str) -> str:
    found = shutil.which(os.fspath(program))
    if found is None:
        raise SetupError(f"{program} was not found, or is not a program. {remedy}")
    # Links stay unresolved: a virtual environment's Python is a link.
    return str(Path(found).absolute())


def _read_script(script: Path) -> bytes:
    if not script.is_file():
        raise InputError(f"{script}: no such file.")
    return script.read_bytes()


def _check_destination(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file; a reference needs a folder.")
    taken = [name for name in REFERENCE_FILES if (out / name).exists()]
    if taken and not {MANIFEST, VALUES} <= set(taken):
        raise InputError(f"{out} is not a reference, and its {taken[0]} would be overwritten. Choose another folder.")


def _complete(folder: Path, script_name: str, code: bytes, study: dict[str, Any] | None) -> None:
    session = json.loads((folder / "session.json").read_bytes())
    session["packages"] = dict(session["packages"])
    manifest = Manifest(script=script_name, script_sha256=hashlib.sha256(code).hexdigest(), r=session, study=study)
    (folder / MANIFEST).write_bytes(manifest.model_dump_json(indent=2).encode() + b"\n")
    (folder / SCRIPT).write_bytes(code)
    seal(folder)


def _move(folder: Path, out: Path) -> None:
    for name in REFERENCE_FILES:
        if (folder / name).exists():
            (folder / name).replace(out / name)
        else:
            (out / name).unlink(missing_ok=True)
