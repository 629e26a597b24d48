"""Codes over a descriptor's nearest words: LLC, soft assignment and SPM's histograms."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.coding.estimates import (
    BLOCK,
    WIDTH,
    Estimates,
    RoundedAtoms,
    exact_products,
    list_reaching,
)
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
from siftlab.simd import (
    as_floats,
    at_least,
    bit_count,
    inlined,
    larger,
    load,
    store,
    zeros,
)


class NearestWords:
    """Finds the words nearest to x in Euclidean distance: those with the largest x·w − ½‖w‖².

    Estimates rule out most words. The answer is that of comparing them all in float32.
    """

    def __init__(self, words: Array, count: int) -> None:
        if not 1 <= count <= len(words):
            raise InputError(f"neighbours: {count} is not between 1 and the {len(words)} words")
        self._count = count
        lengths = np.linalg.norm(words.astype(np.float64), axis=1)
        self._longest = float(lengths.max()) or 1.0
        self._words = RoundedAtoms(words / self._longest)
        self._penalties = np.full(self._words.count, np.inf, np.float32)
        self._penalties[: len(words)] = lengths**2 / 2 / self._longest

    def __call__(self, descriptors: Array) -> tuple[Array, Array]:
        """Word numbers and their scores, nearest first; of equals, the lowest number first."""
        words = np.zeros((len(descriptors), self._count), np.int32)
        scores = np.full(words.shape, -np.inf, np.float32)
        dictionary = self._words.exact, self._penalties
        scratch = np.empty_like(self._penalties), *self._words.empty_list()
        for first in range(0, len(descriptors), BLOCK):
            estimates = self._words.estimate(descriptors[first : first + BLOCK])
            _find_best(estimates, *dictionary, *scratch, words[first:], scores[first:])
        return words, scores * self._longest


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


@kernel(_nrt=False)
def _find_best(
    estimates: Estimates,
    exact: Array,
    penalties: Array,
    rough: Array,
    listed: Array,
    found: Array,
    words: Array,
    scores: Array,
) -> None:
    """Fill each row's sorted list from the words whose `rough` score could earn them a place."""
    for row in range(len(estimates.products)):
        peaks, unit = zeros(WIDTH, np.float32) - np.inf, 1 / estimates.scales[row]
        for first in range(0, len(rough), WIDTH):
            products = as_floats(load(estimates.products[row], first, WIDTH)) * unit
            lanes = products - load(penalties, first, WIDTH)
            store(rough, first, lanes)
            peaks = larger(lanes, peaks)
        level = _ranked(peaks, words.shape[1], found) - 2 * estimates.errors[row]
        count = list_reaching(rough, level, listed)
        exact_products(exact, estimates.descriptors[row], listed, count, found)
        for entry in range(count):
            word = listed[entry]
            _insert(word, found[entry] - penalties[word], words[row], scores[row])


@inlined
def _ranked(peaks: Any, rank: int, scratch: Array) -> np.float32:
    """The highest level that `rank` of the lanes reach, and so that many words at least."""
    store(scratch, 0, peaks)
    level = np.float32(-np.inf)
    for lane in range(WIDTH):
        reached = bit_count(at_least(peaks, scratch[lane])) >= rank
        level = max(level, scratch[lane] if reached else np.float32(-np.inf))
    return level


@inlined
def _insert(word: int, score: float, words: Array, scores: Array) -> None:
    """Put a word in its place in a list sorted by score, if it has one."""
    place = len(scores) - 1
    if score > scores[place]:
        while place > 0 and score > scores[place - 1]:
            scores[place], words[place] = scores[place - 1], words[place - 1]
            place -= 1
        scores[place], words[place] = score, word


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
def _dot_about(descriptors: Array, row: int, atoms: Array, first: int, second: int) -> np.float32:
    total = np.float32(0)
    for axis in range(atoms.shape[1]):
        origin = descriptors[row, axis]
        total += (atoms[first, axis] - origin) * (atoms[second, axis] - origin)
    return total


@inlined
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
