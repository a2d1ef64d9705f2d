"""The one way to compile a kernel. It uses numba's documented options only, and imports numba at the first call.

No kernel gets `fastmath`. Without it LLVM neither reorders arithmetic nor fuses a product into a sum, on any CPU;
either would move last bits, and so change which splits tie. Division by zero gives an infinity or NaN, as in R.
"""

import hashlib
import inspect
from collections.abc import Callable, Iterator
from functools import cache, wraps
from numbers import Number
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

# An index cast to this type spares the test for a negative index in an inner loop.
unsigned: Any = np.uint64
# In a kernel, this is what `int` is.
signed: Any = np.int64

OPTIONS = {"fastmath": False, "error_model": "numpy", "nogil": True}

# What numba has yet to be told: a name that kernels call, the function behind it, and further options.
_unregistered: list[tuple[Callable[..., Any], Callable[..., Any], dict[str, Any]]] = []
_lock = Lock()


def kernel(function: Function) -> Function:
    """A step that other kernels call. Called from Python, it is plain Python."""
    _unregistered.append((function, function, {}))
    return function


def inlined(function: Function) -> Function:
    """A step that runs for every node or row. It is compiled once, and then put into each caller."""
    _unregistered.append((function, function, {"forceinline": True}))
    return function


def merged(function: Function) -> Function:
    """A step with one caller, whose code becomes part of that caller's. A module that has one imports numba.

    numba optimises a kernel again in each kernel above it, so a deep chain of calls compiles much sooner this way.
    """
    from numba import njit

    return njit(inline="always", **OPTIONS)(function)


def entry_point(function: Function) -> Function:
    """A kernel that Python calls. It is compiled on first use, and kept on disk where there is a place to write."""

    @wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        with _lock:
            compiled = dispatcher(function)
        return compiled(*arguments, **keywords)

    _unregistered.append((call, function, {}))
    return cast(Function, call)


@cache
def dispatcher(function: Callable[..., Any]) -> Any:
    """numba's compiled form of an entry point's own function."""
    from numba import njit

    while _unregistered:
        _register(*_unregistered.pop())
    # numba notices a change only to the function's own file. So the name that it is kept under stands for them all.
    sources = sorted(set(_sources(function, set())) | {Path(__file__).read_bytes()})
    function.__qualname__ += "_" + hashlib.sha256(b"".join(sources)).hexdigest()[:12]
    try:
        return njit(cache=True, **OPTIONS)(function)
    except RuntimeError:
        # Neither the package, nor the user's home, nor NUMBA_CACHE_DIR can be written to.
        return njit(**OPTIONS)(function)


def _register(name: Callable[..., Any], function: Callable[..., Any], options: dict[str, Any]) -> None:
    from numba.extending import overload

    overload(name, jit_options=OPTIONS | options, strict=False)(lambda *_arguments, **_keywords: function)


def _sources(function: Callable[..., Any], seen: set[Any]) -> Iterator[bytes]:
    """All that is compiled into a kernel: its file, the constants that it names, and so on for what it calls."""
    seen.add(function)
    yield Path(inspect.getfile(function)).read_bytes()
    for name in function.__code__.co_names:
        value = function.__globals__.get(name)
        if isinstance(value, Number | str | tuple | np.dtype):
            yield f"{name} = {value!r}".encode()
        elif isinstance(value, type):
            yield f"{name}{getattr(value, '_fields', '')}".encode()
        elif callable(value) and inspect.isfunction(called := _plain(value)) and called not in seen:
            yield from _sources(called, seen)


def _plain(step: Any) -> Any:
    return getattr(step, "py_func", None) or inspect.unwrap(step)
