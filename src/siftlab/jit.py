"""The decorator for hot loops, and where their machine code is kept."""

import hashlib
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

from siftlab.digests import code_digest

_FOLDER = os.environ.get("NUMBA_CACHE_DIR") or str(user_cache_path("siftlab") / "kernels")


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Compile on first call, keep the result on disk, and release the GIL while running."""

    def decorate(function: Callable[..., Any]) -> Any:
        compiled: Any = numba.njit(nogil=True, error_model="numpy", **options)(function)
        compiled._cache = _Cache(function)
        return compiled

    return decorate


class _Cache(FunctionCache):
    """Loads a kernel without first setting up the compiler, which would double a job's start-up.

    Compiled code needs only numba's runtime, unless it hashes strings; no kernel does.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _MachineCode(function)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        return self._load_overload(sig, target_context)


class _MachineCode:
    """A kernel's files, each named by all that its code depends on, the processor included.

    numba numbers a function's files without a lock. Two cluster nodes that compile at once could
    then leave each other the code for other arguments, or instructions that they cannot run.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__}.{function.__name__}"
        sources = code_digest([function.__module__])  # callees and constants are compiled in
        self._version = [sources, numba.__version__, sys.version_info[:2]]

    def load(self, key: tuple[Any, ...]) -> Any:
        return self._file(key).load(key)

    def save(self, key: tuple[Any, ...], code: Any) -> None:
        with suppress(OSError):  # a full or read-only disk only costs another compile
            Path(_FOLDER).mkdir(parents=True, exist_ok=True)
            self._file(key).save(key, code)

    def _file(self, key: tuple[Any, ...]) -> IndexDataCacheFile:
        """numba's `key` holds the argument types and the processor's name and features."""
        digest = hashlib.sha256(repr([key, self._version]).encode()).hexdigest()[:16]
        return IndexDataCacheFile(_FOLDER, f"{self._name}-{digest}", source_stamp=0)
