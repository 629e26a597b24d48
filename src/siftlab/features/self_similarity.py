"""Self-similarity: where around a small patch the image looks like that patch.

It gives the layout of a region whatever its colours are. With d the mean L1 distance in CIELAB
from a cell to the same cell moved by an offset, a value is exp(-d / (mean d + noise)), the mean
being over the whole descriptor.
"""

import cv2
import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.features.maps import Canvas
from siftlab.jit import kernel

_NOISE = np.float32(0.03)  # distances well below this count as none


def describe(
    image: Array,
    *,
    min_side: int,
    shrink: float,
    patches: list[int],
    step: int,
    cells: int,
    radii: list[int],
    directions: int,
) -> Arrays:
    """One value for each cell, radius and direction; directions turn from right towards down."""
    canvas = Canvas.of(image, min_side, shrink)
    angles = np.arange(directions) * 2 * np.pi / directions
    ring = np.column_stack([np.sin(angles), np.cos(angles)])
    offsets = np.rint(np.concatenate([ring * radius / shrink for radius in radii])).astype(np.int64)
    reach = int(np.abs(offsets).max())
    padded = cv2.copyMakeBorder(canvas.lab, reach, reach, reach, reach, cv2.BORDER_REPLICATE)
    distances = _distances(np.ascontiguousarray(padded.transpose(2, 0, 1)), reach, offsets)

    features = canvas.describe(distances, patches, step, cells)
    values = features["descriptors"]
    values *= -1 / (np.einsum("ij->i", values) / values.shape[1] + _NOISE)[:, None]
    np.exp(values, out=values)
    return features


@kernel()
def _distances(planes: Array, reach: int, offsets: Array) -> Array:
    """Rows x columns x offsets (down, right), from planes with a border of `reach` pixels."""
    height, width = planes.shape[1] - 2 * reach, planes.shape[2] - 2 * reach
    distances = np.empty((height, width, len(offsets)), np.float32)
    line = np.empty(width, np.float32)
    for y in range(height):
        for offset in range(len(offsets)):
            down, right = offsets[offset, 0], offsets[offset, 1]
            for x in range(width):
                line[x] = 0
            for plane in range(len(planes)):
                here = planes[plane, y + reach, reach:]
                there = planes[plane, y + reach + down, reach + right :]
                for x in range(width):
                    line[x] += abs(here[x] - there[x])
            for x in range(width):
                distances[y, x, offset] = line[x]
    return distances
