"""What the benchmarks share: timing a whole command, and printing a row of results."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
RPARITY = (sys.executable, "-m", "rparity")


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:,.0f} MB"


def cost_of(*command: object, cwd: Path, status: int = 0, **environment: str) -> Cost:
    """The wall-clock time of a command, start-up included. It must end with `status`."""
    with (cwd / "output.log").open("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen(map(str, command), cwd=cwd, env=os.environ | environment, stdout=log, stderr=log)
        _, ended, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(ended)
        if process.returncode != status:
            log.seek(0)
            sys.exit(f"{command} ended with status {process.returncode}:\n{log.read()}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def print_ratio(work: str, ours: float, peer: str, theirs: float, bar: float) -> None:
    outcome = "met" if theirs / ours >= bar else "MISSED"
    print(f"{work}: {ours:.3g} s; {peer}: {theirs:.3g} s; {theirs / ours:.1f}× (bar {bar:g}×, {outcome})", flush=True)
