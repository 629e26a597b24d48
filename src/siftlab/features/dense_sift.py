"""Dense SIFT as ScSPM defines it: soft orientation bins, triangular cells, no Gaussian window.

A descriptor's 128 values run over cell rows, cell columns and orientations. Orientation k points
k * 45° from the x axis (right) towards the y axis (down).
"""

from functools import cache
from numbers import Integral
from typing import Any

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.errors import InputError
from siftlab.jit import kernel
from siftlab.simd import inlined, larger, load, multiply_add, smaller, spread, store, total

CELLS = 4
ORIENTATIONS = 8
LENGTH = CELLS * CELLS * ORIENTATIONS
_CAP = 0.2
_SIGMA = 0.8
_RADIUS = 2

# The two factors of the gradient filter: a Gaussian across, and its finite differences along.
_GAUSSIAN = np.exp(-0.5 * (np.arange(-_RADIUS, _RADIUS + 1) / _SIGMA) ** 2)
_SMOOTH = (_GAUSSIAN / _GAUSSIAN.sum()).astype(np.float32)
_SLOPE = (-2 * np.gradient(_GAUSSIAN) / np.abs(np.gradient(_GAUSSIAN)).sum()).astype(np.float32)

_ANGLES = np.arange(ORIENTATIONS) * 2 * np.pi / ORIENTATIONS
_COSINES, _SINES = np.array([np.cos(_ANGLES), np.sin(_ANGLES)], np.float32).round(7)


def dense_sift(image: Any, patch: int = 16, step: int = 6) -> tuple[Array, Array]:
    """SIFT descriptors of square patches on a grid that is centred in the image.

    `image` is grey: uint8, or floats in [0, 1]. `patch` is a patch's side and `step` the grid's
    spacing, in pixels. Returns float32 descriptors (n x 128) and centres (n x 2), row by row. A
    centre is (x, y), the first pixel's own being (0, 0). An image smaller than a patch has none.
    """
    for name, value in (("patch", patch), ("step", step)):
        if not isinstance(value, Integral) or value < 1:
            raise InputError(f"{name}: {value!r} is not a whole number of pixels, 1 or more")
    descriptors, centres, _ = _extract(_intensities(image), [int(patch)], int(step))
    return descriptors, centres


def describe(image: Array, *, patches: list[int], step: int, root: bool) -> Arrays:
    """Descriptors of each patch size in turn; with `root`, RootSIFT."""
    descriptors, centres, scales = _extract(_intensities(image), patches, step)
    if root:
        _take_roots(descriptors)
    return {
        "descriptors": descriptors,
        "positions": (centres + 0.5) / np.array(image.shape[::-1], np.float32),
        "scales": scales,
        "patches": np.array(patches, np.int32),
    }


def _intensities(image: Any) -> Array:
    """A checked image, as float32 in [0, 1]."""
    image = np.asarray(image)
    if image.ndim != 2:
        raise InputError(f"image: expected grey rows x columns, but its shape is {image.shape}")
    if image.dtype == np.uint8:
        return np.divide(image, np.float32(255), order="C")
    if image.dtype.kind not in "fb":
        raise InputError(f"image: expected uint8, or floats in [0, 1], but got {image.dtype}")
    # Resampling often overshoots a little; the check is for NaN, and for floats up to 255.
    if image.size and not -0.5 <= image.min() <= image.max() <= 1.5:
        span = f"{image.min():g} to {image.max():g}"
        raise InputError(f"image: floats must lie in [0, 1], but these run from {span}")
    return image.astype(np.float32, order="C")


def _extract(image: Array, patches: list[int], step: int) -> tuple[Array, Array, Array]:
    """Descriptors, centres and scale numbers. All scales share one map of orientations."""
    grids = [[_corners(side, patch, step) for side in image.shape] for patch in patches]
    counts = [len(tops) * len(lefts) for tops, lefts in grids]
    descriptors = np.empty((sum(counts), LENGTH), np.float32)
    centres = np.empty((sum(counts), 2), np.float32)
    if len(descriptors):
        energy = np.empty((len(image), image.shape[1] * ORIENTATIONS), np.float32)
        _bin_orientations(image, energy)
        first = 0
        for patch, (tops, lefts), count in zip(patches, grids, counts, strict=True):
            _sum_cells(energy, tops, lefts, *_cell_weights(patch), descriptors[first:])
            grid = centres[first : first + count].reshape(len(tops), len(lefts), 2)
            grid[..., 0], grid[..., 1] = lefts + (patch - 1) / 2, tops[:, None] + (patch - 1) / 2
            first += count
        _normalise(descriptors)
    return descriptors, centres, np.repeat(np.arange(len(patches), dtype=np.int32), counts)


def _corners(side: int, patch: int, step: int) -> Array:
    """Where patches start along one side, the spare pixels being shared between both ends."""
    return np.arange((side - patch) % step // 2, side - patch + 1, step)


@cache
def _cell_weights(patch: int) -> tuple[Array, Array]:
    """Each cell's triangle over a patch's pixels, and the range of pixels that it covers."""
    in_cells = (np.arange(patch) + 0.5) * CELLS / patch
    weights = np.maximum(0, 1 - np.abs(in_cells - (np.arange(CELLS)[:, None] + 0.5)))
    first = (weights > 0).argmax(axis=1)
    return weights.astype(np.float32), np.column_stack([first, first + (weights > 0).sum(axis=1)])


@kernel()
def _bin_orientations(image: Array, energy: Array) -> None:
    """Give each pixel its eight values of magnitude * max(0, cos(angle - centre)) ** 9."""
    height, width = image.shape
    smoothed = np.empty(width + 2 * _RADIUS, np.float32)
    sloped = np.empty(width + 2 * _RADIUS, np.float32)
    along_x, along_y = np.empty(width, np.float32), np.empty(width, np.float32)
    magnitudes = np.empty(width, np.float32)
    cosines, sines, zero = load(_COSINES, 0), load(_SINES, 0), spread(0)
    for y in range(height):
        _filter_down(image, y, smoothed, sloped)
        _filter_across(smoothed, sloped, along_x, along_y, magnitudes)
        for x in range(width):
            cosine = multiply_add(spread(along_x[x]), cosines, spread(along_y[x]) * sines)
            square = cosine * cosine
            fourth = square * square
            weighted = larger(cosine, zero) * spread(magnitudes[x])
            store(energy, (y * width + x) * ORIENTATIONS, fourth * fourth * weighted)


@inlined
def _filter_down(image: Array, y: int, smoothed: Array, sloped: Array) -> None:
    """Apply both factors of the filter down the columns at row y, repeating the border pixels."""
    last, width = len(image) - 1, image.shape[1]
    far_above, above, middle = image[max(y - 2, 0)], image[max(y - 1, 0)], image[y]
    below, far_below = image[min(y + 1, last)], image[min(y + 2, last)]
    for x in range(width):
        smoothed[x + _RADIUS] = _smooth(far_above[x], above[x], middle[x], below[x], far_below[x])
    for x in range(width):
        sloped[x + _RADIUS] = _slope(far_above[x], above[x], below[x], far_below[x])
    for row in (smoothed, sloped):
        row[0] = row[1] = row[_RADIUS]
        row[-1] = row[-2] = row[-1 - _RADIUS]


@inlined
def _filter_across(
    smoothed: Array, sloped: Array, along_x: Array, along_y: Array, magnitudes: Array
) -> None:
    """Finish a row's gradients, each as a unit vector and a magnitude."""
    for x in range(len(magnitudes)):
        dx = _slope(smoothed[x], smoothed[x + 1], smoothed[x + 3], smoothed[x + 4])
        dy = _smooth(sloped[x], sloped[x + 1], sloped[x + 2], sloped[x + 3], sloped[x + 4])
        magnitudes[x] = np.sqrt(dx * dx + dy * dy)
        inverse = np.float32(1) / (magnitudes[x] + np.float32(1e-20))
        along_x[x], along_y[x] = dx * inverse, dy * inverse


@inlined
def _smooth(first: float, second: float, middle: float, fourth: float, fifth: float) -> float:
    return _SMOOTH[2] * middle + _SMOOTH[3] * (second + fourth) + _SMOOTH[4] * (first + fifth)


@inlined
def _slope(first: float, second: float, fourth: float, fifth: float) -> float:
    return _SLOPE[3] * (fourth - second) + _SLOPE[4] * (fifth - first)


@kernel()
def _sum_cells(
    energy: Array, tops: Array, lefts: Array, weights: Array, spans: Array, descriptors: Array
) -> None:
    """Sum the orientations under each cell's triangle: down the columns, then along the rows."""
    stride = energy.shape[1]
    bands = np.empty((CELLS, stride), np.float32)
    for row in range(len(tops)):
        for cell in range(CELLS):
            for x in range(stride):
                bands[cell, x] = 0
            for y in range(spans[cell, 0], spans[cell, 1]):
                weight, line = weights[cell, y], energy[tops[row] + y]
                for x in range(stride):
                    bands[cell, x] += weight * line[x]
        for column in range(len(lefts)):
            for cell in range(CELLS):
                first = second = third = fourth = spread(0)
                for x in range(spans[cell, 0], spans[cell, 1]):
                    share, at = spread(weights[cell, x]), (lefts[column] + x) * ORIENTATIONS
                    first = multiply_add(share, load(bands, at), first)
                    second = multiply_add(share, load(bands, at + stride), second)
                    third = multiply_add(share, load(bands, at + 2 * stride), third)
                    fourth = multiply_add(share, load(bands, at + 3 * stride), fourth)
                at = (row * len(lefts) + column) * LENGTH + cell * ORIENTATIONS
                store(descriptors, at, first)
                store(descriptors, at + CELLS * ORIENTATIONS, second)
                store(descriptors, at + 2 * CELLS * ORIENTATIONS, third)
                store(descriptors, at + 3 * CELLS * ORIENTATIONS, fourth)


@kernel()
def _normalise(descriptors: Array) -> None:
    """Unit length, cap, unit length again. One shorter than 1 is only capped: flat stays short."""
    for start in range(0, descriptors.size, LENGTH):
        length = _length(descriptors, start)
        _rescale(descriptors, start, 1 / max(length, 1.0), _CAP)
        if length >= 1:
            _rescale(descriptors, start, 1 / _length(descriptors, start), 1.0)


@inlined
def _length(descriptors: Array, start: int) -> float:
    squares = spread(0)
    for offset in range(0, LENGTH, ORIENTATIONS):
        values = load(descriptors, start + offset)
        squares = squares + values * values
    return np.sqrt(total(squares))


@inlined
def _rescale(descriptors: Array, start: int, factor: float, cap: float) -> None:
    for offset in range(0, LENGTH, ORIENTATIONS):
        scaled = load(descriptors, start + offset) * spread(factor)
        store(descriptors, start + offset, smaller(scaled, spread(cap)))


def _take_roots(descriptors: Array) -> None:
    """RootSIFT, sqrt(x / ‖x‖₁), times ‖x‖₂: each keeps its length, so flat patches stay short."""
    sums = np.maximum(np.einsum("ij->i", descriptors), np.float32(1e-30))
    descriptors *= (np.einsum("ij,ij->i", descriptors, descriptors) / sums)[:, None]
    np.sqrt(descriptors, out=descriptors)
