"""The medoid of one cluster: the member with the least summed distance to the others.

Cheap lower bounds on these sums rule out most members, so few pairs are ever measured.
"""

import numpy as np

from siftlab.arrays import Array
from siftlab.jit import kernel
from siftlab.simd import inlined

TIE = 1e-10  # sums this close, relatively, differ by rounding alone
BINS = 32
TINY = 1e-300  # an axis with less extent cannot be binned, and adds nothing to a bound


def best_member(cluster: Array, present: int, euclidean: bool) -> int:
    """The medoid's position among the rows. The `present` medoid wins a tie, then the first."""
    bounds = _euclidean_bounds(cluster) if euclidean else _manhattan_bounds(cluster)
    sums = _promising_sums(cluster, bounds, euclidean)
    tied = sums <= sums.min() * (1 + TIE)
    return present if tied[present] else int(tied.argmax())


@kernel(fastmath={"reassoc"})
def _promising_sums(cluster: Array, bounds: Array, euclidean: bool) -> Array:
    """The summed distances of the members that could be the medoid; infinity for the others.

    Members are tried from the lowest of the lower `bounds` up. The sum is convex in the medoid, so
    its tangent at each member tried raises the bounds of the rest.
    """
    size, width = cluster.shape
    sums, distances, downhill = np.empty(size), np.empty(size), np.empty(width)
    for member in range(size):
        sums[member] = np.inf
    tried, ceiling = _lowest(bounds), np.inf
    while bounds[tried] < ceiling:
        total = _sum_and_slope(cluster, tried, euclidean, distances, downhill)
        ceiling = min(ceiling, total * (1 + 10 * TIE))
        for member in range(size):
            if distances[member] == 0:
                sums[member], bounds[member] = total, np.inf
            elif bounds[member] < ceiling:
                fall = 0.0
                for axis in range(width):
                    offset = np.float64(cluster[member, axis]) - cluster[tried, axis]
                    fall += offset * downhill[axis]
                bounds[member] = max(bounds[member], total - fall)
        tried = _lowest(bounds)
    return sums


@inlined
def _lowest(values: Array) -> int:
    """`argmin`, which numba takes much longer to compile."""
    best = 0
    for index in range(len(values)):
        if values[index] < values[best]:
            best = index
    return best


@inlined
def _sum_and_slope(
    cluster: Array, centre: int, euclidean: bool, distances: Array, downhill: Array
) -> float:
    """One member's summed distance. Fills its `distances`, and the sum's gradient, negated."""
    size, width = cluster.shape
    total = 0.0
    for axis in range(width):
        downhill[axis] = 0
    for member in range(size):
        distance = 0.0
        if euclidean:
            for axis in range(width):
                distance += (np.float64(cluster[member, axis]) - cluster[centre, axis]) ** 2
            distance = np.sqrt(distance)
            inverse = 1 / distance if distance else 0.0
            for axis in range(width):
                offset = np.float64(cluster[member, axis]) - cluster[centre, axis]
                downhill[axis] += offset * inverse
        else:
            for axis in range(width):
                offset = np.float64(cluster[member, axis]) - cluster[centre, axis]
                distance += abs(offset)
                downhill[axis] += (offset > 0) - (offset < 0)
        distances[member] = distance
        total += distance
    return total


def _manhattan_bounds(cluster: Array) -> Array:
    """Lower bounds from a histogram of each axis, as if a bin's members all stood at their mean."""
    offsets = cluster.T.astype(np.float64, order="C")
    offsets -= offsets.min(axis=1, keepdims=True)
    bounds = np.zeros(len(cluster))
    _add_binned_sums(offsets, offsets.max(axis=1), bounds)
    return bounds


@kernel()
def _add_binned_sums(offsets: Array, extents: Array, bounds: Array) -> None:
    """For each axis, add the sum over bins of |count * x - total|: exact but for x's own bin."""
    size = offsets.shape[1]
    counts, totals = np.empty(BINS + 2), np.empty(BINS + 2)  # of all bins below each bin
    for axis in range(len(offsets)):
        if extents[axis] < TINY:
            continue
        for slot in range(BINS + 2):
            counts[slot] = totals[slot] = 0
        per_unit = BINS / extents[axis]
        for member in range(size):
            value = offsets[axis, member]
            above = np.uint32(min(value * per_unit, BINS) + 1)
            counts[above] += 1
            totals[above] += value
        for slot in range(BINS + 1):
            counts[slot + 1] += counts[slot]
            totals[slot + 1] += totals[slot]
        for member in range(size):
            value = offsets[axis, member]
            above = np.uint32(min(value * per_unit, BINS) + 1)
            own = np.uint32(above - 1)
            lower = counts[own] * value - totals[own]
            lower_and_own = counts[above] * value - totals[above]
            everyone = size * value - totals[BINS + 1]
            bounds[member] += lower + abs(lower_and_own - lower) + lower_and_own - everyone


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
