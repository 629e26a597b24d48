"""Threads that leave results unchanged, and progress on standard error."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

#: The environment that keeps libraries to one thread, if it is set before they load.
SINGLE_THREADED = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
)


def available_cores() -> int:
    """The cores that this process may use, which a cluster's scheduler may have narrowed."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def single_threaded_libraries() -> Iterator[None]:
    """Keep the BLAS libraries loaded so far to one thread.

    A threaded matrix product can change its last bits with the number of cores. Work is shared
    out by `parallel_map` instead, in pieces that do not depend on that number.
    """
    import numpy  # noqa: F401  (loads the BLAS that is to be limited)

    with _thread_pools(len(sys.modules)).limit(limits=1):
        yield


@lru_cache(maxsize=1)
def _thread_pools(imported_modules: int) -> Any:
    """Finding the libraries takes as long as a prediction, and only an import brings new ones."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def parallel_map(
    function: Callable[[Item], Result], items: Sequence[Item], threads: int, label: str = ""
) -> Iterator[Result]:
    """Yield `function(item)` in order, running a few items ahead; a label shows progress."""
    results = (
        map(function, items) if threads == 1 else _run_ahead(function, items, threads, 4 * threads)
    )
    return progress(results, label, len(items)) if label else results


def prefetched(
    read: Callable[[Item], Result], items: Sequence[Item], threads: int
) -> Iterator[Result]:
    """Yield `read(item)` in order. With several threads, the next is read while one is in use."""
    return map(read, items) if threads == 1 else _run_ahead(read, items, threads=1, ahead=1)


def _run_ahead(
    function: Callable[[Item], Result], items: Sequence[Item], threads: int, ahead: int
) -> Iterator[Result]:
    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def progress(items: Iterable[Item], label: str, total: int) -> Iterator[Item]:
    """A bar for work that lasts: lively on a terminal, a line now and then in a log."""
    if total <= 1:
        return iter(items)
    from tqdm import tqdm

    if sys.stderr.isatty():
        return iter(tqdm(items, label, total, leave=False, delay=0.5))
    line = "{desc}: {n_fmt} of {total_fmt}, {remaining} left\n"
    return iter(
        tqdm(items, label, total, delay=10, mininterval=10, maxinterval=60, bar_format=line)
    )
