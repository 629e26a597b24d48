"""Sparse coding: for each descriptor x, the u that minimises ½‖x − Bu‖² + alpha ‖u‖₁."""

from typing import Any

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.coding.active_set import solve_exactly
from siftlab.coding.interface import Encoder
from siftlab.coding.pyramid import Codes, Grids, PyramidEncoder


class Lasso:
    """A dictionary (rows are atoms) made ready for coding. Safe to call from several threads."""

    def __init__(self, atoms: Array, alpha: float) -> None:
        self._atoms = atoms.astype(np.float64)
        self._gram = self._atoms @ self._atoms.T
        self._alpha = float(alpha)

    def __call__(self, descriptors: Array) -> Codes:
        """The signed codes, in the descriptors' own precision."""
        exact = descriptors.astype(np.float64)
        shape = len(exact), min(self._atoms.shape)
        values, atoms = np.empty(shape), np.empty(shape, np.int32)
        sizes = np.empty(len(exact), np.int64)
        lengths = np.linalg.norm(exact, axis=1)
        solve_exactly(self._gram, exact @ self._atoms.T, lengths, self._alpha, values, atoms, sizes)
        used = np.arange(shape[1]) < sizes[:, None]
        return Codes(values[used].astype(descriptors.dtype), atoms[used], np.r_[0, sizes.cumsum()])


def sparse_encode(X: Any, dictionary: Any, alpha: float = 0.15) -> Any:
    """The lasso code of each row of X, as a scipy CSR matrix. Rows of `dictionary` are atoms."""
    from scipy.sparse import csr_matrix

    return csr_matrix(tuple(Lasso(dictionary, alpha)(X)), shape=(len(X), len(dictionary)))


def encoder(
    vocabulary: Arrays, *, alpha: float, pooling: str, grids: Grids, scales_apart: bool
) -> Encoder:
    """Pools the magnitudes of the lasso codes."""
    lasso = Lasso(vocabulary["atoms"], alpha)

    def magnitudes(descriptors: Array) -> Codes:
        codes = lasso(descriptors)
        return codes._replace(values=np.abs(codes.values))

    count = len(vocabulary["atoms"])
    return PyramidEncoder(
        magnitudes, count, pooling=pooling, grids=grids, scales_apart=scales_apart
    )
