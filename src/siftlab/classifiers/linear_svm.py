"""The one-vs-all linear SVM with the squared hinge, as the FScSPM paper uses it."""

import numpy as np

from siftlab.arrays import Arrays
from siftlab.classifiers import svm_newton
from siftlab.classifiers.interface import Decision, Training
from siftlab.classifiers.one_vs_all import Problems, decision
from siftlab.classifiers.vectors import Vectors

#: Above this many training rows no Gram matrix is built or read.
MAX_GRAM_ROWS = 10_000


def fit(data: Training, *, seed: int, threads: int, C: float, class_weight: str) -> Arrays:
    """`weights` and `bias` of each class that has a training row; `trained` marks those classes."""
    problems = Problems.of(data, C, class_weight)
    vectors = data.vectors
    coefficients = svm_newton.solve(vectors.gram(threads=threads), problems, threads)
    weights = np.hstack([coefficients @ block for _, block in vectors.column_blocks(2048)])
    bias = coefficients.sum(axis=1)
    return {"weights": weights, "bias": bias, "trained": problems.trained}


def decide(state: Arrays, vectors: Vectors) -> Decision:
    """Each class's response w.x + b."""
    responses = np.empty((len(vectors), len(state["bias"])), np.float32)
    for rows in vectors.row_blocks():
        responses[rows] = vectors.take(rows).array() @ state["weights"].T + state["bias"]
    return decision(responses, state["trained"])


def holdout(
    data: Training, test: Vectors, *, seed: int, threads: int, C: float, class_weight: str
) -> Decision:
    """`fit`, then `decide`; a stored Gram matrix spares reading any vector."""
    if len(data.labels) > MAX_GRAM_ROWS or not data.vectors.has_stored_gram(test, "linear"):
        return decide(fit(data, seed=seed, threads=threads, C=C, class_weight=class_weight), test)
    problems = Problems.of(data, C, class_weight)
    coefficients = svm_newton.solve(data.vectors.gram(), problems, threads)
    responses = data.vectors.gram(test).T @ coefficients.T + coefficients.sum(axis=1)
    return decision(responses, problems.trained)
