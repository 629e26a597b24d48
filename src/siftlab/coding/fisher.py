"""Fisher vectors: how the descriptors in each cell differ from a Gaussian mixture.

With z = (x - μ_k) / σ_k, q_k the posterior of component k and a_c the weight of x in cell c, the
two blocks of (c, k) are

    Σ_x a_c q_k z / sqrt(w_k)    and    Σ_x a_c q_k (z² - 1) / sqrt(2 w_k).

Two normalisations precede the scaling of the whole vector to unit length:

    root    the improved Fisher vector: signed square roots, then each cell at unit length
    blocks  each block at length s ** 0.25, s being the cell's share of the component's Σ a q. A
            texture that repeats counts once, and a trace of a component counts for little.

A vector is laid out by grid, row, column, component, order (first, second) and dimension.
"""

from typing import NamedTuple

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.coding.posteriors import Posteriors, powers_of, project
from siftlab.coding.pyramid import Grids, cell_count, grid_shapes
from siftlab.errors import InputError
from siftlab.jit import kernel
from siftlab.simd import LANES, load, multiply_add, spread, store

#: A posterior below this share of the descriptor's largest is dropped.
NEGLIGIBLE = 0.02
_TINY = np.float32(1e-12)


class Cells(NamedTuple):
    """Descriptors x places: the cells that a descriptor lies in, and its weight in each."""

    numbers: Array  # int32
    weights: Array  # float32; they sum to 1 over each grid


class FisherEncoder:
    """One image's Fisher vector over some grids, at unit length; zero if it has no descriptors."""

    def __init__(
        self,
        vocabulary: Arrays,
        *,
        grids: Grids,
        soft_cells: bool,
        temperature: float,
        normalisation: str,
    ) -> None:
        if normalisation not in ("blocks", "root"):
            raise InputError(f"normalisation: {normalisation!r} is neither 'blocks' nor 'root'")
        self._mixture = vocabulary
        self._posteriors = Posteriors(vocabulary, temperature=temperature, negligible=NEGLIGIBLE)
        self._grids, self._soft_cells = grids, soft_cells
        self._by_blocks = normalisation == "blocks"
        self._means = _whole_lanes(vocabulary["means"])
        self._precisions = _whole_lanes(vocabulary["variances"] ** -0.5)

    def __call__(self, features: Arrays) -> Array:
        counts, sums = self._sum(*self._assign(features))
        return (sums * self._scales(counts, sums)).ravel()

    def votes(self, features: Arrays, direction: Array) -> Array:
        """Each descriptor's share of `self(features) @ direction`, the normalisation held fixed."""
        points, posteriors, cells = self._assign(features)
        counts, sums = self._sum(points, posteriors, cells)
        pulls = direction.reshape(sums.shape) * self._scales(counts, sums)
        votes = np.zeros(len(points), np.float32)
        for component, (mean, variance) in enumerate(
            zip(self._mixture["means"], self._mixture["variances"], strict=True)
        ):
            rows = np.flatnonzero(posteriors[:, component])
            scores = (points[rows] - mean) / np.sqrt(variance)
            by_cell = (
                np.hstack([scores, scores**2 - 1]) @ pulls[:, component].reshape(len(sums), -1).T
            )
            own = np.take_along_axis(by_cell, cells.numbers[rows], axis=1)
            votes[rows] += posteriors[rows, component] * np.vecdot(own, cells.weights[rows])
        return votes

    def _assign(self, features: Arrays) -> tuple[Array, Array, Cells]:
        """The projected descriptors, their posteriors and their cells."""
        points = project(features["descriptors"], self._mixture)
        cells = place(features["positions"], self._grids, self._soft_cells)
        return points, self._posteriors(powers_of(points)), cells

    def _sum(self, points: Array, posteriors: Array, cells: Cells) -> tuple[Array, Array]:
        """Σ a q by cell and component, and Σ a q (z, z² - 1) by these, order and dimension."""
        components, padded = self._means.shape
        counts = np.zeros((cell_count(self._grids), components), np.float32)
        sums = np.zeros((*counts.shape, 2, padded), np.float32)
        _accumulate(
            _whole_lanes(points), posteriors, *cells, self._means, self._precisions, counts, sums
        )
        return counts, sums[..., : points.shape[1]]

    def _scales(self, counts: Array, sums: Array) -> Array:
        """The factors that turn the sums into the vector."""
        if self._by_blocks:
            shares = counts / (counts.sum(axis=0) + _TINY)
            scales = (shares[..., None] ** 0.25 / np.sqrt(np.vecdot(sums, sums) + _TINY))[..., None]
        else:
            weights = self._mixture["weights"]
            fisher = np.column_stack([weights, 2 * weights])[..., None] ** -0.5
            magnitudes = np.abs(sums) * fisher
            cell_totals = magnitudes.sum(axis=(1, 2, 3), keepdims=True)
            scales = fisher / (np.sqrt(magnitudes * cell_totals) + _TINY)
        return scales / (np.linalg.norm(sums * scales) or np.float32(1))


def place(positions: Array, grids: Grids, soft: bool) -> Cells:
    """Put each (x, y) in one cell of each grid or, if `soft`, in the four around it.

    Soft weights are bilinear, so a small shift of the image changes the vector only a little.
    """
    numbers, weights, first = [], [], 0
    for rows, columns in grid_shapes(grids):
        for row, down in _along(positions[:, 1], rows, soft):
            for column, across in _along(positions[:, 0], columns, soft):
                numbers.append(first + row * columns + column)
                weights.append(down * across)
        first += rows * columns
    return Cells(np.stack(numbers, 1, dtype=np.int32), np.stack(weights, 1, dtype=np.float32))


def _along(fractions: Array, count: int, soft: bool) -> list[tuple[Array, Array]]:
    """The (cell, weight) pairs along one side."""
    if not soft or count == 1:
        return [
            (np.minimum((fractions * count).astype(np.int32), count - 1), np.ones_like(fractions))
        ]
    between = np.clip(fractions * count - 0.5, 0, count - 1)
    before = np.minimum(np.floor(between), count - 2)
    cell = before.astype(np.int32)
    return [(cell, before + 1 - between), (cell + 1, between - before)]


def _whole_lanes(rows: Array) -> Array:
    """The rows, with zeros after them up to a multiple of LANES."""
    spare = -rows.shape[1] % LANES
    return np.ascontiguousarray(np.pad(rows, ((0, 0), (0, spare))) if spare else rows, np.float32)


@kernel()
def _accumulate(
    points: Array,
    posteriors: Array,
    cell_numbers: Array,
    cell_weights: Array,
    means: Array,
    precisions: Array,
    counts: Array,
    sums: Array,
) -> None:
    """Add each point's (z, z² - 1) to the blocks of its cells and components."""
    components, width = means.shape
    used = np.empty(components, np.int64)
    terms = np.empty(2 * width, np.float32)
    for row in range(len(points)):
        found = 0
        for component in range(components):
            used[found] = component
            found += posteriors[row, component] > 0
        for entry in range(found):
            component = used[entry]
            for axis in range(0, width, LANES):
                at = component * width + axis
                score = (load(points, row * width + axis) - load(means, at)) * load(precisions, at)
                store(terms, axis, score)
                store(terms, width + axis, multiply_add(score, score, spread(-1)))
            for place in range(cell_numbers.shape[1]):
                cell = cell_numbers[row, place]
                weight = cell_weights[row, place] * posteriors[row, component]
                if weight > 0:
                    counts[cell, component] += weight
                    start, share = (cell * components + component) * 2 * width, spread(weight)
                    for axis in range(0, 2 * width, LANES):
                        held = load(sums, start + axis)
                        store(sums, start + axis, multiply_add(share, load(terms, axis), held))
