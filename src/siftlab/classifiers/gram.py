"""Gram matrices of vectors that are read a block of columns at a time."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from siftlab.arrays import Array
from siftlab.parallel import parallel_map, progress

KERNELS = ("linear", "intersection")
TILE = 1024  # rows a side; fixed, so that the result does not depend on the number of threads


def gram_of_blocks(
    read: Callable[[slice], tuple[Array, Array]],
    blocks: Sequence[slice],
    shape: tuple[int, int],
    symmetric: bool,
    kernel: str,
    threads: int,
) -> Array:
    """Sum the kernel over `blocks` of columns; `read` gives a block's values on both sides."""
    compare = _kernel_function(kernel)
    gram = np.zeros(shape, np.float32)
    tiles = [
        (slice(top, top + TILE), slice(left, left + TILE))
        for top in range(0, shape[0], TILE)
        for left in range(top if symmetric else 0, shape[1], TILE)
    ]

    def add(first: Array, second: Array, tile: tuple[slice, slice]) -> None:
        gram[tile] += compare(first[tile[0]], second[tile[1]])

    for columns in progress(blocks, "Gram matrix", len(blocks)) if len(tiles) > 1 else blocks:
        list(parallel_map(partial(add, *read(columns)), tiles, threads))
    if symmetric:
        for rows, columns in tiles:
            if rows != columns:
                gram[columns, rows] = gram[rows, columns].T
    return gram


def _kernel_function(kernel: str) -> Callable[[Array, Array], Array]:
    if kernel == "linear":
        return lambda first, second: first @ second.T
    from siftlab.classifiers.intersection import intersections  # only this one needs numba

    return intersections
