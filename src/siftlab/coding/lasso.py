"""Sparse coding: for each descriptor x, the u that minimises ½‖x − Bu‖² + alpha ‖u‖₁.

working_set.py codes nearly every descriptor, and proves its objective within 1e-5 of the optimum.
The rest go to active_set.py, which works in double precision.
"""

from numbers import Real
from typing import Any

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.coding.active_set import solve_exactly
from siftlab.coding.interface import Encoder
from siftlab.coding.pyramid import Codes, Grids, PyramidEncoder
from siftlab.coding.slots import UNSOLVED
from siftlab.coding.working_set import WorkingSet
from siftlab.errors import InputError

_PIECE = 4096  # descriptors at a time, to bound the memory that a call takes
_LARGEST = 1e18  # squares must fit float32


def sparse_encode(X: Any, dictionary: Any, alpha: float = 0.15) -> Any:
    """The lasso code of each row of X, as a scipy CSR matrix with a column for each atom.

    Rows of `dictionary` are atoms, of any length. A code u minimises ½‖x − u @ dictionary‖² +
    alpha ‖u‖₁ to within 1e-5. Codes are float32 if X is, and otherwise float64.
    """
    from scipy.sparse import csr_matrix

    descriptors, atoms = _checked("X", X), _checked("dictionary", dictionary)
    if not atoms.size:
        raise InputError(f"dictionary: it is empty, of shape {atoms.shape}")
    if descriptors.shape[1] != atoms.shape[1]:
        widths = f"{descriptors.shape[1]} columns, but the dictionary has {atoms.shape[1]}"
        raise InputError(f"X: it has {widths}; rows of the dictionary are atoms")
    if not isinstance(alpha, Real) or not 0 < alpha < np.inf:
        raise InputError(f"alpha: {alpha!r} is not a positive number")
    codes = Lasso(atoms, alpha)(descriptors)
    matrix = csr_matrix(tuple(codes), shape=(len(descriptors), len(atoms)))
    matrix.sort_indices()
    return matrix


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


class Lasso:
    """A dictionary (rows are atoms) made ready for coding. Safe to call from several threads."""

    def __init__(self, atoms: Array, alpha: float) -> None:
        # Dividing the atoms and alpha by a number multiplies the codes by it, and changes no more.
        self._atoms = atoms.astype(np.float64, order="C")
        self._longest = float(np.linalg.norm(self._atoms, axis=1).max()) or 1.0
        self._atoms /= self._longest
        self._alpha = float(alpha) / self._longest
        self._quickly = WorkingSet(self._atoms, self._alpha)

    def __call__(self, descriptors: Array) -> Codes:
        """The signed codes, of the descriptors' own dtype."""
        firsts = range(0, max(len(descriptors), 1), _PIECE)
        pieces = [self._code(descriptors[first : first + _PIECE]) for first in firsts]
        values, atoms, sizes = map(np.concatenate, zip(*pieces, strict=True))
        return Codes(values, atoms, np.append(0, sizes.cumsum()))

    def _code(self, descriptors: Array) -> tuple[Array, Array, Array]:
        """The rows' coefficients end to end, their atoms, and the number in each row."""
        values, atoms, sizes = self._quickly(descriptors)
        values = values.astype(descriptors.dtype, copy=False)
        unsolved = np.flatnonzero(sizes == UNSOLVED)
        if len(unsolved):
            rest = descriptors[unsolved]
            more_values, more_atoms, more_sizes = solve_exactly(rest, self._atoms, self._alpha)
            places = np.repeat(np.maximum(sizes, 0).cumsum()[unsolved], more_sizes)
            values = np.insert(values, places, more_values)
            atoms = np.insert(atoms, places, more_atoms)
            sizes[unsolved] = more_sizes
        return values / self._longest, atoms, sizes


def _checked(name: str, rows: Any) -> Array:
    """A matrix of finite numbers, as float32 if it is so already and otherwise as float64."""
    try:
        matrix = np.asarray(rows)
    except ValueError as error:
        raise InputError(f"{name}: its rows differ in length") from error
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"{name}: expected a dense array of real numbers, but got {matrix.dtype}")
    if matrix.ndim != 2:
        raise InputError(f"{name}: expected rows x columns, but its shape is {matrix.shape}")
    if matrix.dtype != np.float32:
        matrix = matrix.astype(np.float64, copy=False)
    if not -_LARGEST < matrix.min(initial=0) <= matrix.max(initial=0) < _LARGEST:
        raise InputError(f"{name}: it holds NaN, infinity or a value beyond ±{_LARGEST:g}")
    return matrix
