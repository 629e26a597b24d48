"""Pool an image's sparse codes over a spatial pyramid: Eq. 1 (mean) and Eq. 3 (max).

A vector is laid out by scale (where scales are pooled apart), then grid, row, column and atom.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.errors import InputError
from siftlab.jit import kernel

#: Each entry is n for n x n cells, or [rows, columns].
Grids: TypeAlias = Sequence[int | Sequence[int]]


class Codes(NamedTuple):
    """Sparse rows, laid out as scipy's CSR; a row's atoms stand in no particular order."""

    values: Array
    atoms: Array  # int32
    starts: Array  # int64: row i is [starts[i], starts[i + 1])


def grid_shapes(grids: Grids) -> list[tuple[int, int]]:
    """The rows and columns of each grid."""
    return [(grid[0], grid[1]) if isinstance(grid, Sequence) else (grid, grid) for grid in grids]


def cell_count(grids: Grids) -> int:
    """The number of cells in all the grids together."""
    return sum(rows * columns for rows, columns in grid_shapes(grids))


def pyramid_cells(positions: Array, grids: Grids) -> Array:
    """Each descriptor's cell in each grid: int32, descriptors x grids.

    `positions` are (x, y) in [0, 1]. Cells are numbered row by row, and on from one grid to the
    next, from 0 to `cell_count(grids) - 1`.
    """
    cells = np.empty((len(positions), len(grids)), np.int32)
    first = 0
    for level, (rows, columns) in enumerate(grid_shapes(grids)):
        column = np.minimum((positions[:, 0] * columns).astype(np.int32), columns - 1)
        row = np.minimum((positions[:, 1] * rows).astype(np.int32), rows - 1)
        cells[:, level] = first + row * columns + column
        first += rows * columns
    return cells


class PyramidEncoder:
    """Codes each descriptor, pools the codes in each cell, and scales the whole to unit length.

    An atom that a descriptor does not use counts as 0, so a maximum is never negative.
    """

    def __init__(
        self,
        code: Callable[[Array], Codes],
        atom_count: int,
        *,
        pooling: str,
        grids: Grids,
        scales_apart: bool,
    ) -> None:
        if pooling not in ("max", "mean"):
            raise InputError(f"pooling: {pooling!r} is neither 'max' nor 'mean'")
        self._code = code
        self._atom_count = atom_count
        self._by_max = pooling == "max"
        self._grids = grids
        self._scales_apart = scales_apart

    def __call__(self, features: Arrays) -> Array:
        """The pooled vector; zero where the image has no descriptors, or no code uses an atom."""
        _, _, pooled = self._pool(features)
        return pooled.ravel() / _length(pooled)

    def votes(self, features: Arrays, direction: Array) -> Array:
        """Each descriptor's share of `self(features) @ direction`.

        Under max pooling the first descriptor that reaches a maximum takes all the credit for it.
        """
        codes, cells, pooled = self._pool(features)
        owners = np.repeat(np.arange(len(cells)), np.diff(codes.starts))
        weights = direction.reshape(pooled.shape) / _length(pooled)
        votes = np.zeros(len(cells))
        for cell in cells[owners].T:
            shares = codes.values * weights[cell, codes.atoms]
            if self._by_max:
                tied = np.flatnonzero(codes.values == pooled[cell, codes.atoms])
                entries = np.ravel_multi_index((cell[tied], codes.atoms[tied]), pooled.shape)
                winners = tied[np.unique(entries, return_index=True)[1]]
                votes += np.bincount(owners[winners], shares[winners], len(cells))
            else:
                shares /= np.bincount(cells.ravel())[cell]
                votes += np.bincount(owners, shares, len(cells))
        return votes.astype(np.float32)

    def _pool(self, features: Arrays) -> tuple[Codes, Array, Array]:
        """The codes, their cells, and the table of cells x atoms before it is normalised."""
        codes = self._code(features["descriptors"])
        cells = pyramid_cells(features["positions"], self._grids)
        count = cell_count(self._grids)
        if self._scales_apart:
            cells += count * features["scales"][:, None]
            count *= len(features["patches"])
        pooled = np.zeros((count, self._atom_count), np.float32)
        _accumulate(*codes, cells, self._by_max, pooled)
        if not self._by_max:
            pooled /= np.maximum(np.bincount(cells.ravel(), minlength=count), 1)[:, None]
        return codes, cells, pooled


def _length(pooled: Array) -> float:
    """The L2 norm, or 1 for a vector of zeros."""
    return float(np.linalg.norm(pooled)) or 1.0


@kernel()
def _accumulate(
    values: Array, atoms: Array, starts: Array, cells: Array, by_max: bool, pooled: Array
) -> None:
    """Raise each cell's row to the maximum of its descriptors' codes, or add them to it."""
    for descriptor in range(len(cells)):
        for level in range(cells.shape[1]):
            cell = cells[descriptor, level]
            for entry in range(starts[descriptor], starts[descriptor + 1]):
                atom, value = np.uint32(atoms[entry]), values[entry]
                held = pooled[cell, atom]
                pooled[cell, atom] = (value if value > held else held) if by_max else held + value
