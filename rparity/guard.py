"""The one guard against destroying a user's file. Every command asks it before any work.

A run never replaces a file that it reads. In an output folder it replaces or removes only what an earlier run wrote
and nobody has changed since. A single output file that the user names is otherwise replaced.
"""

import hashlib
import os
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from rparity.errors import InputError

# Files or folders. None stands for an option that was not given.
Reads = Iterable[Path | None]

REFERENCE_SUMS = "SHA256SUMS"
IN_EVERY_REFERENCE = {"manifest.json", "values.json"}
SUMS_LINE = re.compile(r"^([0-9a-f]{64})  (.+)$", re.MULTILINE)


def guard_file(path: Path, reads: Reads, option: str = "--out") -> None:
    """Refuse a single output file that cannot be written, or that is one of `reads` or part of one."""
    label = f"{option} {path}"
    if path.exists() and not path.is_file():
        raise InputError(f"{label} is a {'folder' if path.is_dir() else 'device'}. Name a file to write.")
    _require_writable(path.parent, label)
    if any(_is_part_of(path, source) for source in reads if source):
        raise InputError(f"{label} would replace a file that this run reads. Give another name.")
    _require_closed(path)


def guard_folder(out: Path, names: Iterable[str], reads: Reads, is_ours: Callable[[str], bool]) -> None:
    """Refuse a folder in which replacing or removing one of `names` would lose a file.

    `is_ours` says whether the file of that name is just as an earlier run wrote it.
    """
    _require_writable(out, f"--out {out}")
    reads = list(reads)
    for name in names:
        path = out / name
        if not os.path.lexists(path):
            continue
        if is_read(path, reads):
            raise InputError(f"This run reads {path}, and would replace it. Choose another --out.")
        if path.is_dir():
            raise InputError(f"{path} is a folder. Move it, or choose another --out.")
        if path.is_symlink() or not path.is_file() or not is_ours(name):
            raise InputError(
                f"{path} would be lost: rparity did not write it, or it was changed since. "
                "Move or delete it, or choose another --out."
            )
        _require_closed(path)


def guard_reference(out: Path, names: Iterable[str], reads: Reads) -> None:
    """Refuse to record a reference, whose files are `names`, where that would lose a file."""
    guard_folder(out, names, reads, reference_files(out).__contains__)


def reference_files(folder: Path) -> set[str]:
    """The files of a reference in `folder` that are still as they were recorded."""
    listed = _listed_in_reference(folder)
    unchanged = {name for name, digest in listed.items() if has_hash(folder / name, digest)}
    return unchanged | {REFERENCE_SUMS} if listed else set()


def is_read(path: Path, reads: Reads) -> bool:
    """Whether `path` is one of the files `reads`, by whatever link or spelling."""
    return path.exists() and any(source and source.exists() and path.samefile(source) for source in reads)


def has_hash(path: Path, sha256: str) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == sha256


def _listed_in_reference(folder: Path) -> dict[str, str]:
    path = folder / REFERENCE_SUMS
    text = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
    listed = {name: digest for digest, name in SUMS_LINE.findall(text) if is_inside(folder / name, folder)}
    return listed if IN_EVERY_REFERENCE.issubset(listed) else {}


def is_inside(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())


def _is_part_of(path: Path, source: Path) -> bool:
    if not source.is_dir():
        return is_read(path, [source])
    if listed := _listed_in_reference(source):
        return is_read(path, [source / name for name in (REFERENCE_SUMS, *listed)])
    return path.exists() and is_inside(path, source)


def _require_closed(path: Path) -> None:
    """Windows replaces no file that a PDF viewer or Excel holds open."""
    if sys.platform == "win32" and path.exists():
        try:
            path.rename(path)
        except PermissionError as error:
            raise InputError(f"{path} is open in another program. Close it, and try again.") from error


def _require_writable(folder: Path, label: str) -> None:
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise InputError(f"{label}: {nearest} is a file, not a folder.")
    if not os.access(nearest, os.W_OK):
        raise InputError(f"{label}: there is no permission to write in {nearest}.")
