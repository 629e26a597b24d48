"""The histogram-intersection kernel: k(x, y) = sum over bins of min(x, y)."""

import numpy as np

from siftlab.arrays import Array
from siftlab.errors import InputError
from siftlab.jit import kernel

BINS = 64  # handled at once, so that their values in all of the second side stay in cache


def intersections(first: Array, second: Array) -> Array:
    """The kernel between the float32 rows of `first` and those of `second`."""
    if first.min() < 0 or second.min() < 0:
        raise InputError("the intersection kernel needs histograms, but a vector is negative")
    return _sum_minima(first, second)


@kernel()
def _sum_minima(first: Array, second: Array) -> Array:
    """Most bins are empty and add nothing: visit a row's filled bins only, four at a time."""
    sums = np.zeros((len(first), len(second)), np.float32)
    by_bin = np.zeros((BINS, len(second)), np.float32)
    filled, heights = np.zeros(BINS + 4, np.int64), np.zeros(BINS + 4, np.float32)
    for start in range(0, first.shape[1], BINS):
        bins = min(BINS, first.shape[1] - start)
        for other in range(len(second)):
            for offset in range(bins):
                by_bin[offset, other] = second[other, start + offset]

        for row in range(len(first)):
            count = 0
            for offset in range(bins):
                filled[count], heights[count] = offset, first[row, start + offset]
                count += heights[count] > 0
            for padding in range(count, count + 4):
                heights[padding] = 0
            for at in range(0, count, 4):
                bin0, bin1, bin2, bin3 = filled[at], filled[at + 1], filled[at + 2], filled[at + 3]
                own0, own1 = heights[at], heights[at + 1]
                own2, own3 = heights[at + 2], heights[at + 3]
                for other in range(len(second)):
                    total = sums[row, other] + min(own0, by_bin[bin0, other])
                    total += min(own1, by_bin[bin1, other])
                    total += min(own2, by_bin[bin2, other])
                    sums[row, other] = total + min(own3, by_bin[bin3, other])
    return sums
