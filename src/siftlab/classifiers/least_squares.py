"""The one-vs-all least-squares SVM: `one_vs_all`'s problems without the max(0, ...).

Every row then counts, not only those near the margin, which suits many more dimensions than
images. With K the Gram matrix, all classes' coefficients solve one linear system:

    (K + 1 + diag(ridges)) a = y.
"""

import warnings

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.classifiers.interface import Decision, Training
from siftlab.classifiers.linear_svm import KERNEL, MAX_GRAM_ROWS, decide
from siftlab.classifiers.one_vs_all import NOT_CONVERGED, Problems, decision
from siftlab.classifiers.svm_newton import ROUNDING, respond
from siftlab.classifiers.vectors import BLOCK_VALUES, Vectors
from siftlab.parallel import single_threaded_libraries

TOLERANCE = 1e-3  # on the residuals' root mean square, where there is no Gram matrix
MAX_STEPS = 1000


def fit(data: Training, *, seed: int, threads: int, C: float, class_weight: str) -> Arrays:
    """The same state as `linear_svm.fit`, whose `decide` applies it."""
    problems = Problems.of(data, C, class_weight)
    if len(data.labels) <= MAX_GRAM_ROWS:
        coefficients = problems.per_class(_solve_directly(data.vectors, problems, threads))
    else:
        coefficients = problems.per_class(_solve_by_steps(data.vectors, problems))
    weights = np.hstack([coefficients @ block for _, block in data.vectors.column_blocks(2048)])
    return {"weights": weights, "bias": coefficients.sum(axis=1), "trained": problems.trained}


def holdout(
    data: Training, test: Vectors, *, seed: int, threads: int, C: float, class_weight: str
) -> Decision:
    """`fit`, then `decide`; a stored Gram matrix spares reading any vector."""
    if len(data.labels) > MAX_GRAM_ROWS or not data.vectors.has_stored_gram(test, KERNEL):
        return decide(fit(data, seed=seed, threads=threads, C=C, class_weight=class_weight), test)
    problems = Problems.of(data, C, class_weight)
    coefficients = problems.per_class(_solve_directly(data.vectors, problems, threads))
    return decision(respond(data.vectors, coefficients, test, KERNEL, threads), problems.trained)


def _solve_directly(vectors: Vectors, problems: Problems, threads: int) -> Array:
    """By one Cholesky factorisation."""
    from scipy.linalg import cho_factor, cho_solve  # predicting does not pay for this import

    system = vectors.gram(kernel=KERNEL, threads=threads).astype(np.float64)
    system += 1
    # A ridge below the rounding error of K could leave the system without a solution.
    least = ROUNDING * system.diagonal().max() * len(system)
    system[np.diag_indices_from(system)] += np.maximum(problems.ridges, least)
    with single_threaded_libraries():  # scipy has brought a BLAS of its own
        solution = cho_solve(cho_factor(system.T, overwrite_a=True), problems.signs.T)
    return solution.T.astype(np.float32)


def _solve_by_steps(vectors: Vectors, problems: Problems) -> Array:
    """By conjugate gradients for all classes at once; a step reads the vectors once."""
    width = max(1, BLOCK_VALUES // len(vectors))

    def times_system(rows: Array) -> Array:
        product = rows * problems.ridges + rows.sum(axis=1, keepdims=True)
        for _, block in vectors.column_blocks(width):
            block = block.astype(np.float64)
            product += (rows @ block) @ block.T
        return product

    residual = problems.signs.astype(np.float64)
    solution, search = np.zeros_like(residual), residual.copy()
    errors = np.vecdot(residual, residual)
    for _ in range(MAX_STEPS):
        unsolved = np.flatnonzero(errors > TOLERANCE**2 * len(vectors))
        if not len(unsolved):
            break
        bent = times_system(search[unsolved])
        lengths = (errors[unsolved] / np.vecdot(search[unsolved], bent))[:, None]
        solution[unsolved] += lengths * search[unsolved]
        residual[unsolved] -= lengths * bent
        previous, errors = errors, np.vecdot(residual, residual)
        kept = (errors[unsolved] / previous[unsolved])[:, None]
        search[unsolved] = residual[unsolved] + kept * search[unsolved]
    else:
        warnings.warn(NOT_CONVERGED, stacklevel=2)
    return solution.astype(np.float32)
