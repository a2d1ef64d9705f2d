"""Writing files whole or not at all, and reading a TOML file of settings."""

import os
import secrets
import shutil
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from rparity.errors import InputError, suggestion
from rparity.stopping import uninterrupted

MAX_SETTINGS_BYTES = 1_000_000
MAX_REPORTED_MISTAKES = 10

Settings = TypeVar("Settings", bound=BaseModel)


def write_whole(path: Path, content: bytes) -> None:
    """Replace `path` in one step, so that an interruption leaves the earlier file as it was."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def draft_folder(parent: Path) -> Iterator[Path]:
    """A folder for files that will move into `parent`. Those from `tempfile`'s would stay private on Windows."""
    folder = parent / f".draft-{secrets.token_hex(4)}"
    try:
        folder.mkdir(parents=True)
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def move_together(drafts: Path, out: Path, names: Iterable[str], outdated: Iterable[str] = ()) -> None:
    """Move the files `names` from `drafts` into `out`, and remove the `outdated` there: all of it, or none.

    On Windows, a file that is open in another program cannot be replaced.
    """
    names = list(names)
    with uninterrupted(), draft_folder(out) as aside, ExitStack() as undoing:
        earlier = [name for name in dict.fromkeys([*outdated, *names]) if (out / name).exists()]
        for source, target, group in ((out, aside, earlier), (drafts, out, names)):
            for name in group:
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                (source / name).replace(target / name)
                undoing.callback((target / name).replace, source / name)
        undoing.pop_all()


def read_settings(path: Path, schema: type[Settings]) -> Settings:
    """Read a TOML file into `schema`, naming the key of each mistake."""
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    if path.stat().st_size > MAX_SETTINGS_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_SETTINGS_BYTES:,} bytes for a TOML file.")
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8, as TOML requires.") from error
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}") from error
    except RecursionError as error:
        raise InputError(f"{path} is nested too deeply to be a file of settings.") from error
    return check_settings(content, schema, str(path))


def check_settings(content: dict[str, Any], schema: type[Settings], source: str) -> Settings:
    try:
        return schema.model_validate(content)
    except ValidationError as error:
        mistakes = [_describe(mistake, schema, content) for mistake in _deepest(error, content)]
        raise InputError("\n".join(f"{source}: {mistake}" for mistake in mistakes)) from None


def _deepest(error: ValidationError, content: dict[str, Any]) -> list[Any]:
    """One mistake for each key. A value that may have several types fails as each of them."""
    by_key: dict[str, Any] = {}
    for mistake in error.errors()[:MAX_REPORTED_MISTAKES]:
        by_key.setdefault(_key(mistake["loc"], content, mistake["type"] == "missing"), mistake)
    inner = [key for key in by_key if not any(other.startswith((f"{key}.", f"{key}[")) for other in by_key)]
    return [by_key[key] for key in inner]


def _describe(mistake: Any, schema: type[BaseModel], content: dict[str, Any]) -> str:
    location, kind = mistake["loc"], mistake["type"]
    key = _key(location, content, kind == "missing")
    if kind == "extra_forbidden":
        known = list(_keys_at(schema, location[:-1]))
        return f"{key} is not a key." + (suggestion(location[-1], known) or f" The keys here: {', '.join(known)}.")
    if kind == "missing":
        return f"{key} is missing."
    if kind == "union_tag_not_found":
        return f"{key}.{mistake['ctx']['discriminator'].strip(chr(39))} is missing."
    if kind == "union_tag_invalid":
        context = mistake["ctx"]
        key = f"{key}.{context['discriminator'].strip(chr(39))}"
        return _not_allowed(key, context["tag"], context["expected_tags"])
    if kind == "literal_error":
        return _not_allowed(key, mistake["input"], mistake["ctx"]["expected"])
    message = mistake["msg"].removeprefix("Value error, ")
    return f"{key}: {message}" if key else message


def _not_allowed(key: str, value: object, expected: str) -> str:
    return f"{key} is {value!r}; the choices are {expected}." + suggestion(str(value), expected.split("'")[1::2])


def _key(location: tuple[str | int, ...], content: Any, absent: bool) -> str:
    """Spell a location as the file does, without the names that pydantic gives to a union's branches."""
    key = ""
    for depth, part in enumerate(location, start=1):
        if isinstance(part, int):
            key, content = f"{key}[{part + 1}]", content[part]
        elif isinstance(content, dict) and (part in content or (absent and depth == len(location))):
            key, content = f"{key}.{part}", content.get(part)
    return key.lstrip(".")


def _keys_at(schema: type[BaseModel], location: tuple[str | int, ...]) -> Iterator[str]:
    tables = [schema]
    for part in location:
        fields = [
            field for table in tables for name, field in table.model_fields.items() if part in (name, field.alias)
        ]
        tagged = [
            table for table in tables if any(get_args(f.annotation) == (part,) for f in table.model_fields.values())
        ]
        tables = [table for field in fields for table in _tables_in(field.annotation)] or tagged or tables
    return (field.alias or name for table in tables for name, field in table.model_fields.items())


def _tables_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _tables_in(argument)
