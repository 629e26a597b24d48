"""The lasso in double precision, for any dictionary: an active-set method on its Gram matrix.

A code u is optimal when every atom's correlation with the residual, c = Bx - Gu, equals
alpha * sign(u) on the support and lies within [-alpha, alpha] off it. The atom that breaks this
most is given a growing coefficient, while the support's coefficients move so as to keep their own
correlations as they are. An atom whose coefficient reaches zero leaves. The new atom joins the
Cholesky factor only once its correlation is down to alpha, so a copy or a combination of the
support's atoms pushes one of them out first, and the factor is never singular.
"""

from typing import NamedTuple

import numpy as np

from siftlab.arrays import Array
from siftlab.jit import kernel
from siftlab.simd import inlined

#: Rounding noise, as a share of the largest correlation that an atom could have.
_NOISE = 1e-12


class _Memory(NamedTuple):
    gram: Array  # a row is filled when its atom first enters: one descriptor needs very few
    known: Array  # which rows are filled
    residual: Array  # each atom's correlation with the residual
    factor: Array
    signs: Array
    direction: Array


def solve_exactly(
    descriptors: Array, dictionary: Array, alpha: float
) -> tuple[Array, Array, Array]:
    """The codes' coefficients end to end, their atoms, and each code's size."""
    descriptors = descriptors.astype(np.float64)
    shape = len(descriptors), min(dictionary.shape)
    values, atoms = np.empty(shape), np.empty(shape, np.int32)
    sizes = np.empty(len(descriptors), np.int64)
    noise = _NOISE * np.outer(
        np.linalg.norm(descriptors, axis=1), np.linalg.norm(dictionary, axis=1)
    )
    gram = np.empty((len(dictionary), len(dictionary)))
    known, residual = np.zeros(len(dictionary), np.bool_), np.empty(len(dictionary))
    factor, (signs, direction) = np.empty((shape[1] + 1, shape[1] + 1)), np.empty((2, shape[1]))
    memory = _Memory(gram, known, residual, factor, signs, direction)
    _solve_rows(dictionary, descriptors @ dictionary.T, noise, alpha, memory, values, atoms, sizes)
    used = np.arange(shape[1]) < sizes[:, None]
    return values[used], atoms[used], sizes


@kernel(_nrt=False)
def _solve_rows(
    dictionary: Array,
    correlations: Array,
    noise: Array,
    alpha: float,
    memory: _Memory,
    values: Array,
    atoms: Array,
    sizes: Array,
) -> None:
    """Write each row's support to `atoms[row, :sizes[row]]`, and its coefficients to `values`."""
    gram, known, residual, factor, signs, direction = memory
    for row in range(len(correlations)):
        code, support, size = values[row], atoms[row], np.int64(0)
        # Each step lowers the objective, so only rounding could make the steps go round in circles.
        for _ in range(100 * (len(code) + 10)):
            atom = _worst_atom(
                gram, correlations[row], code, support, size, noise[row], alpha, residual
            )
            if atom < 0:
                break
            if not known[atom]:
                _fill_row(dictionary, atom, gram[atom])
                known[atom] = True
            size = _enter(
                gram, atom, residual[atom], alpha, code, support, signs, size, factor, direction
            )
        sizes[row] = size


@kernel(fastmath={"reassoc", "contract"}, _nrt=False)
def _fill_row(dictionary: Array, atom: int, overlaps: Array) -> None:
    for other in range(len(dictionary)):
        total = 0.0
        for axis in range(dictionary.shape[1]):
            total += dictionary[atom, axis] * dictionary[other, axis]
        overlaps[other] = total


@inlined
def _worst_atom(
    gram: Array,
    correlations: Array,
    code: Array,
    support: Array,
    size: int,
    noise: Array,
    alpha: float,
    residual: Array,
) -> int:
    """Set `residual` to Bx - Gu; return the unused atom furthest beyond alpha, or -1."""
    for atom in range(len(gram)):
        residual[atom] = correlations[atom]
    for slot in range(size):
        overlaps, value = gram[support[slot]], code[slot]
        for atom in range(len(gram)):
            residual[atom] -= value * overlaps[atom]
    # A copy of an atom in use shares its rounding error, and must not take turns with it.
    bound = alpha
    for slot in range(size):
        bound = max(bound, abs(residual[support[slot]]))
    worst, excess = -1, 0.0
    for atom in range(len(gram)):
        if abs(residual[atom]) - bound - noise[atom] > excess:
            worst, excess = atom, abs(residual[atom]) - bound - noise[atom]
    return worst


@inlined
def _enter(
    gram: Array,
    atom: int,
    correlation: float,
    alpha: float,
    code: Array,
    support: Array,
    signs: Array,
    size: int,
    factor: Array,
    direction: Array,
) -> int:
    """Grow the atom's coefficient until its correlation is alpha; return the support's new size."""
    sign = 1.0 if correlation > 0 else -1.0
    excess, grown = abs(correlation) - alpha, 0.0
    while True:
        curvature = _project(gram[atom], atom, support, size, factor, direction)
        independent = curvature > 0 and size < len(code)
        step, leaving = excess / curvature if independent else np.inf, -1
        for slot in range(size):
            shrinking = sign * signs[slot] * direction[slot]
            if shrinking > 0 and abs(code[slot]) < step * shrinking:
                step, leaving = abs(code[slot]) / shrinking, slot
        if leaving < 0 and not independent:
            return size  # nothing limits the step, so the excess was rounding error
        for slot in range(size):
            code[slot] -= step * sign * direction[slot]
        grown += step
        if leaving < 0:
            factor[size, size] = np.sqrt(curvature)
            code[size], support[size], signs[size] = sign * grown, atom, sign
            return size + 1
        excess -= step * curvature
        size -= 1
        for slot in range(leaving, size):
            code[slot], signs[slot] = code[slot + 1], signs[slot + 1]
            support[slot] = support[slot + 1]
        _delete_row(factor, leaving, size)


@inlined
def _project(
    overlaps: Array, atom: int, support: Array, size: int, factor: Array, direction: Array
) -> float:
    """Write an atom as a combination of the support's; return the squared length left over.

    Row `size` of the factor receives the entries that it needs should the atom join.
    """
    left_over = overlaps[atom]
    for slot in range(size):
        total = overlaps[support[slot]]
        for earlier in range(slot):
            total -= factor[slot, earlier] * factor[size, earlier]
        direction[slot] = factor[size, slot] = total / factor[slot, slot]
        left_over -= direction[slot] * direction[slot]
    for slot in range(size - 1, -1, -1):
        direction[slot] /= factor[slot, slot]
        for earlier in range(slot):
            direction[earlier] -= factor[slot, earlier] * direction[slot]
    return max(left_over, 0.0)


@inlined
def _delete_row(factor: Array, deleted: int, size: int) -> None:
    """Close the gap, and make the `size` remaining rows triangular again by Givens rotations."""
    for row in range(deleted, size):
        for column in range(row + 2):
            factor[row, column] = factor[row + 1, column]
    for column in range(deleted, size):
        length = np.hypot(factor[column, column], factor[column, column + 1])
        cosine, sine = factor[column, column] / length, factor[column, column + 1] / length
        for row in range(column, size):
            left, right = factor[row, column], factor[row, column + 1]
            factor[row, column] = cosine * left + sine * right
            factor[row, column + 1] = cosine * right - sine * left
