"""How the kernels are compiled. None uses fastmath: reordered or fused arithmetic would change which splits tie."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from numba import njit
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

_SOURCES = sorted(Path(__file__).parent.glob("*.py"))
_SOURCE_DIGEST = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:12]

# The kernels allocate nothing, so they need no reference counts, which would cost more than the work of a small node.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}


def kernel(function: Function) -> Function:
    """A step that other kernels call."""
    return register_jitable(no_cfunc_wrapper=True, **_OPTIONS)(function)


def inlined(function: Function) -> Function:
    """A step that runs for every node or row, and is compiled into its caller."""
    return register_jitable(no_cfunc_wrapper=True, forceinline=True, **_OPTIONS)(function)


def entry_point(function: Function) -> Function:
    """A kernel that Python calls, compiled on first use and cached on disk."""
    # numba notices a change only to the function's own file. The cache is found by name, so name it for them all.
    function.__qualname__ += f"_{_SOURCE_DIGEST}"
    return njit(cache=True, nogil=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
