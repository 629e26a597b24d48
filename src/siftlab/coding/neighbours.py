"""Codes over a descriptor's nearest words: LLC, soft assignment and SPM's histograms."""

from collections.abc import Sequence

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.coding.interface import Encoder
from siftlab.coding.pyramid import (
    Codes,
    Grids,
    PyramidEncoder,
    cell_count,
    pyramid_cells,
)
from siftlab.errors import InputError
from siftlab.jit import kernel
from siftlab.simd import LANES, at_least, load, lowest_bit, spread

_BLOCK = 256  # descriptors to a matrix product, so that its result is still in the cache


class NearestWords:
    """Finds the words nearest to x in Euclidean distance: those with the largest x·w − ½‖w‖²."""

    def __init__(self, words: Array, count: int) -> None:
        if not 1 <= count <= len(words):
            raise InputError(f"neighbours: {count} is not between 1 and the {len(words)} words")
        self._count = count
        self._columns = np.pad(words.astype(np.float32), [(0, -len(words) % LANES), (0, 0)]).T
        self._half_squares = np.square(self._columns).sum(axis=0) / 2
        self._half_squares[len(words) :] = np.inf

    def __call__(self, descriptors: Array) -> tuple[Array, Array]:
        """Word numbers and their scores, nearest first; of equals, the lowest number first."""
        words = np.zeros((len(descriptors), self._count), np.int32)
        scores = np.full(words.shape, -np.inf, np.float32)
        for first in range(0, len(descriptors), _BLOCK):
            products = descriptors[first : first + _BLOCK] @ self._columns
            _keep_best(products, self._half_squares, words[first:], scores[first:])
        return words, scores


def llc_encoder(
    vocabulary: Arrays,
    *,
    neighbours: int,
    regularisation: float,
    pooling: str,
    grids: Grids,
    scales_apart: bool,
) -> Encoder:
    """Locality-constrained linear coding: the nearest words' affine mix that best rebuilds x."""
    atoms = np.ascontiguousarray(vocabulary["atoms"], np.float32)
    nearest = NearestWords(atoms, neighbours)

    def code(descriptors: Array) -> Codes:
        words, _ = nearest(descriptors)
        weights = np.empty(words.shape, np.float32)
        _affine_weights(descriptors, atoms, words, float(regularisation), weights)
        return _as_codes(weights, words)

    return PyramidEncoder(code, len(atoms), pooling=pooling, grids=grids, scales_apart=scales_apart)


def soft_encoder(
    vocabulary: Arrays,
    *,
    neighbours: int,
    beta: float,
    pooling: str,
    grids: Grids,
    scales_apart: bool,
) -> Encoder:
    """Soft assignment: weights exp(−beta ‖x − w‖²) on the nearest words, scaled to sum to 1."""
    atoms = vocabulary["atoms"]
    nearest = NearestWords(atoms, neighbours)

    def code(descriptors: Array) -> Codes:
        words, scores = nearest(descriptors)
        weights = np.exp(2 * beta * (scores - scores[:, :1]))
        return _as_codes(weights / weights.sum(axis=1, keepdims=True), words)

    return PyramidEncoder(code, len(atoms), pooling=pooling, grids=grids, scales_apart=scales_apart)


def histogram_encoder(
    vocabulary: Arrays, *, grids: Grids, level_weights: Sequence[float]
) -> Encoder:
    """Spatial pyramid matching: each cell's count of each word, times its grid's weight.

    The vector sums to 1, so an image's histogram intersection with itself is 1.
    """
    if len(level_weights) != len(grids):
        raise InputError(f"level_weights: {len(level_weights)} weights for {len(grids)} grids")
    if min(level_weights) < 0 or sum(level_weights) == 0:
        raise InputError("level_weights: none may be negative, and one must be positive")
    return _HistogramEncoder(vocabulary["atoms"], grids, np.array(level_weights))


class _HistogramEncoder:
    def __init__(self, words: Array, grids: Grids, level_weights: Array) -> None:
        self._nearest = NearestWords(words, 1)
        self._word_count = len(words)
        self._grids = grids
        self._level_shares = level_weights / level_weights.sum()

    def __call__(self, features: Arrays) -> Array:
        bins, shares = self._bins(features)
        length = cell_count(self._grids) * self._word_count
        return np.bincount(bins.ravel(), np.tile(shares, len(bins)), length).astype(np.float32)

    def votes(self, features: Arrays, direction: Array) -> Array:
        bins, shares = self._bins(features)
        return (direction[bins] @ shares).astype(np.float32)

    def _bins(self, features: Arrays) -> tuple[Array, Array]:
        """Each descriptor's bin in each grid, and what it adds to a bin of that grid."""
        words, _ = self._nearest(features["descriptors"])
        cells = pyramid_cells(features["positions"], self._grids)
        return cells * self._word_count + words, self._level_shares / max(len(words), 1)


def _as_codes(weights: Array, words: Array) -> Codes:
    return Codes(weights.ravel(), words.ravel(), np.arange(len(words) + 1) * words.shape[1])


@kernel()
def _keep_best(products: Array, half_squares: Array, words: Array, scores: Array) -> None:
    """Insert words into each row's sorted list, passing over eight at a time where none is due."""
    word_count, last = len(half_squares), words.shape[1] - 1
    for row in range(len(products)):
        for first in range(0, word_count, LANES):
            lanes = load(products, row * word_count + first) - load(half_squares, first)
            contenders = at_least(lanes, spread(scores[row, last]))
            while contenders:
                word = first + lowest_bit(contenders)
                contenders &= contenders - 1
                score, place = products[row, word] - half_squares[word], last
                if score > scores[row, last]:
                    while place > 0 and score > scores[row, place - 1]:
                        scores[row, place] = scores[row, place - 1]
                        words[row, place] = words[row, place - 1]
                        place -= 1
                    scores[row, place], words[row, place] = score, word


@kernel()
def _affine_weights(
    descriptors: Array, atoms: Array, words: Array, regularisation: float, weights: Array
) -> None:
    """Solve (C + regularisation * trace(C) I) w = 1, then scale w to sum to 1.

    C is the Gram matrix of the nearest words, taken about the descriptor.
    """
    count = words.shape[1]
    local, solution = np.empty((count, count)), np.empty(count)
    for row in range(len(descriptors)):
        trace = 0.0
        for i in range(count):
            for j in range(i + 1):
                local[i, j] = _dot_about(descriptors, row, atoms, words[row, i], words[row, j])
            trace += local[i, i]
        # The floors keep C invertible where words coincide with each other, or with the descriptor.
        ridge = max(regularisation, 1e-6) * max(trace, 1e-30)
        for i in range(count):
            local[i, i] += ridge
        _solve_for_ones(local, solution)
        total = 0.0
        for i in range(count):
            total += solution[i]
        for i in range(count):
            weights[row, i] = solution[i] / total


@kernel(fastmath={"reassoc", "contract"})
def _dot_about(descriptors: Array, row: int, atoms: Array, first: int, second: int) -> float:
    total = np.float32(0)
    for axis in range(atoms.shape[1]):
        origin = descriptors[row, axis]
        total += (atoms[first, axis] - origin) * (atoms[second, axis] - origin)
    return total


@kernel()
def _solve_for_ones(lower: Array, solution: Array) -> None:
    """Solve Cw = 1 by elimination, given (and overwriting) C's lower triangle."""
    count = len(solution)
    for i in range(count):
        solution[i] = 1
    for pivot in range(count):
        for i in range(pivot + 1, count):
            ratio = lower[i, pivot] / lower[pivot, pivot]
            solution[i] -= ratio * solution[pivot]
            for j in range(pivot + 1, i + 1):
                lower[i, j] -= ratio * lower[j, pivot]
    for pivot in range(count - 1, -1, -1):
        for i in range(pivot + 1, count):
            solution[pivot] -= lower[i, pivot] * solution[i]
        solution[pivot] /= lower[pivot, pivot]
