"""Histograms of the orientation of colour edges, and of the edges of textures.

Unlike SIFT's, these orientations have no sign, so a dark object on a light ground looks like a
light one on a dark ground. A descriptor is sqrt(x / Σx) of its cells' mean energies.
"""

import cv2
import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.features.maps import Canvas, blur
from siftlab.jit import kernel

ORIENTATIONS = 4
_SIGMA = 0.7
#: Shading and shadows change lightness too, so a change of colour is the surer sign of an outline.
_LAB_WEIGHTS = np.diag([0.5, 1, 1])
_FLAT = 0.004  # a descriptor whose mean energy is below this stays shorter than 1


def describe_colour(
    image: Array, *, min_side: int, shrink: float, patches: list[int], step: int, cells: int
) -> Arrays:
    """Four values a cell: the energy at each orientation."""
    canvas = Canvas.of(image, min_side, shrink)
    return _take_roots(canvas.describe(_colour_edges(canvas), patches, step, cells))


def describe_texture(
    image: Array, *, min_side: int, shrink: float, patches: list[int], step: int, cells: int
) -> Arrays:
    """Sixteen values a cell: for each orientation's energy, the orientations in which it changes.

    This second layer answers where lines end, bend or meet, and where one texture meets another.
    The first layer is taken at twice the resolution.
    """
    fine = Canvas.of(image, min_side, shrink / 2)
    first = _colour_edges(fine)
    half = [-(-side // 2) for side in first.shape[1::-1]]
    first = np.sqrt(blur(cv2.resize(first, half, interpolation=cv2.INTER_AREA), _SIGMA))
    second = cv2.merge([oriented_energy(plane[..., None]) for plane in cv2.split(first)])
    return _take_roots(fine._replace(shrink=shrink).describe(second, patches, step, cells))


def oriented_energy(maps: Array) -> Array:
    """The change across all channels together, shared among 0°, 45°, 90° and 135°.

    With e_k the sum of the channels' squared slopes in direction k, and e = e_0 + e_2, the energy
    is sqrt(e) (e_k / e)². For one channel that is |gradient| cos⁴(its angle to k).
    """
    padded = cv2.copyMakeBorder(maps, 1, 1, 1, 1, cv2.BORDER_REPLICATE)
    return _oriented_energy(np.ascontiguousarray(np.atleast_3d(padded).transpose(2, 0, 1)))


def _colour_edges(canvas: Canvas) -> Array:
    return oriented_energy(blur(cv2.transform(canvas.lab, _LAB_WEIGHTS), _SIGMA))


def _take_roots(features: Arrays) -> Arrays:
    values = features["descriptors"]
    values /= np.maximum(np.einsum("ij->i", values), np.float32(_FLAT * values.shape[1]))[:, None]
    np.sqrt(values, out=values)
    return features


@kernel()
def _oriented_energy(planes: Array) -> Array:
    """From planes with a border of one pixel; slopes are central differences."""
    height, width = planes.shape[1] - 2, planes.shape[2] - 2
    energy = np.empty((height, width * ORIENTATIONS), np.float32)
    xx, xy, yy = (
        np.empty(width, np.float32),
        np.empty(width, np.float32),
        np.empty(width, np.float32),
    )
    half = np.float32(0.5)
    for y in range(height):
        for x in range(width):
            xx[x] = xy[x] = yy[x] = 0
        for plane in range(len(planes)):
            above, middle, below = planes[plane, y], planes[plane, y + 1], planes[plane, y + 2]
            for x in range(width):
                dx, dy = half * (middle[x + 2] - middle[x]), half * (below[x + 1] - above[x + 1])
                xx[x] += dx * dx
                xy[x] += dx * dy
                yy[x] += dy * dy
        line = energy[y]
        for x in range(width):
            whole = xx[x] + yy[x]
            scale = np.float32(1) / (whole * np.sqrt(whole) + np.float32(1e-18))
            falling, rising = half * whole + xy[x], half * whole - xy[x]
            line[ORIENTATIONS * x] = xx[x] * xx[x] * scale
            line[ORIENTATIONS * x + 1] = falling * falling * scale
            line[ORIENTATIONS * x + 2] = yy[x] * yy[x] * scale
            line[ORIENTATIONS * x + 3] = rising * rising * scale
    return energy.reshape(height, width, ORIENTATIONS)
