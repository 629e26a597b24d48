"""The SIFT Nearest-Neighbour Graph among a region graph's leaves (Eq. 9), and its paths."""

import threading

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.jit import kernel


class Snng:
    """Keypoints closer than tau, joined within a region or also across a border.

    An edge is one hop long, or with `euclidean` as long as it is in the image. Shortest paths are
    found only from the keypoints that are asked about, and kept. Threads may share an instance.
    """

    def __init__(self, graph: Arrays, euclidean: bool = False) -> None:
        self.count = len(graph["positions"])
        self.sizes = graph["sizes"].astype(np.float32)
        self.angles = graph["angles"].astype(np.float32)
        x, y = np.array(graph["positions"].T, np.float32, order="C")
        self.places = x + 1j * y
        self._starts, self._neighbours, lengths = _join(
            x, y, graph["regions"].astype(np.int64), _joinable_regions(graph), float(graph["tau"])
        )
        self._lengths = lengths if euclidean else np.ones_like(lengths)
        self._table = np.empty((self.count, self.count), np.float32)
        self._filled = np.zeros(self.count, bool)
        self._lock = threading.Lock()

    def adjacency(self) -> Array:
        """The symmetric table of which keypoints are joined."""
        joined = np.zeros((self.count, self.count), bool)
        joined[np.repeat(np.arange(self.count), np.diff(self._starts)), self._neighbours] = True
        return joined

    def path_lengths(self, sources: Array, ends: Array) -> Array:
        """Shortest paths between broadcast pairs of keypoints; infinite where there is none."""
        edges = self._starts, self._neighbours, self._lengths
        with self._lock:
            _fill_shortest_paths(*edges, sources.flatten(), self._table, self._filled)
        return self._table[sources, ends]

    def coincident_pairs(self) -> int:
        """Ordered pairs with a path of no length: SIFT may give one spot several orientations."""
        return self.count + int(np.count_nonzero(self._lengths == 0))

    def connected_pairs(self) -> int:
        """Ordered pairs of keypoints with a path between them, each with itself included."""
        nodes, unseen, pairs = np.arange(self.count), np.ones(self.count, bool), 0
        while unseen.any():
            component = np.isfinite(self.path_lengths(unseen.argmax(keepdims=True), nodes))
            pairs += int(np.count_nonzero(component)) ** 2
            unseen[component] = False
        return pairs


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
    return starts, neighbours[:edges].copy(), lengths[:edges].copy()


@kernel()
def _fill_shortest_paths(
    starts: Array, neighbours: Array, lengths: Array, sources: Array, table: Array, filled: Array
) -> None:
    """Fill each source's row of the table unless it is `filled`, by Bellman–Ford with a queue.

    In hops this is breadth-first search. Edges in the plane seldom send a node through the queue
    again, which makes it cheaper than Dijkstra's heap.
    """
    count = len(table)
    ring = np.empty(count + 1, np.uint32)
    waiting = np.zeros(count, np.bool_)
    for source in sources:
        if filled[source]:
            continue
        filled[source] = True
        distance = table[source]
        for node in range(count):
            distance[node] = np.inf
        distance[source] = 0
        ring[0] = source
        head, tail = 0, 1
        while head != tail:
            nearer = ring[head]
            head = head + 1 if head < count else 0
            waiting[nearer] = False
            so_far = distance[nearer]
            for edge in range(starts[nearer], starts[nearer + 1]):
                farther, through = neighbours[edge], so_far + lengths[edge]
                if through < distance[farther]:
                    distance[farther] = through
                    if not waiting[farther]:
                        waiting[farther] = True
                        ring[tail] = farther
                        tail = tail + 1 if tail < count else 0
