"""Running out of memory, which must never look like a failed check."""

import errno
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from rparity.stopping import SIGNALLED, STOP_SIGNALS

OUT_OF_MEMORY = "Ran out of memory, so there is no verdict. Allow it more, or use a smaller input or fewer --jobs."
# At a limit, a library cannot be loaded, a thread cannot start, or C code fails without saying why.
SIGNS_OF_A_LIMIT = (ImportError, RuntimeError, SystemError)
# prctl(2): the signal that a process gets when its parent dies.
PR_SET_PDEATHSIG = 1
# The OpenBLAS in scipy's wheels asks for a buffer of this size for ever, deaf to signals, if it is refused.
BLAS_BUFFER_BYTES = 33 << 20
WATCH_SECONDS = 3


def is_out_of_memory(error: BaseException) -> bool:
    if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM):
        return True
    if error.__cause__ and is_out_of_memory(error.__cause__):
        return True
    return type(error) in SIGNS_OF_A_LIMIT and bool(_memory_limits())


@contextmanager
def watched_under_a_memory_limit(status: int) -> Iterator[None]:
    """Under `ulimit -v` or `-d`, run the block in a child process, and exit with `status` if the block never ends.

    Where an allocation is refused, OpenBLAS ends the process with status 1, and polars and LLVM abort it. Only another
    process can put that right. It is forked before any of them is loaded.
    """
    if sys.platform != "linux" or not _memory_limits():
        yield
        return
    import ctypes
    import mmap

    has_ended = mmap.mmap(-1, 1)  # shared with the child
    if child := os.fork():
        ending = _wait_for(child)
        if has_ended[0] and ending >= 0:
            sys.exit(ending)
        if -ending in STOP_SIGNALS:
            sys.exit(SIGNALLED - ending)
        print(f"rparity: {OUT_OF_MEMORY}", file=sys.stderr)
        sys.exit(status)
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)
    yield
    has_ended[0] = True


def _wait_for(child: int) -> int:
    """Its exit status, or minus the signal that ended it. A signal to stop is passed on."""
    import psutil

    def pass_on(number: int, frame: object) -> None:
        with suppress(ProcessLookupError):
            os.kill(child, number)

    for number in STOP_SIGNALS:
        signal.signal(number, pass_on)
    process, earlier = psutil.Process(child), None
    while True:
        with suppress(psutil.TimeoutExpired):
            return int(process.wait(WATCH_SECONDS))
        with suppress(psutil.NoSuchProcess):
            now = process.memory_info(), process.cpu_times()
            if earlier and _is_stuck(earlier, now):
                process.kill()
            earlier = now


def _is_stuck(earlier: tuple[Any, Any], now: tuple[Any, Any]) -> bool:
    """At the limit, with not a page gained or lost, and spending its time on calls to the system."""
    (memory_before, times_before), (memory, times) = earlier, now
    room = min(limit - getattr(memory, measure) for measure, limit in _memory_limits().items())
    in_system, in_own_code = times.system - times_before.system, times.user - times_before.user
    return room < BLAS_BUFFER_BYTES and memory == memory_before and in_system > max(in_own_code, WATCH_SECONDS / 20)


def _memory_limits() -> dict[str, int]:
    """In bytes, by psutil's name for what each limits."""
    if sys.platform != "linux":
        return {}
    import resource

    limits = {"vms": resource.getrlimit(resource.RLIMIT_AS)[0], "data": resource.getrlimit(resource.RLIMIT_DATA)[0]}
    return {measure: limit for measure, limit in limits.items() if limit != resource.RLIM_INFINITY}
