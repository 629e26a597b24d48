"""Path kernels between two graphs' leaves (Eq. 8 and 11).

The node kernel is 1 on matched keypoints and 0 elsewhere. A path in one graph then has at most
one counterpart in the other, and the double sum over paths becomes a sum over the matches. A path
may be a single node, and a longer one counts once in each direction.
"""

from dataclasses import dataclass
from typing import ClassVar, Protocol

import numpy as np

from siftlab.arrays import Array
from siftlab.errors import InputError
from siftlab.graphs.snng import Snng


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
        hops = target.path_lengths(in_target), model.path_lengths(in_model)
        return _agreement(*hops, self.tolerance).sum(axis=1)

    def with_itself(self, graph: Snng) -> float:
        return graph.connected_pairs()


@dataclass(frozen=True)
class GeometricPaths:
    """Shortest paths compared in a way that a change of scale or a rotation leaves alone.

    The sum over pairs of matches of

        max(0, 1 − |log(d / d′)| / tolerance) × max(0, 1 − |turn − turn′| / rotation_tolerance)

    d is a path's length over the geometric mean of its end keypoints' sizes, and at least 1.
    A match's turn is the angle between its two keypoints' orientations.
    """

    tolerance: float
    rotation_tolerance: float
    euclidean: ClassVar[bool] = True

    def by_match(self, target: Snng, model: Snng, in_target: Array, in_model: Array) -> Array:
        lengths = self._log_lengths(target, in_target), self._log_lengths(model, in_model)
        turns = target.angles[in_target] - model.angles[in_model]
        disagreement = (turns[:, None] - turns + 180) % 360 - 180
        rotation = _agreement(disagreement, 0, self.rotation_tolerance)
        return (_agreement(*lengths, self.tolerance) * rotation).sum(axis=1)

    def with_itself(self, graph: Snng) -> float:
        return graph.connected_pairs()

    @staticmethod
    def _log_lengths(graph: Snng, nodes: Array) -> Array:
        sizes = graph.sizes[nodes]
        return np.log(np.maximum(graph.path_lengths(nodes) / np.sqrt(sizes[:, None] * sizes), 1))


@dataclass(frozen=True)
class EdgePaths:
    """The paper's literal kernel, bounded: common walks that repeat no edge (Eq. 10)."""

    max_edges: int
    euclidean: ClassVar[bool] = False

    def __post_init__(self) -> None:
        if not 1 <= self.max_edges <= 4:
            raise InputError(f"max_edges: must be from 1 to 4, not {self.max_edges}")

    def by_match(self, target: Snng, model: Snng, in_target: Array, in_model: Array) -> Array:
        common = (target.path_lengths(in_target) == 1) & (model.path_lengths(in_model) == 1)
        return self._count_from_each_node(common)

    def with_itself(self, graph: Snng) -> float:
        return float(self._count_from_each_node(graph.adjacency()).sum())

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


def _agreement(first: Array, second: Array | float, tolerance: float) -> Array:
    """max(0, 1 − |first − second| / tolerance), and 0 where either is infinite."""
    with np.errstate(invalid="ignore"):  # fmax drops the NaN of two missing paths
        return np.fmax(0, 1 - np.abs(first - second) / tolerance)
