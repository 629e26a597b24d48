"""The one-vs-all linear SVM with the squared hinge, as the FScSPM paper uses it."""

import numpy as np

from siftlab.arrays import Arrays
from siftlab.classifiers import svm_newton
from siftlab.classifiers.interface import Decision, Training
from siftlab.classifiers.one_vs_all import Problems, decision
from siftlab.classifiers.vectors import Vectors, runs

KERNEL = "linear"
#: Above this many training rows no Gram matrix is built or read.
MAX_GRAM_ROWS = 10_000
#: Descent takes as long a row as does a Gram matrix of this many rows, plus so many a class.
DESCENT_ROWS, DESCENT_ROWS_PER_CLASS = 2000, 30
SCORED_ROWS = 8  # at once: they stay in the cache while the weights pass by


def fit(data: Training, *, seed: int, threads: int, C: float, class_weight: str) -> Arrays:
    """`weights` and `bias` of each class that has a training row; `trained` marks those classes."""
    problems = Problems.of(data, C, class_weight)
    if _gram_pays(data.vectors, len(problems.signs)):
        support, coefficients = svm_newton.solve(data.vectors, KERNEL, problems, threads)
        weights = np.hstack([coefficients @ block for _, block in support.column_blocks(2048)])
        bias = coefficients.sum(axis=1)
    else:
        from siftlab.classifiers import svm_descent  # only this solver needs numba

        weights, bias = svm_descent.solve(data.vectors, problems, seed, threads)
    return {"weights": weights, "bias": bias, "trained": problems.trained}


def decide(state: Arrays, vectors: Vectors) -> Decision:
    """Each class's response w.x + b.

    A matrix product would round a row's sums differently with each batch that the row is in.
    """
    responses = np.empty((len(vectors), len(state["bias"])), np.float32)
    for rows in runs(len(vectors), SCORED_ROWS):
        responses[rows] = np.vecdot(state["weights"][:, None], vectors.take(rows).array()).T
    return decision(responses + state["bias"], state["trained"])


def holdout(
    data: Training, test: Vectors, *, seed: int, threads: int, C: float, class_weight: str
) -> Decision:
    """`fit`, then `decide`; a stored Gram matrix spares reading any vector."""
    if len(data.labels) > MAX_GRAM_ROWS or not data.vectors.has_stored_gram(test, KERNEL):
        return decide(fit(data, seed=seed, threads=threads, C=C, class_weight=class_weight), test)
    return svm_newton.holdout(data, test, KERNEL, Problems.of(data, C, class_weight), threads)


def _gram_pays(vectors: Vectors, problems: int) -> bool:
    """Whether Newton's method on a Gram matrix is quicker than descent on the vectors."""
    if len(vectors) > MAX_GRAM_ROWS:
        return False
    return (
        vectors.has_stored_gram(vectors, KERNEL)
        or vectors.width < len(vectors)  # the matrix is then cheap, and descent takes many epochs
        or len(vectors) <= DESCENT_ROWS + DESCENT_ROWS_PER_CLASS * problems
    )
