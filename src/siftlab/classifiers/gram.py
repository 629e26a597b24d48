"""Gram matrices of vectors that are read a block of columns at a time.

The kernels are `linear`, the sum of x * y, and `intersection`, the sum of min(x, y). The work is
cut into fixed tiles, so that the result does not depend on the number of threads.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from siftlab.arrays import Array
from siftlab.errors import InputError
from siftlab.parallel import parallel_map, prefetched, progress

KERNELS = ("linear", "intersection")
TILE = 1024  # rows a side, for a matrix product
STRIP = 256  # rows, for `sparse_gram`; a multiple of its PANEL
MAX_DENSITY = 0.6  # with a larger share of non-zero values, a matrix product is quicker
MIN_SPARSE_ROWS = 2000  # with fewer on either side, skipping zeros does not pay for loading numba

Reader = Callable[[slice], tuple[Array, Array]]


def gram_of_blocks(
    read: Reader,
    blocks: Sequence[slice],
    shape: tuple[int, int],
    symmetric: bool,
    kernel: str,
    threads: int,
) -> Array:
    """Sum the kernel over `blocks` of columns; `read` gives a block's values on both sides."""
    if not symmetric or shape[0] < MIN_SPARSE_ROWS:
        return _sum_blocks(read, blocks, shape, symmetric, kernel, threads)

    # Only the earlier row of each pair has its zeros skipped, so the emptiest rows go first.
    order = np.argsort(np.count_nonzero(read(blocks[len(blocks) // 2])[0], axis=1), kind="stable")

    def read_in_order(columns: slice) -> tuple[Array, Array]:
        block = read(columns)[0][order]
        return block, block

    places = np.argsort(order)
    gram = _sum_blocks(read_in_order, blocks, shape, symmetric, kernel, threads)[places]
    for top in range(0, len(gram), STRIP):
        gram[top : top + STRIP] = gram[top : top + STRIP].take(places, axis=1)
    return gram


def _sum_blocks(
    read: Reader,
    blocks: Sequence[slice],
    shape: tuple[int, int],
    symmetric: bool,
    kernel: str,
    threads: int,
) -> Array:
    gram = np.zeros(shape, np.float32)
    values: Iterator[tuple[Array, Array]] = map(read, blocks)
    if min(shape) > TILE:
        values = progress(prefetched(read, blocks, threads), "Gram matrix", len(blocks))
    for first, second in values:
        if kernel == "intersection":
            if first.min(initial=0) < 0 or second.min(initial=0) < 0:
                raise InputError("the intersection kernel needs histograms; a vector is negative")
            _add_sparse(gram, first, second, symmetric, threads, minimum=True)
        elif min(shape) >= MIN_SPARSE_ROWS and np.mean(first[::16] != 0) <= MAX_DENSITY:
            _add_sparse(gram, first, second, symmetric, threads, minimum=False)
        else:
            _add_products(gram, first, second, symmetric, threads)
    if symmetric:
        for top in range(0, shape[0], STRIP):
            gram[top + STRIP :, top : top + STRIP] = gram[top : top + STRIP, top + STRIP :].T
    return gram


def _add_products(gram: Array, first: Array, second: Array, upper: bool, threads: int) -> None:
    """Add the block's share to all of `gram`, or to the `upper` tiles, diagonal included."""
    tiles = [
        (slice(top, top + TILE), slice(left, left + TILE))
        for top in range(0, len(first), TILE)
        for left in range(top if upper else 0, len(second), TILE)
    ]

    def add(tile: tuple[slice, slice]) -> None:
        gram[tile] += first[tile[0]] @ second[tile[1]].T

    list(parallel_map(add, tiles, threads))


def _add_sparse(
    gram: Array, first: Array, second: Array, upper: bool, threads: int, minimum: bool
) -> None:
    """As `_add_products`, skipping the zeros of `first`, and for either kernel."""
    from siftlab.classifiers import sparse_gram  # only this needs numba

    panels = sparse_gram.panels_of(second)

    def add(top: int) -> None:
        rows, left = slice(top, top + STRIP), top if upper else 0
        sparse_gram.add(
            first[rows], panels[left // sparse_gram.PANEL :], minimum, gram[rows, left:]
        )

    list(parallel_map(add, range(0, len(first), STRIP), threads))
