"""A reference: R's trace as a folder of plain files. Loading one runs no code."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel

from rparity.errors import InputError
from rparity.parity.decoding import NO_CELLS, decode_content
from rparity.parity.trace import Session, Trace, Value
from rparity.results.parity import Source

FORMAT = 1
MANIFEST, VALUES, CELLS, SCRIPT, SUMS = "manifest.json", "values.json", "cells.bin", "script.R", "SHA256SUMS"
MAX_CODE_LENGTH = 300


class Manifest(BaseModel):
    format: Literal[1] = 1
    script: str
    script_sha256: str
    r: Session
    study: dict[str, Any] | None = None


@dataclass(frozen=True)
class Reference:
    """`sha256` is that of SHA256SUMS, and so stands for the whole folder."""

    folder: Path
    manifest: Manifest
    trace: Trace
    sha256: str

    def describe_r(self) -> dict[str, str]:
        """The R that made it, for a report's provenance."""
        r = self.manifest.r
        facts = {"Platform": r.platform, "Generator": r.generator, "Collation": r.collation, "BLAS": r.blas}
        return {"R": r.version.removeprefix("R version "), **facts, **r.packages}


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def seal(folder: Path) -> None:
    """Write the hashes of a reference's files, in the form that `sha256sum --check` reads."""
    (folder / SUMS).write_bytes(b"".join(_sums(folder).values()))


def load_manifest(folder: Path) -> Manifest:
    """What a reference was made from, once its files are found to be as recorded."""
    if not (folder / MANIFEST).is_file():
        problem = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
        raise InputError(f"{folder} is not a reference: {problem}. Make one with `rparity record`.")
    _check_hashes(folder)
    try:
        content = json.loads((folder / MANIFEST).read_bytes())
        if content["format"] == FORMAT:
            return Manifest.model_validate(content)
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise _damaged(folder, f"{MANIFEST} is not in the reference format") from error
    raise InputError(
        f"{folder} is a reference of format {content['format']}, and this rparity reads format {FORMAT}. "
        "Upgrade rparity, or record the reference again."
    )


def load_reference(folder: Path) -> Reference:
    manifest = load_manifest(folder)
    try:
        trace = read_trace(folder, manifest.script, (folder / SCRIPT).read_bytes())
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise _damaged(folder, f"{VALUES} is not in the reference format ({error})") from error
    return Reference(folder, manifest, replace(trace, session=manifest.r), sha256_of(folder / SUMS))


def read_trace(folder: Path, script_name: str, script: bytes) -> Trace:
    """Read what either recorder wrote."""
    lines = [line.decode("utf-8-sig", "replace") for line in script.splitlines()]
    long_cells = np.fromfile(folder / CELLS, "<f8") if (folder / CELLS).exists() else NO_CELLS
    values, functions = [], []
    variables: dict[str, Value] = {}
    for entry in json.loads((folder / VALUES).read_bytes()):
        name, uses, line = str(entry["name"]), frozenset(entry["uses"]), entry.get("line")
        if entry["content"]["form"] == "function":
            functions.append((name, uses))
            continue
        code = _shorten(lines[line - 1 : entry["last_line"]]) if line else ""
        content = decode_content(entry["content"], long_cells)
        source = Source(file=script_name, line=line, code=code)
        made_from = tuple(variables[used] for used in sorted(uses) if used in variables)
        values.append(Value(name, content, source, entry.get("visit"), uses, entry.get("random", False), made_from))
        variables[name] = values[-1]
    return Trace(tuple(values), tuple(functions))


def _shorten(lines: Iterable[str]) -> str:
    code = " ".join(line.strip() for line in lines)
    return code if len(code) <= MAX_CODE_LENGTH else code[: MAX_CODE_LENGTH - 1] + "…"


def _sums(folder: Path) -> dict[str, bytes]:
    present = [name for name in (MANIFEST, SCRIPT, VALUES, CELLS) if (folder / name).is_file()]
    return {name: f"{sha256_of(folder / name)}  {name}\n".encode() for name in present}


def _check_hashes(folder: Path) -> None:
    for name in (SUMS, SCRIPT, VALUES):
        if not (folder / name).is_file():
            raise _damaged(folder, f"{name} is missing")
    recorded, found = (folder / SUMS).read_bytes(), _sums(folder)
    for name, line in found.items():
        if line not in recorded:
            raise _damaged(folder, f"{name} does not match its hash in {SUMS}, so one was edited or cut short")
    if recorded != b"".join(found.values()):
        raise _damaged(folder, f"{SUMS} lists a file that is missing, or was edited")


def _damaged(folder: Path, problem: str) -> InputError:
    return InputError(f"The reference {folder} cannot be trusted: {problem}. Record it again.")
