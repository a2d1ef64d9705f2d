"""Running a script under its recorder, and telling in the script's own words why it failed."""

import json
import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from rparity.errors import InputError

STANDARD_ERROR = 2
LAST_OUTPUT_BYTES = 1500


class ScriptError(InputError):
    """A recorded script failed. `lines` run from the statement that failed to the one at the top level."""

    def __init__(self, where: str, message: str, lines: list[int]) -> None:
        super().__init__(f"{where}: {message}")
        self.message, self.lines = message, lines


def run_recorder(
    command: Sequence[str],
    script: Path,
    folder: Path,
    *,
    cwd: Path,
    time_limit: float | None,
    settings: dict[str, str],
    show_output: bool = False,
) -> None:
    """Run `command`, which leaves the script's values in `folder`. `settings` are environment variables."""
    log = folder / "output"
    with log.open("wb") as output:
        process = subprocess.Popen(
            command,
            cwd=cwd,
            env={**os.environ, **settings},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=STANDARD_ERROR if show_output else output,
            start_new_session=True,
        )
        try:
            status = process.wait(time_limit)
        except subprocess.TimeoutExpired:
            raise InputError(
                f"{script} passed its time limit of {time_limit:g} seconds{_last_line(folder)}. "
                "Allow more with --timeout."
            ) from None
        finally:
            _stop(process)
    if (folder / "failure.json").exists():
        failure = json.loads((folder / "failure.json").read_bytes())
        places = ", called from ".join(f"line {line}" for line in failure["lines"])
        raise ScriptError(f"{script} failed{' at ' + places if places else ''}", failure["message"], failure["lines"])
    if status != 0 or not (folder / "session.json").exists():
        last_output = log.read_bytes()[-LAST_OUTPUT_BYTES:].decode(errors="replace").strip()
        raise InputError(
            f"{command[0]} ended with status {status} before {script} was recorded{_last_line(folder)}."
            + (f" Its last output:\n{last_output}" if last_output else "")
        )


def _last_line(folder: Path) -> str:
    path = folder / "line"
    return f" at line {line}" if path.exists() and (line := path.read_text()) else ""


def _stop(process: subprocess.Popen[bytes]) -> None:
    """End the script with any workers that it started."""
    if process.poll() is None:
        if hasattr(os, "killpg"):
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()
