"""The decorator for hot loops, and where their machine code is kept."""

import hashlib
import os
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import binding
from platformdirs import user_cache_path


def _cache_folder() -> str:
    """One folder for each kind of processor.

    numba numbers the files of a folder without a lock, so two unlike cluster nodes that compile
    at once could leave each other instructions that they cannot run.
    """
    processor = binding.get_host_cpu_name() + binding.get_host_cpu_features().flatten()
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("siftlab") / "kernels"
    return f"{root}/{hashlib.sha256(processor.encode()).hexdigest()[:12]}"


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Compile on first call, keep the result on disk, and release the GIL while running.

    The cache misses an edit to a callee in another file: keep a kernel beside its helpers.
    """

    def decorate(function: Callable[..., Any]) -> Any:
        others, numba.config.CACHE_DIR = numba.config.CACHE_DIR, _FOLDER
        try:
            return numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function)
        finally:
            numba.config.CACHE_DIR = others

    return decorate


_FOLDER = _cache_folder()
