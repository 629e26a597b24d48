"""Asymmetric kernel scaling (AKS): Eq. 13 to 15 of the KGEARSRG paper.

A Gaussian SVM gives f (Eq. 15). A second one is fitted on D(x) K(x, x′) D(x′), where D shrinks
the space away from the first boundary, at a rate of its own on each side.

Settings: C, gamma, k1, k2, class_weight, folds, tune.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.classifiers import smo, tuning
from siftlab.classifiers.interface import Decision
from siftlab.classifiers.tuning import Setting, row_costs
from siftlab.classifiers.vectors import Vectors

#: Up to this width, products are cheap enough to take in double precision.
NARROW = 1024
#: The largest size of a score where the second SVM overrules the first.
OVERRULED = 1e-3


class Machine(NamedTuple):
    """Both SVMs of one problem. Weights have a value for each training row."""

    gamma: float
    k1: float
    k2: float
    first_weights: Array  # α y
    first_bias: float
    weights: Array  # α′ y D
    bias: float


def conformal_factor(response: Array, k1: Array | float, k2: Array | float) -> Array:
    """D of Eq. 14. The side is the sign of f, never a label, so test rows are treated alike."""
    return np.exp(-np.where(response >= 0, k1, k2) * response**2)


def class_scores(machines: Arrays, distances: Array) -> Array:
    """Rows x machines, from squared distances. A score has the sign of the second SVM's response.

    Its size is that of f, because D distorts the second response differently in each problem and
    shrinks the clearest cases most. Where the two SVMs disagree, the score lies just past zero on
    the second's side, still in the order of f.
    """
    first, second = np.empty((2, len(distances), len(machines["gamma"])))
    for gamma in np.unique(machines["gamma"]):
        members, gram = machines["gamma"] == gamma, np.exp(-gamma * distances)
        first[:, members] = gram @ machines["first_weights"][members].T
        second[:, members] = gram @ machines["weights"][members].T
    first += machines["first_bias"]
    votes = conformal_factor(first, machines["k1"], machines["k2"]) * second + machines["bias"] > 0
    overruled = np.where(votes, OVERRULED, -OVERRULED) / (1 + np.abs(first))
    return np.where(votes == (first > 0), first, overruled)


class KernelLearner:
    """Reads a vector as its squared distances to the training rows."""

    def __init__(self, vectors: Vectors, seed: int, threads: int) -> None:
        self._vectors, self._threads = vectors, threads
        self._lengths = _squared_lengths(vectors)
        self.inputs = self.read(vectors)
        np.fill_diagonal(self.inputs, 0)

    def read(self, vectors: Vectors) -> Array:
        if vectors.width <= NARROW:
            return distances_to(self._vectors.array(), vectors)
        other = None if vectors is self._vectors else self._vectors
        products = vectors.gram(other, threads=self._threads)
        return _distances(_squared_lengths(vectors), products, self._lengths)

    def train(self, rows: Array, positive: Array, grid: Sequence[Setting]) -> list[list[Machine]]:
        machines: list[list[Machine]] = [[] for _ in grid]
        for gamma in {setting["gamma"] for setting in grid}:
            gram = np.exp(-gamma * self.inputs[np.ix_(rows, rows)])
            points = [point for point, setting in enumerate(grid) if setting["gamma"] == gamma]
            for side in positive.T:
                fitted = self._fit_problem(gram, rows, side, [grid[point] for point in points])
                for point, machine in zip(points, fitted, strict=True):
                    machines[point].append(machine)
        return machines

    def _fit_problem(
        self, gram: Array, rows: Array, positive: Array, grid: Sequence[Setting]
    ) -> list[Machine]:
        """A machine for each setting. Those that differ in k1 and k2 alone share the first SVM."""

        def fit_svm(scale: Array, setting: Setting) -> tuple[Array, float]:
            duals, bias = smo.solve(gram, scale, positive, row_costs(positive, setting))
            weights = np.zeros(len(self.inputs))
            weights[rows] = duals * scale
            return weights, bias

        machines, first_svms = [], {}
        for setting in grid:
            costs, k1, k2 = (setting["C"], setting["class_weight"]), setting["k1"], setting["k2"]
            if costs not in first_svms:
                weights, bias = fit_svm(np.ones(len(rows)), setting)
                first_svms[costs] = (weights, bias), gram @ weights[rows] + bias
            first, response = first_svms[costs]
            second = fit_svm(conformal_factor(response, k1, k2), setting) if k1 or k2 else first
            machines.append(Machine(setting["gamma"], k1, k2, *first, *second))
        return machines

    def respond(self, models: Sequence[Machine], inputs: Array) -> tuple[Array, Array]:
        scores = class_scores(_stack(models), inputs)
        return scores, scores > 0

    def pack(self, models: Sequence[Machine]) -> Arrays:
        state = _stack(models)
        used = np.flatnonzero(state["first_weights"].any(0) | state["weights"].any(0))
        state |= {name: state[name][:, used] for name in ("first_weights", "weights")}
        return state | {"support": self._vectors.take(used).array()}


def _stack(machines: Sequence[Machine]) -> Arrays:
    fields = zip(Machine._fields, zip(*machines, strict=True), strict=True)
    return {name: np.array(values, np.float64) for name, values in fields}


def distances_to(support: Array, vectors: Vectors) -> Array:
    """Squared Euclidean distances, vectors x support, in double precision."""
    products = np.zeros((len(vectors), len(support)))
    for columns, block in vectors.column_blocks(NARROW):
        products += block.astype(np.float64) @ support[:, columns].astype(np.float64).T
    return _distances(_squared_lengths(vectors), products, _squared_lengths(Vectors.of(support)))


def _squared_lengths(vectors: Vectors) -> Array:
    blocks = (block for _, block in vectors.column_blocks())
    return np.sum([np.einsum("ij,ij->i", block, block, dtype=np.float64) for block in blocks], 0)


def _distances(row_lengths: Array, products: Array, column_lengths: Array) -> Array:
    return np.maximum(row_lengths[:, None] - 2 * products + column_lengths, 0)


fit = partial(tuning.fit, KernelLearner)
holdout = partial(tuning.holdout, KernelLearner)


def decide(state: Arrays, vectors: Vectors) -> Decision:
    scores = class_scores(state, distances_to(state["support"], vectors))
    return tuning.decision(scores, scores > 0, state["present"])


def describe(state: Arrays, class_names: Sequence[str]) -> str:
    models = [
        f"{np.count_nonzero(weights)} support vectors, bias {bias:.4g}"
        for weights, bias in zip(state["weights"], state["bias"], strict=True)
    ]
    return tuning.describe(state, class_names, models)
