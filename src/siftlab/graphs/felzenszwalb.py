"""The graph-based segmentation of Felzenszwalb and Huttenlocher.

It finds scikit-image's regions. Importing that one would cost more than recognising a photo does.
"""

import cv2
import numpy as np

from siftlab.arrays import Array
from siftlab.jit import kernel

#: In grey levels times pixels: a larger scale makes larger regions.
SCALE = 300.0
#: The blur, in pixels, that comes first.
SIGMA = 0.8

# Each pixel is joined to its eight neighbours: right, below and along both diagonals.
_NEIGHBOURS = (
    (np.s_[:, :-1], np.s_[:, 1:]),
    (np.s_[:-1], np.s_[1:]),
    (np.s_[:-1, :-1], np.s_[1:, 1:]),
    (np.s_[1:, :-1], np.s_[:-1, 1:]),
)


def felzenszwalb(image: Array, min_region: float) -> Array:
    """Name each pixel's region by one of its pixels; `image` is uint8, height × width × channels.

    No region is smaller than the share `min_region` of the image.
    """
    blurred = cv2.GaussianBlur(image.astype(np.float32), (7, 7), SIGMA, None, 0, cv2.BORDER_REFLECT)
    planes = cv2.split(blurred)
    pixels = np.arange(planes[0].size, dtype=np.int32).reshape(planes[0].shape)
    firsts = np.concatenate([pixels[here].ravel() for here, _ in _NEIGHBOURS])
    seconds = np.concatenate([pixels[there].ravel() for _, there in _NEIGHBOURS])
    squares = [
        np.ravel(sum((plane[here] - plane[there]) ** 2 for plane in planes))
        for here, there in _NEIGHBOURS
    ]
    contrasts = np.sqrt(np.concatenate(squares))
    # The bits of floats from 0 up sort as the floats do. With the edge's number behind them, the
    # fast unstable sort leaves ties in one order on every processor.
    keys = contrasts.view(np.int32).astype(np.int64) << 32 | np.arange(len(contrasts))
    order = np.sort(keys) & 0xFFFFFFFF
    least = round(min_region * pixels.size)
    regions = _merge(firsts[order], seconds[order], contrasts[order], pixels.size, least)
    return regions.reshape(pixels.shape)


@kernel()
def _merge(firsts: Array, seconds: Array, contrasts: Array, pixels: int, least: int) -> Array:
    """Go through the edges from the faintest up, twice, and merge the regions at their ends.

    First where the contrast is below both regions' limits: the strongest edge that holds the
    region together, plus SCALE / its size. Then where either region has under `least` pixels.
    """
    parents = np.empty(pixels, np.int32)
    sizes = np.empty(pixels, np.int32)
    limits = np.empty(pixels, np.float64)
    for pixel in range(pixels):
        parents[pixel], sizes[pixel], limits[pixel] = pixel, 1, SCALE
    for by_contrast in (True, False):
        for edge in range(len(contrasts)):
            one, other = _root(parents, firsts[edge]), _root(parents, seconds[edge])
            if one == other:
                continue
            if by_contrast:
                merging = contrasts[edge] < limits[one] and contrasts[edge] < limits[other]
            else:
                merging = sizes[one] < least or sizes[other] < least
            if merging:
                if sizes[one] < sizes[other]:
                    one, other = other, one
                parents[other] = one
                sizes[one] += sizes[other]
                limits[one] = contrasts[edge] + SCALE / sizes[one]
    for pixel in range(pixels):
        parents[pixel] = _root(parents, parents[pixel])
    return parents


@kernel(inline="always")
def _root(parents: Array, pixel: int) -> int:
    while parents[pixel] != pixel:
        pixel = parents[pixel]
    return pixel
