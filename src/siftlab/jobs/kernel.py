"""The Gram matrix of all images, which then serves every class, split and value of C."""

from typing import Any

import numpy as np

from siftlab.classifiers.linear_svm import MAX_GRAM_ROWS
from siftlab.classifiers.vectors import Part, Vectors
from siftlab.files import atomic_path
from siftlab.storage import StoredVectors


def run(inputs: Any, outputs: Any, threads: int, *, kernel: str) -> None:
    """The matrix is left empty where it would be too large; classifiers then read the vectors."""
    matrix = StoredVectors(inputs.vectors)
    gram = np.empty((0, 0), np.float32)
    if matrix.shape[0] <= MAX_GRAM_ROWS:
        gram = Vectors([Part(matrix)], np.arange(matrix.shape[0])).gram(
            kernel=kernel, threads=threads
        )
    with atomic_path(outputs.gram) as scratch:
        np.save(scratch, gram)
