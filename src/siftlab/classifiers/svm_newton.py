"""The squared-hinge SVM from a Gram matrix, by Newton's method on a working set of rows."""

import numpy as np

from siftlab.arrays import Array
from siftlab.classifiers.one_vs_all import Problems
from siftlab.parallel import parallel_map

TOLERANCE = 1e-4


def solve(gram: Array, problems: Problems, threads: int) -> Array:
    """The coefficients a, problems x rows."""

    def one(signs):
        return _solve_class(gram, signs.astype(float), problems.ridges)

    return np.array(list(parallel_map(one, list(problems.signs), threads)), np.float32)


def _solve_class(gram, signs, ridges):
    rows = np.union1d(np.flatnonzero(signs > 0), np.argsort(-gram[signs > 0].mean(axis=0))[:300])
    for _ in range(100):
        band = gram[rows]
        a = np.linalg.solve(band[:, rows] + 1 + np.diag(ridges[rows]), signs[rows])
        wanted = np.flatnonzero(signs * (a.astype(np.float32) @ band + a.sum()) < 1)
        if np.array_equal(wanted, rows):
            break
        last, rows = rows, wanted
    else:
        rows = last
    coefficients = np.zeros(len(signs))
    coefficients[rows] = a
    return coefficients
