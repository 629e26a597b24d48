"""The linear squared-hinge SVM by dual coordinate descent, in time linear in the rows.

Rows are read a block at a time, in a new random order each epoch. For each class that a row
matters to, its coefficient a is set to the best value given all the others, and w follows. Most
rows lie far outside most classes' margins; only a full epoch looks at those pairs again.

Image vectors share one strong direction m, their mean, and every step would spend most of its
length on it. So a step moves w along m by only DAMPING of the usual amount, and the rest is made
up between epochs. This is the proximal-point method on that one coordinate: the optimum is the
same, and is reached in a few times fewer epochs.
"""

import warnings
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from siftlab.arrays import Array
from siftlab.classifiers.one_vs_all import NOT_CONVERGED, Problems
from siftlab.classifiers.vectors import Vectors, runs
from siftlab.jit import kernel
from siftlab.parallel import parallel_map

TOLERANCE = 1e-2  # on the worst row's optimality condition, in units of the margin
DAMPING = 1 / 16
NEAR_MARGIN = 1.05  # a row with y (w.x + b) below this stays in a class's working set
FULL_EVERY = 5  # epochs
MAX_EPOCHS = 1000
BLOCK_VALUES = 1 << 22  # read at once


class Iterate(NamedTuple):
    """One row for each problem. Its hyperplane is (weights, bias) + along * m."""

    coefficients: Array  # problems x rows
    watched: Array  # problems x rows, bool: the working set
    weights: Array  # sum of a * x
    bias: Array  # sum of a
    along: Array
    drift: Array  # how far the hyperplane has moved along m since it was last made up
    violation: Array  # the worst breach of the optimality conditions met in this epoch


def solve(vectors: Vectors, problems: Problems, seed: int, threads: int) -> tuple[Array, Array]:
    """The weights (trained classes x width) and the biases."""
    random = np.random.default_rng(seed)
    descent = _Descent(vectors, problems, threads)
    for epoch in range(MAX_EPOCHS):
        full = epoch < 2 or epoch % FULL_EVERY == 0 or not descent.unsettled.any()
        descent.run_epoch(full, random)
        if full and not descent.unsettled.any():
            break
    else:
        warnings.warn(NOT_CONVERGED, stacklevel=2)
    weights, bias = descent.hyperplanes()
    return problems.per_class(weights), problems.per_class(bias)


class _Descent:
    def __init__(self, vectors: Vectors, problems: Problems, threads: int) -> None:
        self.vectors, self.problems, self.threads = vectors, problems, threads
        count, size = problems.signs.shape
        self.iterate = Iterate(
            np.zeros((count, size)),
            np.zeros((count, size), bool),
            np.zeros((count, vectors.width), np.float32),
            *np.zeros((4, count)),
        )
        self.unsettled = np.ones(count, bool)
        # The bias is the weight of one more value, always 1. Any m gives the same optimum.
        some = vectors.take(slice(None, None, -(-size // 512)))
        mean = np.append(some.array().mean(axis=0), np.float32(1))
        self.direction = mean / np.linalg.norm(mean)
        self.shares, self.curvatures = np.empty(size), np.empty(size)
        for rows, block in self._blocks(np.arange(size)):
            self.shares[rows] = block @ self.direction[:-1] + self.direction[-1]
            self.curvatures[rows] = np.vecdot(block, block) + 1
        self.curvatures += problems.ridges - (1 - DAMPING) * self.shares**2

    def run_epoch(self, full: bool, random: np.random.Generator) -> None:
        """Visit the working sets of the unsettled problems or, if `full`, new sets of all."""
        iterate, active = self.iterate, np.flatnonzero(self.unsettled | full)
        iterate.violation[:] = 0
        visited = np.flatnonzero(iterate.watched[active].any(axis=0) | full)
        for rows, block in self._blocks(random.permutation(visited)):
            if full:
                self._renew_working_sets(rows, block)
            self._visit(active, rows, block)
        owed = np.abs(iterate.drift) / DAMPING  # bounds what is still to be made up along m
        self.unsettled = np.maximum(iterate.violation, owed) > TOLERANCE
        iterate.drift[active] *= 1 - DAMPING
        iterate.along[active] += iterate.drift[active]

    def hyperplanes(self) -> tuple[Array, Array]:
        shift = self.iterate.along[:, None] * self.direction
        weights, bias = self.iterate.weights + shift[:, :-1], self.iterate.bias + shift[:, -1]
        return weights.astype(np.float32), bias.astype(np.float32)

    def _blocks(self, order: Array) -> Iterator[tuple[Array, Array]]:
        pieces = [order[run] for run in runs(len(order), BLOCK_VALUES // self.vectors.width)]

        def read(rows: Array) -> tuple[Array, Array]:
            return rows, self.vectors.take(rows).array()

        readers = min(self.threads, 2)  # each runs a few blocks ahead, which takes memory
        return parallel_map(read, pieces, readers, "One pass of the SVM")

    def _renew_working_sets(self, rows: Array, block: Array) -> None:
        iterate = self.iterate
        responses = iterate.weights @ block.T + iterate.bias[:, None]
        responses += iterate.along[:, None] * self.shares[rows]
        near = self.problems.signs[:, rows] * responses < NEAR_MARGIN
        iterate.watched[:, rows] = near | (iterate.coefficients[:, rows] != 0)

    def _visit(self, active: Array, rows: Array, block: Array) -> None:
        signs, ridges = self.problems.signs, self.problems.ridges

        def step(group: Array) -> None:
            _step(self.iterate, group, rows, block, signs, ridges, self.shares, self.curvatures)

        groups = np.array_split(active, self.threads)  # problems never interact
        list(parallel_map(step, groups, self.threads))


@kernel(fastmath={"reassoc", "contract"})
def _step(
    iterate: Iterate,
    group: Array,
    rows: Array,
    block: Array,
    signs: Array,
    ridges: Array,
    shares: Array,
    curvatures: Array,
) -> None:
    """For each watched row: a += (y - w.x - b - ridge * a) / curvature, keeping y * a >= 0."""
    coefficients, watched, weights, bias, along, drift, violation = iterate
    for problem in group:
        plane = weights[problem]
        for index in range(len(rows)):
            row = rows[index]
            if not watched[problem, row]:
                continue
            vector, sign, old = block[index], signs[problem, row], coefficients[problem, row]
            product = np.float32(0)
            for column in range(len(plane)):
                product += plane[column] * vector[column]
            response = product + bias[problem] + along[problem] * shares[row]

            new = old + (sign - response - ridges[row] * old) / curvatures[row]
            if sign * new <= 0:
                new = 0.0
                watched[problem, row] = sign * response < NEAR_MARGIN
            if new == old:
                continue
            change = np.float32(new - old)
            for column in range(len(plane)):
                plane[column] += change * vector[column]
            coefficients[problem, row] = new
            bias[problem] += change
            along[problem] -= (1 - DAMPING) * change * shares[row]
            drift[problem] += DAMPING * change * shares[row]
            violation[problem] = max(violation[problem], abs(change) * curvatures[row])
