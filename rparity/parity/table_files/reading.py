"""From a file of any format to a data frame's content."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from rparity.errors import InputError
from rparity.parity.content import Frame
from rparity.tables.formats import FORMATS, format_of, read_typed
from rparity.tables.limits import MAX_COMPARED_BYTES, TO_COMPARE
from rparity.tables.options import ReadOptions

TEXT_SUFFIXES = (".csv", ".tsv", ".tab", ".psv", ".txt", ".dat")
# What R saves need not be a table.
TYPED_SUFFIXES = tuple(suffix for entry in FORMATS.values() if entry.name != "R data" for suffix in entry.suffixes)
TABLE_SUFFIXES = (*TEXT_SUFFIXES, ".xlsx", ".xlsm", ".xls", *TYPED_SUFFIXES)
PACKED_SUFFIXES = (".gz", ".bz2", ".xz", ".zip")
HEAD_BYTES = 1 << 20


def is_table_file(path: str | Path) -> bool:
    """By the suffix, also under that of a compression."""
    return _unpacked_name(Path(path)).lower().endswith(TABLE_SUFFIXES)


def read_table_file(path: str | Path, options: ReadOptions | None = None, like: Frame | None = None) -> Frame:
    """Raises InputError where the file holds no table.

    `like` is the table that it will be compared with. Where both have the same many ids, they are then held only once.
    """
    # They import polars, which most audits do not need.
    from rparity.parity.table_files.text import read_text
    from rparity.parity.table_files.typed import frame_of

    path = Path(path)
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    if path.stat().st_size > MAX_COMPARED_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_COMPARED_BYTES:,} bytes for a table.")
    with _unpacked(path) as plain:
        with plain.open("rb") as file:
            head = file.read(HEAD_BYTES)
        if data_format := format_of(plain.name, head):
            return frame_of(read_typed(path.name, plain.read_bytes(), data_format, TO_COMPARE), like)
        return read_text(plain, head, options or ReadOptions(), like)


def _unpacked_name(path: Path) -> str:
    return path.stem if path.suffix.lower() in PACKED_SUFFIXES else path.name


@contextmanager
def _unpacked(path: Path) -> Iterator[Path]:
    if path.suffix.lower() not in PACKED_SUFFIXES:
        yield path
        return
    with TemporaryDirectory() as folder:
        plain = Path(folder, _unpacked_name(path))
        try:
            with _open_packed(path) as packed, plain.open("wb") as file:
                while block := packed.read(HEAD_BYTES):
                    if file.write(block) and file.tell() > MAX_COMPARED_BYTES:
                        raise InputError(f"{path.name} unpacks to more than the limit of {MAX_COMPARED_BYTES:,} bytes.")
        except (OSError, EOFError, RuntimeError, lzma.LZMAError, zlib.error, zipfile.BadZipFile) as error:
            raise InputError(f"{path.name} cannot be unpacked: {error}") from None
        yield plain


@contextmanager
def _open_packed(path: Path) -> Iterator[IO[bytes] | gzip.GzipFile]:
    if path.suffix.lower() != ".zip":
        with {".gz": gzip, ".bz2": bz2, ".xz": lzma}[path.suffix.lower()].open(path) as file:
            yield file
        return
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX")]
        if len(names) != 1:
            raise InputError(f"{path.name} holds {len(names):,} files. Unpack the one that is meant.")
        with archive.open(names[0]) as file:
            yield file
