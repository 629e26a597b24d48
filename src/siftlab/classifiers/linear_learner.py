"""What the L2-loss SVM and logistic regression share: all but the loss.

As in LIBLINEAR, the bias is the weight of a constant feature, and is penalised with the others.
"""

from collections.abc import Sequence

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.classifiers import newton, tuning
from siftlab.classifiers.interface import Decision
from siftlab.classifiers.tuning import Setting, row_costs
from siftlab.classifiers.vectors import Vectors

#: A float32 Gram matrix holds only rounding below this share of its largest eigenvalue.
NOISE_FLOOR = 1e-7


class LinearLearner:
    """Reads a vector as its coordinates on the principal axes of the training rows.

    The optimal weights lie in the span of those rows and the penalty ignores rotation, so the
    solution is unchanged, while a wide problem shrinks to one feature for each row.
    """

    def __init__(self, loss: newton.Loss, vectors: Vectors, seed: int, threads: int) -> None:
        self._loss, self._vectors, self._threads = loss, vectors, threads
        self._wide = vectors.width > max(len(vectors), 1024)
        plain = self._plain(vectors)
        if self._wide:
            variances, axes = np.linalg.eigh(plain)
            kept = variances > NOISE_FLOOR * variances[-1]
            self._axes = axes[:, kept] / np.sqrt(variances[kept])  # as sums of training rows
        else:
            self._axes = np.linalg.svd(plain, full_matrices=False).Vh.T
        self.inputs = plain @ self._axes

    def _plain(self, vectors: Vectors) -> Array:
        """With the constant feature: the values, or if wide their products with training rows."""
        if not self._wide:
            return np.column_stack([vectors.array(), np.ones(len(vectors))])
        other = None if vectors is self._vectors else self._vectors
        return vectors.gram(other, threads=self._threads).astype(np.float64) + 1

    def read(self, vectors: Vectors) -> Array:
        return self._plain(vectors) @ self._axes

    def train(self, rows: Array, positive: Array, grid: Sequence[Setting]) -> list[list[Array]]:
        inputs, signs = self.inputs[rows], np.where(positive, 1.0, -1.0)
        weights, models = np.zeros((inputs.shape[1], positive.shape[1])), []
        for setting in grid:  # each starts from the solution of the one before
            costs = row_costs(positive, setting)
            weights = newton.minimise(self._loss, inputs, signs, costs, weights)
            models.append(list(weights.T))
        return models

    def respond(self, models: Sequence[Array], inputs: Array) -> tuple[Array, Array]:
        scores = inputs @ np.transpose(models)
        return scores, scores > 0

    def pack(self, models: Sequence[Array]) -> Arrays:
        solution = np.array(models) @ self._axes.T
        if not self._wide:
            return {"weights": solution[:, :-1], "bias": solution[:, -1]}
        weights = np.hstack([solution @ block for _, block in self._vectors.column_blocks()])
        return {"weights": weights, "bias": solution.sum(1)}


def decide(state: Arrays, vectors: Vectors) -> Decision:
    scores = np.tile(state["bias"], (len(vectors), 1))
    for columns, block in vectors.column_blocks():
        scores += block @ state["weights"][:, columns].T
    return tuning.decision(scores, scores > 0, state["present"])


def describe(state: Arrays, class_names: Sequence[str]) -> str:
    models = [
        f"weights of length {np.linalg.norm(weights):.4g}, bias {bias:.4g}"
        for weights, bias in zip(state["weights"], state["bias"], strict=True)
    ]
    return tuning.describe(state, class_names, models)
