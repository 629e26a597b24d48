"""Exact nearest-medoid search, screened by distances between 8-bit copies of the points.

With x' the copy of x, the triangle inequality gives, in either metric,

    d(x, m) >= d(x', m') - d(x, x') - d(m, m').

d(x', m') takes a few byte instructions. Only the medoids that this bound cannot rule out are
measured in full, so the rounding changes the time taken and never the answer.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic

from siftlab.arrays import Array
from siftlab.jit import kernel
from siftlab.parallel import parallel_map
from siftlab.simd import inlined

LANES = 128  # bytes compared at once; copies are padded to a multiple of it
PIECE = 8192  # rows that one thread takes at a time


class Points(NamedTuple):
    """Rows, and their copies on a grid of 256 levels."""

    values: Array
    levels: Array  # uint8
    rounding: Array  # each row's distance from its copy
    spacing: float  # between two levels

    @classmethod
    def of(cls, values: Array, euclidean: bool) -> "Points":
        lowest = values.min(axis=0).astype(np.float64)
        spacing = float((values.max(axis=0) - lowest).max()) / 255 or 1.0
        levels = np.zeros((len(values), -(-values.shape[1] // LANES) * LANES), np.uint8)
        rounding = _round_to_levels(values, lowest, spacing, euclidean, levels)
        return cls(values, levels, rounding, spacing)

    def take(self, rows: Array) -> "Points":
        return Points(self.values[rows], self.levels[rows], self.rounding[rows], self.spacing)


class Assignment:
    """Each point's nearest medoid so far (`labels`) and the distance to it (`distances`).

    `euclidean` chooses the metric; the other is Manhattan.
    """

    def __init__(self, values: Array, euclidean: bool, threads: int) -> None:
        self.points = Points.of(values, euclidean)
        self.euclidean = euclidean
        self.threads = threads
        self.labels = np.zeros(len(values), np.int64)
        self.distances = np.full(len(values), np.inf)

    def members(self, count: int) -> list[Array]:
        """The rows of each of the `count` clusters, in rising order."""
        narrow = self.labels.astype(np.min_scalar_type(count))  # numpy sorts these by radix
        ends = np.cumsum(np.bincount(self.labels, minlength=count))
        return np.split(np.argsort(narrow, kind="stable"), ends[:-1])

    def offer(self, medoids: Array, clusters: Array, rows: Array) -> None:
        """Move each of `rows` to the nearest of `clusters`, if that beats the cluster it has.

        `medoids[c]` is the row of cluster c's medoid. The lowest cluster number wins a tie.
        """
        offered = self.points.take(medoids[clusters])

        def search(start: int) -> None:
            piece = rows[start : start + PIECE]
            _move_to_nearer(
                self.points, piece, offered, clusters, self.euclidean, self.labels, self.distances
            )

        list(parallel_map(search, range(0, len(rows), PIECE), self.threads))


@kernel()
def distances_to(values: Array, rows: Array, point: Array, euclidean: bool) -> Array:
    """The distance from each of `values[rows]` to `point`."""
    distances = np.empty(len(rows))
    for index in range(len(rows)):
        distances[index] = _distance(values[rows[index]], point, euclidean)
    return distances


@kernel(fastmath={"reassoc"}, forceinline=True)
def _distance(first: Array, second: Array, euclidean: bool) -> float:
    total = 0.0
    if euclidean:
        for axis in range(len(first)):
            total += (np.float64(first[axis]) - np.float64(second[axis])) ** 2
        return np.sqrt(total)
    for axis in range(len(first)):
        total += abs(np.float64(first[axis]) - np.float64(second[axis]))
    return total


@kernel(fastmath={"reassoc"})
def _round_to_levels(
    values: Array, lowest: Array, spacing: float, euclidean: bool, levels: Array
) -> Array:
    """Fill `levels`, and return each row's distance from its copy."""
    rounding = np.empty(len(values))
    for row in range(len(values)):
        total = 0.0
        for axis in range(values.shape[1]):
            position = (values[row, axis] - lowest[axis]) / spacing
            level = np.rint(position)
            levels[row, axis] = np.int32(level)
            total += (position - level) ** 2 if euclidean else abs(position - level)
        # A millionth of a level more covers the floating-point error of the bound itself.
        rounding[row] = spacing * ((np.sqrt(total) if euclidean else total) + 1e-6)
    return rounding


def _sum_over_lanes(square: bool) -> Any:
    """A compiled f(a, i, b, j): the sum of |a - b|, or of its square, over LANES bytes.

    i and j are offsets into the flattened arrays. Spelled as one portable vector expression, it
    becomes the processor's own instruction (psadbw on x86), which a numba loop uses only in part.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        integer = ir.IntType(32)
        narrow, half, wide = (ir.VectorType(ir.IntType(bits), LANES) for bits in (8, 16, 32))

        def load(position: int) -> Any:
            array = context.make_array(signature.args[position])
            start = array(context, builder, arguments[position]).data
            address = builder.gep(start, [arguments[position + 1]])
            return builder.load(builder.bitcast(address, narrow.as_pointer()), align=1)

        if square:
            gaps = builder.sub(builder.zext(load(0), half), builder.zext(load(2), half))
            gaps = builder.sext(gaps, wide)
            terms = builder.mul(gaps, gaps)
        else:
            gaps = builder.sub(builder.zext(load(0), wide), builder.zext(load(2), wide))
            negative = builder.icmp_signed("<", gaps, wide(None))
            terms = builder.select(negative, builder.sub(wide(None), gaps), gaps)
        add_up = get_or_insert_function(
            builder.module, ir.FunctionType(integer, [wide]), f"llvm.vector.reduce.add.v{LANES}i32"
        )
        return builder.call(add_up, [terms])

    def declare(typing: Any, first: Any, first_at: Any, second: Any, second_at: Any) -> Any:
        return types.int32(first, types.int64, second, types.int64), generate

    return intrinsic(declare)


_absolute_gaps = _sum_over_lanes(square=False)
_squared_gaps = _sum_over_lanes(square=True)


@kernel()
def _move_to_nearer(
    points: Points,
    rows: Array,
    offered: Points,
    clusters: Array,
    euclidean: bool,
    labels: Array,
    distances: Array,
) -> None:
    values, levels, rounding, spacing = points
    medoid_values, medoid_levels, medoid_rounding = offered.values, offered.levels, 0.0
    for medoid in range(len(clusters)):
        medoid_rounding = max(medoid_rounding, offered.rounding[medoid])
    width = levels.shape[1]
    gaps = np.empty(len(clusters), np.int64)
    for row in rows:
        gaps[:] = 0
        for lane in range(0, width, LANES):
            at = row * width + lane
            if euclidean:
                for medoid in range(len(clusters)):
                    gaps[medoid] += _squared_gaps(levels, at, medoid_levels, medoid * width + lane)
            else:
                for medoid in range(len(clusters)):
                    gaps[medoid] += _absolute_gaps(levels, at, medoid_levels, medoid * width + lane)

        best, label, slack = distances[row], labels[row], rounding[row] + medoid_rounding
        limit = _gap_of(best + slack, spacing, euclidean)
        for medoid in range(len(clusters)):
            if gaps[medoid] <= limit:
                distance = _distance(values[row], medoid_values[medoid], euclidean)
                if distance < best or (distance == best and clusters[medoid] < label):
                    best, label = distance, clusters[medoid]
                    limit = _gap_of(best + slack, spacing, euclidean)
        distances[row], labels[row] = best, label


@inlined
def _gap_of(distance: float, spacing: float, euclidean: bool) -> int:
    """The largest sum over lanes of two copies that are at most this far apart."""
    levels = distance / spacing
    return int(min(levels * levels if euclidean else levels, 2.0**62))
