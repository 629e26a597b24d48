"""What the colour, shape and texture descriptors share: per-pixel maps, averaged over cells.

A map is float32, rows x columns x channels. It is made from a copy of the image that is first
enlarged to `min_side`, if smaller, and then reduced by `shrink`. Lengths in the settings are pixels
of the enlarged image.
"""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from siftlab.arrays import Array, Arrays


class Canvas(NamedTuple):
    """The reduced copy, in CIELAB / 100, with how much it was enlarged and then shrunk."""

    lab: Array
    enlargement: float
    shrink: float

    @classmethod
    def of(cls, image: Array, min_side: int, shrink: float) -> "Canvas":
        """From uint8 RGB."""
        enlargement = max(1.0, min_side / max(image.shape[:2]))
        size = [max(1, round(side * enlargement / shrink)) for side in image.shape[1::-1]]
        method = cv2.INTER_AREA if enlargement <= shrink else cv2.INTER_LINEAR
        lab = cv2.cvtColor(cv2.resize(image, size, interpolation=method), cv2.COLOR_RGB2Lab)
        # OpenCV's bytes are 2.55 L, a + 128 and b + 128.
        to_units = np.array([[1 / 255, 0, 0, 0], [0, 0.01, 0, -1.28], [0, 0, 0.01, -1.28]])
        return cls(cv2.transform(lab.astype(np.float32), to_units), enlargement, shrink)

    def describe(self, maps: Array, patches: Sequence[int], step: int, cells: int) -> Arrays:
        """Dense features whose descriptors are the maps' means in each of cells x cells cells.

        Cells and steps are rounded to whole pixels of the maps. Each patch size gives at least one
        descriptor: where a patch overhangs the image, the border's values go on.
        """
        found = [
            cell_means(maps, self._pixels(patch / cells), self._pixels(step), cells)
            for patch in patches
        ]
        descriptors, positions = map(np.concatenate, zip(*found, strict=True))
        counts = [len(centres) for _, centres in found]
        return {
            "descriptors": descriptors,
            "positions": positions,
            "scales": np.repeat(np.arange(len(patches), dtype=np.int32), counts),
            "patches": np.ceil(np.divide(patches, self.enlargement)).astype(np.int32),
        }

    def _pixels(self, length: float) -> int:
        return max(1, round(length / self.shrink))


def cell_means(maps: Array, pitch: int, step: int, cells: int) -> tuple[Array, Array]:
    """Descriptors (by cell row, cell column and channel) and their centres, as fractions (x, y).

    Cells are `pitch` apart, and each weighs pixels by a triangle that ends at its neighbours.
    """
    height, width, channels = maps.shape
    triangle = (pitch - np.abs(np.arange(1 - pitch, pitch, dtype=np.float32))) / pitch**2
    means = cv2.sepFilter2D(maps, -1, triangle, triangle, borderType=cv2.BORDER_REPLICATE)
    rows, columns = (_cell_centres(side, pitch, step, cells) for side in (height, width))
    pixels = rows[:, None, :, None] * width + columns[None, :, None, :]
    descriptors = means.reshape(-1, channels).take(pixels, axis=0)
    centres = np.empty((len(rows), len(columns), 2), np.float32)
    centres[..., 0] = (columns.mean(axis=1) + 0.5) / width
    centres[..., 1] = (rows.mean(axis=1, keepdims=True) + 0.5) / height
    return descriptors.reshape(len(rows) * len(columns), -1), centres.reshape(-1, 2)


def _cell_centres(side: int, pitch: int, step: int, cells: int) -> Array:
    """Patches x cells along one side, the spare pixels being shared between both ends."""
    spare = side - cells * pitch
    corners = np.arange(spare % step // 2, spare + 1, step) if spare > 0 else np.array([spare // 2])
    return np.clip(corners[:, None] + pitch // 2 + pitch * np.arange(cells), 0, side - 1)


def blur(maps: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(maps, (0, 0), sigma, borderType=cv2.BORDER_REPLICATE)
