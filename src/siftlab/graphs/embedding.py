"""A graph's vector: its kernel values to the prototypes (Eq. 7, one row of Eq. 12)."""

from collections.abc import Callable

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.graphs.arsrg import fractional_positions
from siftlab.graphs.kernels import EdgePaths, GeometricPaths, MatchCount, PathKernel, ShortestPaths
from siftlab.graphs.matching import Descriptors, in_paired_regions, match_keypoints
from siftlab.graphs.prototypes import project, prototype
from siftlab.graphs.shortlist import Shortlist
from siftlab.graphs.snng import Snng

#: Prototypes keep their path lengths from one image to the next, until they fill this much.
KEPT_BYTES = 2**28
#: A shortlisted prototype is seldom a kept one, and then costs about this many times as much.
SHORTLIST_COST = 4


def encoder(
    vocabulary: Arrays,
    *,
    kernel: str,
    ratio: float,
    region_matches: int,
    tolerance: float,
    rotation_tolerance: float,
    max_edges: int,
    shortlist: int,
) -> "Embedding":
    """The embedding under the named kernel, which reads only the settings that it needs."""
    kernels: dict[str, Callable[[], PathKernel]] = {
        "shortest_path": lambda: ShortestPaths(tolerance),
        "geometric": lambda: GeometricPaths(tolerance, rotation_tolerance),
        "edge_path": lambda: EdgePaths(max_edges),
        "match_count": MatchCount,
    }
    return Embedding(vocabulary, kernels[kernel](), ratio, region_matches, shortlist)


class _Prepared:
    """A graph with projected descriptors, and all that its comparisons share."""

    def __init__(self, graph: Arrays, kernel: PathKernel) -> None:
        self.graph = graph
        self.descriptors = Descriptors(graph["descriptors"])
        self.snng = Snng(graph, kernel.euclidean)
        self.norm = kernel.with_itself(self.snng) ** 0.5 or 1.0  # no keypoints give 0 / 1


class Embedding:
    """k(g, p) / sqrt(k(g, g) k(p, p)) for each prototype p. Safe to call from several threads.

    Where there are over `SHORTLIST_COST` times as many prototypes as `shortlist`, and that is not
    0, only so many are compared and the others get 0.
    """

    def __init__(
        self,
        vocabulary: Arrays,
        kernel: PathKernel,
        ratio: float,
        region_matches: int,
        shortlist: int,
    ) -> None:
        self._vocabulary = vocabulary
        self._kernel = kernel
        self._ratio = ratio
        self._region_matches = region_matches
        self._count = len(vocabulary["tau"])
        self._length = shortlist
        is_large = 0 < SHORTLIST_COST * shortlist < self._count
        self._shortlist = Shortlist(vocabulary) if is_large else None
        self._kept: dict[int, _Prepared] = {}
        self._kept_bytes = 0

    def __call__(self, graph: Arrays) -> Array:
        """A float32 row of values from 0 to 1, not yet scaled to unit length."""
        target = self._target(graph)
        compared = np.arange(self._count)
        if self._shortlist:
            compared = self._shortlist(target.graph["descriptors"], self._length)
        row = np.zeros(self._count, np.float32)
        for index in compared.tolist():
            row[index] = self._compare(target, self._model(index))[2].sum()
        return row

    def matches(self, graph: Arrays, prototype_index: int) -> Arrays:
        """The matches behind one value.

        `photo` and `reference` hold their ends as (x, y) fractions of each picture's size, and
        `shares` what each adds to the value.
        """
        model = self._model(prototype_index)
        in_target, in_model, shares = self._compare(self._target(graph), model)
        return {
            "photo": fractional_positions(graph)[in_target],
            "reference": fractional_positions(model.graph)[in_model],
            "shares": shares,
        }

    def _target(self, graph: Arrays) -> _Prepared:
        projected = project(self._vocabulary, graph["descriptors"])
        return _Prepared(graph | {"descriptors": projected}, self._kernel)

    def _model(self, index: int) -> _Prepared:
        """Nothing is evicted: every image goes through the prototypes in the same order."""
        if index in self._kept:
            return self._kept[index]
        model = _Prepared(prototype(self._vocabulary, index), self._kernel)
        if self._kept_bytes < KEPT_BYTES:
            self._kept[index] = model
            self._kept_bytes += model.snng.paths.nbytes + model.descriptors.tiles.nbytes
        return model

    def _compare(self, target: _Prepared, model: _Prepared) -> tuple[Array, Array, Array]:
        in_target, in_model = match_keypoints(target.descriptors, model.descriptors, self._ratio)
        regions = target.graph["regions"][in_target], model.graph["regions"][in_model]
        paired = in_paired_regions(*regions, self._region_matches)
        in_target, in_model = in_target[paired], in_model[paired]
        sums = self._kernel.by_match(target.snng, model.snng, in_target, in_model)
        return in_target, in_model, sums / (target.norm * model.norm)
