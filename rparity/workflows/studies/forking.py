"""A joblib backend whose workers are forked from this process.

joblib's own workers each spend seconds on loading the libraries and kernels that this process has already.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

from joblib import ParallelBackendBase


class ForkedBackend(ParallelBackendBase):
    supports_retrieve_callback = True

    def __init__(self, executor: ProcessPoolExecutor, count: int) -> None:
        super().__init__(nesting_level=0)
        self.executor, self.count = executor, count

    def effective_n_jobs(self, n_jobs: int) -> int:
        return self.count

    def submit(self, func: Callable[[], Any], callback: Callable[[Future], None]) -> Future:
        future = self.executor.submit(func)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, future: Future) -> Any:
        return future.result()


@contextmanager
def forked_backend(count: int) -> Iterator[ForkedBackend]:
    """The workers start with the first task. They end with this block, or with this process, however it ends."""
    lifeline = os.pipe()
    with ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _hold, lifeline) as executor:
        try:
            yield ForkedBackend(executor, count)
        finally:
            for end in lifeline:
                os.close(end)


def _hold(our_end: int, parents_end: int) -> None:
    """In a worker: leave Ctrl-C to the parent, and exit once the parent's end of the pipe is closed."""

    def exit_when_closed() -> None:
        os.read(our_end, 1)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.close(parents_end)
    threading.Thread(target=exit_when_closed, daemon=True).start()
