"""The middle level of a region graph: a segmentation and its region adjacency graph."""

import cv2
import numpy as np

from siftlab.arrays import Array
from siftlab.graphs.felzenszwalb import felzenszwalb

#: Regions are coarse, so they are found on a copy with this longer side.
MAP_SIDE = 128


def segment(image: Array, segmenter: str, min_region: float) -> Array:
    """A small map of region numbers, from 0 without gaps, that covers the whole image."""
    shrink = min(1.0, MAP_SIDE / max(image.shape[:2]))
    size = [max(1, round(length * shrink)) for length in image.shape[1::-1]]
    small = np.atleast_3d(cv2.resize(image, size, interpolation=cv2.INTER_AREA))
    labels = SEGMENTERS[segmenter](small, min_region)
    names, numbers = np.unique(labels, return_inverse=True)
    return numbers.reshape(labels.shape).astype(np.min_scalar_type(len(names)))


def adjacent_regions(region_map: Array) -> Array:
    """Each pair of regions that share a border, once, the lower number first."""
    count = int(region_map.max()) + 1
    touching = np.zeros((count, count), bool)
    touching[region_map[:, :-1], region_map[:, 1:]] = True
    touching[region_map[:-1], region_map[1:]] = True
    return np.argwhere(np.triu(touching | touching.T, 1)).astype(region_map.dtype)


def regions_at(region_map: Array, fractions: Array) -> Array:
    """The region under each point, given as (x, y) fractions of the width and height."""
    size = np.array(region_map.shape[::-1])
    columns, rows = np.clip((fractions * size).astype(int), 0, size - 1).T
    return region_map[rows, columns]


def measure_regions(region_map: Array) -> tuple[Array, Array]:
    """Each region's centre (x, y) and area, as fractions of the image's."""
    labels = region_map.ravel()
    pixels = np.bincount(labels)
    rows, columns = np.indices(region_map.shape) + 0.5
    sums = np.column_stack([np.bincount(labels, along.ravel()) for along in (columns, rows)])
    return sums / pixels[:, None] / region_map.shape[::-1], pixels / labels.size


def _slic(image: Array, min_region: float) -> Array:
    from skimage.segmentation import slic

    # SLIC merges away what is under half of its mean region.
    colour = np.broadcast_to(image, (*image.shape[:2], 3))
    return slic(colour, n_segments=max(1, round(0.5 / min_region)), min_size_factor=0.5)


def _whole_image(image: Array, min_region: float) -> Array:
    return np.zeros(image.shape[:2], np.uint8)


SEGMENTERS = {"felzenszwalb": felzenszwalb, "slic": _slic, "none": _whole_image}
