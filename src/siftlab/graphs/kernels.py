"""Path kernels between two graphs' leaves (Eq. 8 and 11).

The node kernel is 1 on matched keypoints and 0 elsewhere. A path in one graph then has at most
one counterpart in the other, and the double sum over paths becomes a sum over the matches. A path
may be a single node, and a longer one counts once in each direction.
"""

import math
from dataclasses import dataclass
from typing import ClassVar, Protocol

import numpy as np

from siftlab.arrays import Array
from siftlab.errors import InputError
from siftlab.graphs.snng import Snng
from siftlab.jit import kernel

#: A lone match has no geometry to check, and any two pictures have dozens by chance. In the
#: geometric kernel it only breaks ties.
LONE_MATCH = 1e-3


class PathKernel(Protocol):
    #: Whether the graphs that it is given must measure edges in pixels, and not in hops.
    euclidean: ClassVar[bool]

    def by_match(self, target: Snng, model: Snng, in_target: Array, in_model: Array) -> Array:
        """For each match, the sum over the pairs of paths that start there."""

    def with_itself(self, graph: Snng) -> float:
        """The kernel's value where each keypoint is matched with itself."""


@dataclass(frozen=True)
class ShortestPaths:
    """The sum over pairs of matches of max(0, 1 − |d − d′| / tolerance), d and d′ in hops.

    A tolerance of 1 counts equal lengths only: the kernel of Borgwardt and Kriegel.
    """

    tolerance: float
    euclidean: ClassVar[bool] = False

    def by_match(self, target: Snng, model: Snng, in_target: Array, in_model: Array) -> Array:
        hops = _between_all(target, in_target), _between_all(model, in_model)
        return _agreement(*hops, self.tolerance).sum(axis=1)

    def with_itself(self, graph: Snng) -> float:
        return graph.connected_pairs()


@dataclass(frozen=True)
class GeometricPaths:
    """Shortest paths compared in a way that a change of scale or a rotation leaves alone.

    The sum over pairs of matches of

        max(0, 1 − |log(d / d′)| / tolerance) × max(0, 1 − disagreement / rotation_tolerance)

    d is a path's length over the geometric mean of its end keypoints' sizes, and at least 1.
    Three things turn from one picture to the other: the two keypoints, and the line between them.
    The disagreement is the largest difference between those turns. Where a path has no length in
    both graphs it counts `LONE_MATCH`, and where it has none in just one, 0.
    """

    tolerance: float
    rotation_tolerance: float
    euclidean: ClassVar[bool] = True

    def by_match(self, target: Snng, model: Snng, in_target: Array, in_model: Array) -> Array:
        # Few chance pairs turn alike, so paths are compared between these alone.
        first, second, weights = _pairs_that_turn_alike(
            target.places[in_target],
            model.places[in_model],
            target.angles[in_target] - model.angles[in_model],
            float(self.rotation_tolerance),
        )
        weights *= _agreement(
            self._log_lengths(target, in_target[first], in_target[second]),
            self._log_lengths(model, in_model[first], in_model[second]),
            self.tolerance,
        )
        count = len(in_target)
        return LONE_MATCH + np.bincount(first, weights, count) + np.bincount(second, weights, count)

    def with_itself(self, graph: Snng) -> float:
        # Besides the one-node paths, SIFT may give one spot several orientations.
        of_no_length = int(np.count_nonzero(graph.paths == 0))
        return graph.connected_pairs() - (1 - LONE_MATCH) * of_no_length

    @staticmethod
    def _log_lengths(graph: Snng, sources: Array, ends: Array) -> Array:
        scale = np.sqrt(graph.sizes[sources] * graph.sizes[ends])
        return np.log(np.maximum(graph.paths[sources, ends] / scale, 1))


@dataclass(frozen=True)
class EdgePaths:
    """The paper's literal kernel, bounded: common walks that repeat no edge (Eq. 10)."""

    max_edges: int
    euclidean: ClassVar[bool] = False

    def __post_init__(self) -> None:
        if not 1 <= self.max_edges <= 4:
            raise InputError(f"max_edges: must be from 1 to 4, not {self.max_edges}")

    def by_match(self, target: Snng, model: Snng, in_target: Array, in_model: Array) -> Array:
        common = (_between_all(target, in_target) == 1) & (_between_all(model, in_model) == 1)
        return self._count_from_each_node(common)

    def with_itself(self, graph: Snng) -> float:
        return float(self._count_from_each_node(graph.paths == 1).sum())

    def _count_from_each_node(self, joined: Array) -> Array:
        """Count without listing, from the walks that never turn straight back.

        With degrees g, those of k edges number w_k = A w_(k−1) − (g − 1) w_(k−2). Up to four
        edges, the only ones to repeat an edge go round a triangle and set out on it again.
        """
        adjacency = joined.astype(np.float64)
        degrees = adjacency.sum(axis=1)
        walks = [np.ones_like(degrees), degrees, adjacency @ degrees - degrees]
        while len(walks) <= self.max_edges:
            walks.append(adjacency @ walks[-1] - (degrees - 1) * walks[-2])
        if self.max_edges == 4:
            walks[4] -= (adjacency @ adjacency * adjacency).sum(axis=1)
        return np.sum(walks[: self.max_edges + 1], axis=0)


class MatchCount:
    """One-node paths alone: the control that tells whether the edges matter."""

    euclidean: ClassVar[bool] = False

    def by_match(self, target: Snng, model: Snng, in_target: Array, in_model: Array) -> Array:
        return np.ones(len(in_target))

    def with_itself(self, graph: Snng) -> float:
        return graph.count


def _between_all(graph: Snng, nodes: Array) -> Array:
    return graph.paths[nodes[:, None], nodes]


def _agreement(first: Array, second: Array, tolerance: float) -> Array:
    """max(0, 1 − |first − second| / tolerance), and 0 where either is infinite."""
    with np.errstate(invalid="ignore"):  # fmax drops the NaN of two missing paths
        return np.fmax(0, 1 - np.abs(first - second) / tolerance)


@kernel()
def _pairs_that_turn_alike(
    here: Array, there: Array, turns: Array, tolerance: float
) -> tuple[Array, Array, Array]:
    """Each pair of matches whose rotation factor is above 0, once, and that factor.

    `here` and `there` are the matches' ends as complex numbers; `turns` are in degrees.
    """
    count = len(turns)
    firsts = np.empty(count * count // 2, np.int64)
    seconds = np.empty(count * count // 2, np.int64)
    factors = np.empty(count * count // 2, np.float64)
    found = 0
    for first in range(count):
        for second in range(first + 1, count):
            between_ends = _degrees_apart(turns[first], turns[second])
            if here[first] == here[second] and there[first] == there[second]:
                factor = LONE_MATCH
            elif between_ends < tolerance:
                line = (here[first] - here[second]) * (there[first] - there[second]).conjugate()
                turn = math.degrees(math.atan2(line.imag, line.real))
                to_line = max(
                    _degrees_apart(turn, turns[first]), _degrees_apart(turn, turns[second])
                )
                factor = 1 - max(between_ends, to_line) / tolerance if line != 0 else 0.0
            else:
                continue
            if factor > 0:
                firsts[found], seconds[found], factors[found] = first, second, factor
                found += 1
    return firsts[:found], seconds[:found], factors[:found]


@kernel()
def _degrees_apart(first: float, second: float) -> float:
    return abs(first - second - 360 * np.rint((first - second) / 360))
