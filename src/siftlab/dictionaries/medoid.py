"""The medoid of one cluster: the member with the least summed distance to the others.

Neither metric needs the distances between all pairs of members.
"""

import numpy as np

from siftlab.arrays import Array
from siftlab.jit import kernel

TIE = 1e-10  # sums this close, relatively, differ by rounding alone


def best_member(cluster: Array, present: int, euclidean: bool) -> int:
    """The medoid's position among the rows. The `present` medoid wins a tie, then the first."""
    if euclidean:
        sums = _euclidean_sums(cluster, _euclidean_bounds(cluster))
    else:
        by_axis = np.ascontiguousarray(cluster.T)
        sums = _manhattan_sums(by_axis, np.argsort(by_axis, axis=1))
    tied = sums <= sums.min() * (1 + TIE)
    return present if tied[present] else int(tied.argmax())


@kernel()
def _manhattan_sums(by_axis: Array, order: Array) -> Array:
    """Each member's summed distance, one axis at a time, in rising order of that axis.

    Moving up by g adds g for each member behind and takes off g for each member ahead.
    """
    size = by_axis.shape[1]
    sums = np.zeros(size)
    for axis in range(len(by_axis)):
        previous = np.float64(by_axis[axis, order[axis, 0]])
        total = 0.0
        for member in range(size):
            total += by_axis[axis, member] - previous
        for behind in range(size):
            member = np.uint64(order[axis, behind])
            value = np.float64(by_axis[axis, member])
            total += (value - previous) * (2 * behind - size)
            sums[member] += total
            previous = value
    return sums


@kernel(fastmath={"reassoc"})
def _euclidean_sums(cluster: Array, bounds: Array) -> Array:
    """The summed distances of the members that could be the medoid; infinity for the others.

    Members are tried from the lowest of the lower `bounds` up. The sum is convex in the medoid, so
    its tangent at each member tried raises the bounds of the rest.
    """
    size, width = cluster.shape
    sums, offset, ceiling = np.full(size, np.inf), np.empty(width), np.inf
    while bounds.min() < ceiling:
        centre = cluster[bounds.argmin()].astype(np.float64)
        total, downhill, copies = 0.0, np.zeros(width), np.zeros(size, np.bool_)
        for member in range(size):
            square = 0.0
            for axis in range(width):
                offset[axis] = cluster[member, axis] - centre[axis]
                square += offset[axis] ** 2
            copies[member] = square == 0
            if square > 0:
                total += np.sqrt(square)
                inverse = 1 / np.sqrt(square)
                for axis in range(width):
                    downhill[axis] += offset[axis] * inverse

        ceiling = min(ceiling, total * (1 + 10 * TIE))
        for member in range(size):
            if copies[member]:
                sums[member], bounds[member] = total, np.inf
            elif bounds[member] < ceiling:
                fall = 0.0
                for axis in range(width):
                    fall += (cluster[member, axis] - centre[axis]) * downhill[axis]
                bounds[member] = max(bounds[member], total - fall)
    return sums


def _euclidean_bounds(cluster: Array) -> Array:
    """Hölder's inequality: sum d >= (sum d^2)^(3/2) / (sum d^4)^(1/2).

    Both sums follow from the cluster's moments, without visiting pairs.
    """
    centred = cluster - cluster.mean(axis=0, dtype=np.float64)
    extent = np.abs(centred).max()
    if extent == 0:
        return np.zeros(len(cluster))
    centred /= extent  # keeps fourth powers in range
    lengths = np.vecdot(centred, centred)
    # d(i, j)^2 is the dot product of left[i] and right[j].
    ones = np.ones(len(cluster))
    left = np.column_stack([centred, lengths, ones])
    right = np.column_stack([-2 * centred, ones, lengths])
    second = left @ right.sum(axis=0)
    fourth = np.vecdot(np.linalg.multi_dot([left, right.T, right]), left)
    return extent * np.sqrt(second**3 / fourth)
