"""Being told to stop. SIGTERM and a closed terminal unwind a run just as Ctrl-C does."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import FrameType

# Windows has no SIGHUP, and only Windows has SIGBREAK.
STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
# A shell reports death by a signal as this plus the signal's number.
SIGNALLED = 128
# `timeout` and schedulers signal a process and then its group. The second signal must not cut the cleaning short.
SECONDS_TO_CLEAN_UP = 2


@contextmanager
def stopping_as_on_ctrl_c() -> Iterator[list[int]]:
    """Raise KeyboardInterrupt at a signal to stop. The list that is yielded then holds the signal's number.

    A signal that is ignored, as under nohup, or that has a handler already, is left alone.
    """
    received: list[int] = []
    owner, deaf_until = os.getpid(), 0.0

    def interrupt(number: int, frame: FrameType | None) -> None:
        nonlocal deaf_until
        if os.getpid() != owner:  # a forked worker, which has nothing to clean up
            os._exit(SIGNALLED + number)
        if time.monotonic() >= deaf_until:
            deaf_until = time.monotonic() + SECONDS_TO_CLEAN_UP
            received.append(number)
            raise KeyboardInterrupt

    defaults = (signal.SIG_DFL, signal.default_int_handler)
    with _handled([number for number in STOP_SIGNALS if signal.getsignal(number) in defaults], interrupt):
        yield received


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold back the signals to stop until a short step, which must not be left half done, is over."""
    held: list[int] = []
    numbers = [number for number in STOP_SIGNALS if callable(signal.getsignal(number))]
    try:
        with _handled(numbers, lambda number, frame: held.append(number)):
            yield
    finally:
        if held:
            signal.raise_signal(held[0])


@contextmanager
def _handled(numbers: Iterable[int], handler: Callable[[int, FrameType | None], None]) -> Iterator[None]:
    # Only the main thread may set a handler, and only there is one run.
    is_main = threading.current_thread() is threading.main_thread()
    earlier = {number: signal.signal(number, handler) for number in numbers if is_main}
    try:
        yield
    finally:
        for number, earlier_handler in earlier.items():
            signal.signal(number, earlier_handler)
