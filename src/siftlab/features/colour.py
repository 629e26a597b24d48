"""Local colour: the mean and standard deviation of L, a and b in each cell of a patch."""

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.features.maps import Canvas


def describe(
    image: Array, *, min_side: int, shrink: float, patches: list[int], step: int, cells: int
) -> Arrays:
    """Six values a cell: three means, then three standard deviations."""
    canvas = Canvas.of(image, min_side, shrink)
    features = canvas.describe(np.dstack([canvas.lab, canvas.lab**2]), patches, step, cells)
    moments = features["descriptors"].reshape(-1, 6).T
    for mean, square in zip(moments[:3], moments[3:], strict=True):
        square[:] = np.sqrt(np.maximum(square - mean**2, 0))
    return features
