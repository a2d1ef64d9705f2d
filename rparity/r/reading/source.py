"""The text that `read.csv` sees."""

import re
from os import PathLike
from pathlib import Path
from typing import IO

from rparity.errors import InputError, NotPortedError


def source_text(file: str | PathLike[str] | IO[str] | None, text: str | None, encoding: str, skip: int) -> str:
    """The text after `skip` lines, with every line end as a line feed."""
    if (file is None) == (text is None):
        raise InputError("Give read_csv either a file or text=, and not both.")
    if isinstance(file, str | PathLike):
        text = _file_text(Path(file).expanduser(), encoding)
    elif file is not None:
        text = file.read()
    if not isinstance(text, str):
        raise InputError("read_csv reads a path, text, or a file that is open in text mode.")
    if "\0" in text:
        raise NotPortedError("The text holds NUL characters, at which R cuts fields short. Is it UTF-16?")
    lines = text.replace("\r\r", "\n\n")
    return "".join(re.sub("\r\n?", "\n", lines).split("\n", max(skip, 0))[max(skip, 0) :])


def _file_text(path: Path, encoding: str) -> str:
    try:
        return path.read_bytes().decode("utf-8-sig" if encoding.upper() == "UTF-8-BOM" else encoding)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except LookupError as error:
        raise InputError(f"file_encoding={encoding!r} is not a known encoding.") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"Line {line} of {path} is not {encoding} text. Set file_encoding, or unpack a compressed file."
        ) from error
