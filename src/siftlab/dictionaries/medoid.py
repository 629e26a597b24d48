"""The medoid of one cluster: the member with the least summed distance to the others.

A cheap lower bound on every member's sum leaves only a few sums to be worked out in full.
"""

import numpy as np

from siftlab.arrays import Array
from siftlab.dictionaries.nearest import distances_to
from siftlab.jit import kernel

BUCKETS = 32
TIE = 1e-10  # sums this close, relatively, differ by rounding alone


def best_member(values: Array, members: Array, medoid: int, euclidean: bool) -> int:
    """The row of the medoid of `values[members]`. The present `medoid` wins a tie."""
    cluster = values[members]
    bounds = _euclidean_bounds(cluster) if euclidean else _manhattan_bounds(cluster)
    everyone = np.arange(len(members))
    to_beat = distances_to(cluster, everyone, values[medoid], euclidean).sum() * (1 - TIE)
    for candidate in np.argsort(bounds, kind="stable"):
        if bounds[candidate] >= to_beat:
            if np.isfinite(bounds[candidate]):
                break
            continue
        distances = distances_to(cluster, everyone, cluster[candidate], euclidean)
        bounds[distances == 0] = np.inf  # its copies have the same sum
        if (total := distances.sum()) < to_beat:
            medoid, to_beat = members[candidate], total * (1 - TIE)
    return medoid


def _euclidean_bounds(cluster: Array) -> Array:
    """Hölder's inequality: sum d >= (sum d^2)^(3/2) / (sum d^4)^(1/2).

    Both sums follow from the cluster's moments, without visiting pairs.
    """
    centred = cluster - cluster.mean(axis=0, dtype=np.float64)
    extent = np.abs(centred).max()
    if extent == 0:
        return np.zeros(len(cluster))
    centred /= extent  # keeps fourth powers in range
    lengths = np.einsum("ij,ij->i", centred, centred)
    # d(i, j)^2 is the dot product of left[i] and right[j].
    ones = np.ones(len(cluster))
    left = np.column_stack([centred, lengths, ones])
    right = np.column_stack([-2 * centred, ones, lengths])
    second = left @ right.sum(axis=0)
    fourth = np.einsum("ij,ij->i", np.linalg.multi_dot([left, right.T, right]), left)
    return extent * np.sqrt(second**3 / fourth)


@kernel()
def _manhattan_bounds(cluster: Array) -> Array:
    """Along each axis, sum |x - v| >= the sum over buckets of |bucket's total - its count * v|.

    The two sides differ only inside v's own bucket, so the bound is close.
    """
    size, width = cluster.shape
    lowest, highest = np.full(width, np.inf), np.full(width, -np.inf)
    for row in range(size):
        for axis in range(width):
            lowest[axis] = min(lowest[axis], cluster[row, axis])
            highest[axis] = max(highest[axis], cluster[row, axis])
    per_unit = np.empty(width)
    for axis in range(width):
        per_unit[axis] = (BUCKETS - 0.5) / max(highest[axis] - lowest[axis], 1e-300)

    # [axis, b] ends up as the count and the total of the values in the buckets below b.
    counts, totals = np.zeros((width, BUCKETS + 1)), np.zeros((width, BUCKETS + 1))
    for row in range(size):
        for axis in range(width):
            value = cluster[row, axis] - lowest[axis]
            above = np.uint32(np.int32(value * per_unit[axis]) + 1)
            counts[axis, above] += 1
            totals[axis, above] += value
    for axis in range(width):
        for bucket in range(BUCKETS):
            counts[axis, bucket + 1] += counts[axis, bucket]
            totals[axis, bucket + 1] += totals[axis, bucket]

    bounds = np.empty(size)
    for row in range(size):
        bound = 0.0
        for axis in range(width):
            value = cluster[row, axis] - lowest[axis]
            own = np.uint32(np.int32(value * per_unit[axis]))
            below = counts[axis, own] * value - totals[axis, own]
            through = counts[axis, own + 1] * value - totals[axis, own + 1]
            overall = size * value - totals[axis, BUCKETS]
            bound += below + abs(through - below) + (through - overall)
        bounds[row] = bound
    return bounds
