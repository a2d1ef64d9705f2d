"""Running out of memory, which must never look like a failed check."""

import errno
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from rparity.stopping import SIGNALLED, STOP_SIGNALS

OUT_OF_MEMORY = "Ran out of memory, so there is no verdict. Allow it more, or use a smaller input or fewer --jobs."
# At a limit, a library cannot be loaded, a thread cannot start, or C code fails without saying why.
SIGNS_OF_A_LIMIT = (ImportError, RuntimeError, SystemError)
# prctl(2): the signal that a process gets when its parent dies.
PR_SET_PDEATHSIG = 1


def is_out_of_memory(error: BaseException) -> bool:
    if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM):
        return True
    if error.__cause__ and is_out_of_memory(error.__cause__):
        return True
    return type(error) in SIGNS_OF_A_LIMIT and _has_memory_limit()


@contextmanager
def watched_under_a_memory_limit(status: int) -> Iterator[None]:
    """Under `ulimit -v` or `-d`, run the block in a child process, and exit with `status` if the block never ends.

    Where an allocation is refused, OpenBLAS ends the process with status 1, and polars and LLVM abort it. Only another
    process can put that right. It is forked before any of them is loaded.
    """
    if sys.platform != "linux" or not _has_memory_limit():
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

    def pass_on(number: int, frame: object) -> None:
        with suppress(ProcessLookupError):
            os.kill(child, number)

    for number in STOP_SIGNALS:
        signal.signal(number, pass_on)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def _has_memory_limit() -> bool:
    if sys.platform != "linux":
        return False
    import resource

    limits = (resource.RLIMIT_AS, resource.RLIMIT_DATA)
    return any(resource.getrlimit(limit)[0] != resource.RLIM_INFINITY for limit in limits)
