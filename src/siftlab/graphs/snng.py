"""The SIFT Nearest-Neighbour Graph among a region graph's leaves (Eq. 9), and its paths."""

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.jit import kernel
from siftlab.simd import LANES, at_least, load, smaller, spread, store

_SOURCES_AT_ONCE = 4 * LANES
_EVERY_LANE = (1 << LANES) - 1


class Snng:
    """Keypoints closer than tau, joined within a region or also across a border.

    `paths[i, j]` is the length of the shortest path, and infinite where there is none. An edge is
    one hop long, or with `euclidean` as long as it is in the image.
    """

    def __init__(self, graph: Arrays, euclidean: bool = False) -> None:
        self.count = len(graph["positions"])
        self.sizes = graph["sizes"].astype(np.float32)
        self.angles = graph["angles"].astype(np.float32)
        x, y = np.array(graph["positions"].T, np.float32, order="C")
        self.places = x + 1j * y
        starts, neighbours, lengths = _join(
            x, y, graph["regions"].astype(np.int64), _joinable_regions(graph), float(graph["tau"])
        )
        width = -(-self.count // _SOURCES_AT_ONCE) * _SOURCES_AT_ONCE
        table = np.full((self.count, width), np.inf, np.float32)
        self.paths = table[:, : self.count]
        np.fill_diagonal(self.paths, 0)
        diagonals = np.argsort([x + y, -x - y, x - y, y - x], axis=1)
        _shorten_paths(
            starts, neighbours, lengths if euclidean else np.ones_like(lengths), diagonals, table
        )

    def connected_pairs(self) -> int:
        """Ordered pairs of keypoints with a path between them, each with itself included."""
        return int(np.count_nonzero(self.paths < np.inf))


def _joinable_regions(graph: Arrays) -> Array:
    edges = graph["region_edges"]
    count = int(max(graph["regions"].max(initial=0), edges.max(initial=0))) + 1
    joinable = np.eye(count, dtype=np.bool_)
    joinable[edges[:, 0], edges[:, 1]] = joinable[edges[:, 1], edges[:, 0]] = graph["crossing"]
    return joinable


@kernel()
def _join(
    x: Array, y: Array, regions: Array, joinable: Array, tau: float
) -> tuple[Array, Array, Array]:
    """Edges as compressed rows: where each node's edges start, their far ends, their lengths."""
    count = len(x)
    starts = np.empty(count + 1, np.uint32)
    neighbours = np.empty(count * count, np.uint32)
    lengths = np.empty(count * count, np.float32)
    edges = 0
    for node in range(count):
        starts[node] = edges
        for other in range(count):
            squared = (x[node] - x[other]) ** 2 + (y[node] - y[other]) ** 2
            if squared < tau * tau and other != node and joinable[regions[node], regions[other]]:
                neighbours[edges] = other
                lengths[edges] = np.sqrt(squared)
                edges += 1
    starts[count] = edges
    return starts, neighbours, lengths


@kernel()
def _shorten_paths(
    starts: Array, neighbours: Array, lengths: Array, orders: Array, table: Array
) -> None:
    """Bellman–Ford for many sources at once: table[node, source] falls to the shortest path.

    Each sweep visits the nodes in the next of the `orders`, which cross the image in different
    directions. A shortest path in the plane seldom turns back, so a few sweeps find them all.
    A node is `stale` while a neighbour may know a shorter way.
    """
    count, width = table.shape
    stale = np.empty(count, np.bool_)
    for column in range(0, width, _SOURCES_AT_ONCE):
        for node in range(count):
            stale[node] = True
        sweep, settled = 0, False
        while not settled:
            settled = True
            for place in range(count):
                node = orders[sweep % len(orders), place]
                if not stale[node]:
                    continue
                stale[node] = False
                if _relax(table, node, column, starts, neighbours, lengths):
                    settled = False
                    for edge in range(starts[node], starts[node + 1]):
                        stale[neighbours[edge]] = True
            sweep += 1


@kernel(inline="always")
def _relax(
    table: Array, node: int, column: int, starts: Array, neighbours: Array, lengths: Array
) -> bool:
    """Let a node's paths from `_SOURCES_AT_ONCE` sources go by its neighbours; say if any fell."""
    width = table.shape[1]
    own = node * width + column
    a, b = load(table, own), load(table, own + LANES)
    c, d = load(table, own + 2 * LANES), load(table, own + 3 * LANES)
    for edge in range(starts[node], starts[node + 1]):
        theirs, step = neighbours[edge] * width + column, spread(lengths[edge])
        a = smaller(a, load(table, theirs) + step)
        b = smaller(b, load(table, theirs + LANES) + step)
        c = smaller(c, load(table, theirs + 2 * LANES) + step)
        d = smaller(d, load(table, theirs + 3 * LANES) + step)
    unchanged = _EVERY_LANE
    for shortest in (a, b, c, d):
        unchanged &= at_least(shortest, load(table, own))
        store(table, own, shortest)
        own += LANES
    return unchanged != _EVERY_LANE
