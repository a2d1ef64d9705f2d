"""Workers through joblib: this machine's cores, or a Dask cluster."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import closing, contextmanager, nullcontext
from typing import Any

from joblib import Parallel, effective_n_jobs, parallel_config

from rparity.errors import SetupError

CONNECT_SECONDS = 10
WATCH_SECONDS = 0.5
RESUME = "Run the same command again: it goes on from the splits that are done."


class Workers:
    def __init__(self, count: int, is_local: bool = True) -> None:
        self.count, self.is_local = count, is_local
        self._running: Any = None

    def start(self, tasks: list[Any], in_threads: bool = False) -> Iterator[Any]:
        """Start joblib's `delayed` tasks in place of any unfinished ones. Their results come in order."""
        self.close()
        with parallel_config("threading") if in_threads and self.is_local else nullcontext():
            self._running = Parallel(self.count, return_as="generator", batch_size=1, max_nbytes=None)(tasks)
        return self._running

    def close(self) -> None:
        """Give up the tasks that are unfinished."""
        with warnings.catch_warnings(action="ignore"):  # joblib remarks on each result that goes unread
            if self._running is not None:
                self._running.close()


@contextmanager
def local_workers(jobs: int | None) -> Iterator[Workers]:
    count = effective_n_jobs(jobs or -1)
    settings = {"initializer": _serve, "initargs": (os.getpid(),)}
    try:
        with parallel_config("loky", inner_max_num_threads=1, **settings), closing(Workers(count)) as workers:
            yield workers
    except BrokenExecutor as error:
        raise SetupError(f"A worker process was killed, perhaps for lack of memory. {RESUME}") from error


def _serve(parent: int) -> None:
    """In a worker: leave Ctrl-C to the parent, and do not outlive it. On Windows it ends once it has been idle."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(WATCH_SECONDS)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A launcher, as that of a virtual environment on Windows, may stand between the two.
    if os.getppid() == parent:
        threading.Thread(target=watch, daemon=True).start()


@contextmanager
def cluster_workers(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise SetupError("--scheduler needs Dask. Install rparity with its extra: pip install '.[dask]'") from error
    try:
        client = Client(address, timeout=CONNECT_SECONDS)
        client.wait_for_workers(1, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise SetupError(f"No Dask scheduler with a worker answers at {address!r}: {error}") from error
    try:
        # joblib runs the tasks of a single worker in this process, so ask for two at least.
        with (
            client,
            parallel_config(backend="dask"),
            closing(Workers(max(effective_n_jobs(-1), 2), is_local=False)) as workers,
        ):
            yield workers
    except KilledWorker as error:
        raise SetupError(f"The same splits killed several Dask workers in a row. {RESUME}") from error
