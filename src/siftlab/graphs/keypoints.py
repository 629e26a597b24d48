"""The leaves of a region graph: SIFT keypoints with RootSIFT descriptors."""

import cv2
import numpy as np

from siftlab.arrays import Array, Arrays

#: A unit descriptor is stored as bytes on this scale; hardly any of its values exceeds one half.
DESCRIPTOR_SCALE = 512


def find_keypoints(grey: Array, count: int, contrast: float) -> Arrays:
    """The `count` keypoints with the largest response × size, strongest first.

    A low `contrast` keeps dim photos from starving. Weighting by size then prefers keypoints that
    survive blur and distance to those of noise and brushwork.
    """
    sift = cv2.SIFT.create(contrastThreshold=contrast)
    # OpenCV returns keypoints sorted by position, so ties fall alike on any number of threads.
    kept = sorted(sift.detect(grey), key=lambda point: -point.response * point.size)[:count]
    histograms = sift.compute(grey, kept)[1] if kept else np.empty((0, 128), np.float32)
    return {
        "positions": np.array([point.pt for point in kept], np.float32).reshape(-1, 2),
        "sizes": np.array([point.size for point in kept], np.float16),
        "angles": np.array([point.angle for point in kept], np.float16),
        "descriptors": _root_sift(histograms),
    }


def _root_sift(histograms: Array) -> Array:
    """sqrt(h / sum(h)): Euclidean distances between these are Hellinger distances."""
    roots = np.sqrt(histograms / np.maximum(histograms.sum(axis=1, keepdims=True), 1))
    return np.minimum(np.rint(DESCRIPTOR_SCALE * roots), 255).astype(np.uint8)
