"""Which keypoints, and so which regions, of two graphs correspond."""

from typing import Any

import numpy as np

from siftlab.arrays import Array
from siftlab.jit import kernel
from siftlab.simd import LANES, larger, load, multiply_add, smaller, spread, store

# Distances are found in tiles of this many target and model keypoints, which fill the registers.
_TARGETS_AT_ONCE, _MODELS_AT_ONCE = 2 * LANES, 4
_MORE_THAN_ANY_ROW = 2.0**24


class Descriptors:
    """A graph's int8 descriptors in tiles: `tiles[t, axis]` holds one axis of several keypoints.

    Their squared distances are whole numbers below 2^24, so float32 gives them exactly and the
    matches are the same on any processor.
    """

    def __init__(self, descriptors: Array) -> None:
        self.count, dimensions = descriptors.shape
        rows = np.zeros((self.count + -self.count % _TARGETS_AT_ONCE, dimensions), np.float32)
        rows[: self.count] = descriptors
        self.tiles = rows.reshape(-1, _TARGETS_AT_ONCE, dimensions).transpose(0, 2, 1).copy()
        self.squared_norms = np.einsum("ij,ij->i", rows, rows)
        self.squared_norms[self.count :] = np.inf  # the padding is near to nothing


def match_keypoints(target: Descriptors, model: Descriptors, ratio: float) -> tuple[Array, Array]:
    """One-to-one matches, as indices into the target's keypoints and into the model's.

    A target keypoint claims its nearest model keypoint if that is closer than `ratio` times the
    second nearest. Of several claims to one keypoint the closest stands, and of equals the first.
    """
    found = np.empty((3, len(target.squared_norms)), np.float32)
    _two_nearest(target.tiles, model.tiles, model.squared_norms, found)
    found[1:] += target.squared_norms
    claimants = _settle_claims(found, model.count, float(ratio))
    in_model = np.flatnonzero(claimants >= 0)
    return claimants[in_model], in_model


def in_paired_regions(target_regions: Array, model_regions: Array, least: int) -> Array:
    """Which matches lie in two regions that share at least `least` matches."""
    stride = int(model_regions.max(initial=0)) + 1
    pairs = target_regions.astype(np.int64) * stride + model_regions
    return np.bincount(pairs)[pairs] >= least


@kernel()
def _two_nearest(targets: Array, models: Array, model_norms: Array, found: Array) -> None:
    """For each target keypoint t: the model's m with the least |m|² − 2 m·t, that, and the next.

    These are the three rows of `found`. A tile's products are ranked while still in registers,
    which saves writing and reading the whole matrix.
    """
    dimensions = targets.shape[1]
    for tile in range(len(targets)):
        zero, far = spread(np.float32(0)), spread(np.float32(np.inf))
        left = right = (zero, far, far)
        for row in range(0, len(model_norms), _MODELS_AT_ONCE):
            model, at = row // _TARGETS_AT_ONCE, row % _TARGETS_AT_ONCE
            one = two = three = four = (zero, zero)
            for axis in range(dimensions):
                start = (tile * dimensions + axis) * _TARGETS_AT_ONCE
                halves = load(targets, start), load(targets, start + LANES)
                one = _add_products(one, halves, models[model, axis, np.uint64(at)])
                two = _add_products(two, halves, models[model, axis, np.uint64(at + 1)])
                three = _add_products(three, halves, models[model, axis, np.uint64(at + 2)])
                four = _add_products(four, halves, models[model, axis, np.uint64(at + 3)])
            for offset, products in enumerate((one, two, three, four)):
                left = _rank(left, products[0], model_norms, row + offset)
                right = _rank(right, products[1], model_norms, row + offset)
        for fact in range(3):
            start = fact * found.shape[1] + tile * _TARGETS_AT_ONCE
            store(found, start, left[fact])
            store(found, start + LANES, right[fact])


@kernel()
def _add_products(sums: Any, halves: Any, value: float) -> Any:
    factor = spread(value)
    return multiply_add(halves[0], factor, sums[0]), multiply_add(halves[1], factor, sums[1])


@kernel()
def _rank(best: Any, products: Any, model_norms: Array, row: int) -> Any:
    """The (nearest row, least value, second least) of each lane, once it has met one more row."""
    nearest, first, second = best
    value = spread(model_norms[row]) - products - products
    # Without a branch: a gain is at least 1, which makes this `row`; else it is at most 0.
    winner = smaller(spread(np.float32(row)), (first - value) * spread(_MORE_THAN_ANY_ROW))
    return larger(winner, nearest), smaller(value, first), smaller(larger(value, first), second)


@kernel()
def _settle_claims(found: Array, model_count: int, ratio: float) -> Array:
    """The target keypoint that each model keypoint is matched with, or -1."""
    claimants = np.empty(model_count, np.int64)
    for keypoint in range(model_count):
        claimants[keypoint] = -1
    for claimant in range(found.shape[1]):
        nearest, first, second = int(found[0, claimant]), found[1, claimant], found[2, claimant]
        if first < ratio * ratio * second < np.inf:
            holder = claimants[nearest]
            if holder < 0 or first < found[1, holder]:
                claimants[nearest] = claimant
    return claimants
