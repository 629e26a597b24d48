"""Many L2-penalised linear problems on the same rows at once, by Newton's method.

Each column w of the weights minimises ½‖w‖² + Σ cost · loss(y · wᵀx). scikit-learn reaches the
same optimum, but one problem at a time and from scratch, and tuning asks for about a hundred fits
a class. Here the problems advance side by side, as products of matrices, from a given start.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from siftlab.arrays import Array

#: From the margins y · wᵀx to the loss of each, with its first and second derivatives.
Loss: TypeAlias = Callable[[Array], tuple[Array, Array, Array]]

#: The objective is 1-strongly convex, so a gradient this short, relative to the weights, also
#: bounds their relative error.
TOLERANCE = 1e-3
MAX_STEPS = 200
MAX_HALVINGS = 40
DIRECTION_TOLERANCE = 0.1
#: The preconditioner is I + this share of the loss's diagonal: few rows bend the loss near the
#: optimum, and the full diagonal would scatter the many eigenvalues that are 1.
DIAGONAL_SHARE = 0.01
#: Where the loss bends on no more rows than this, a direct solve beats conjugate gradients.
FEW_ROWS = 80


def minimise(loss: Loss, rows: Array, signs: Array, costs: Array, start: Array) -> Array:
    """The weights, features x problems. `signs` (y) and `costs` are rows x problems."""
    solution, squares = start.copy(), rows**2
    unsolved = np.arange(start.shape[1])
    for _ in range(MAX_STEPS):
        weights, sign, cost = solution[:, unsolved], signs[:, unsolved], costs[:, unsolved]
        margins = sign * (rows @ weights)
        value, slope, curvature = loss(margins)
        gradient = weights + rows.T @ (cost * sign * slope)
        going = _dot(gradient, gradient) > TOLERANCE**2 * _dot(weights, weights)
        if not going.any():
            break
        direction = _newton_direction(rows, squares, cost * curvature, gradient, going)

        # Halve each problem's step until its objective falls by enough (Armijo's rule).
        objective = _dot(weights, weights) / 2 + _dot(cost, value)
        descent, shift = _dot(gradient, direction), sign * (rows @ direction)
        step = np.ones(len(unsolved))
        for _ in range(MAX_HALVINGS):
            moved = weights + step * direction
            reached = _dot(moved, moved) / 2 + _dot(cost, loss(margins + step * shift)[0])
            too_long = going & (reached > objective + 0.01 * step * descent)
            if not too_long.any():
                break
            step[too_long] /= 2
        solution[:, unsolved] = moved
        unsolved = unsolved[going & (reached < objective)]  # rounding can halt a problem first
    return solution


def _newton_direction(
    rows: Array, squares: Array, curvature: Array, gradient: Array, going: Array
) -> Array:
    """Solve (I + Xᵀ diag(curvature) X) d = −gradient for the problems that are `going`."""
    direction = np.zeros_like(gradient)
    few = np.count_nonzero(curvature, axis=0) <= min(FEW_ROWS, len(gradient))
    for problem in np.flatnonzero(going & few):
        direction[:, problem] = _solve_by_rows(rows, curvature[:, problem], gradient[:, problem])
    rest = going & ~few
    direction[:, rest] = _conjugate_gradients(rows, squares, curvature[:, rest], gradient[:, rest])
    return direction


def _solve_by_rows(rows: Array, curvature: Array, gradient: Array) -> Array:
    """Exactly, by Woodbury's identity: (I + BᵀB)⁻¹ = I − Bᵀ (I + B Bᵀ)⁻¹ B."""
    bent = np.flatnonzero(curvature)
    scaled = np.sqrt(curvature[bent, None]) * rows[bent]
    system = scaled @ scaled.T + np.eye(len(bent))
    return np.linalg.solve(system, scaled @ gradient) @ scaled - gradient


def _conjugate_gradients(rows: Array, squares: Array, curvature: Array, gradient: Array) -> Array:
    """Roughly, for all problems side by side."""
    preconditioner = 1 + DIAGONAL_SHARE * (squares.T @ curvature)
    direction, residual = np.zeros_like(gradient), -gradient
    search = residual / preconditioner
    error = _dot(residual, search)
    enough = DIRECTION_TOLERANCE**2 * error
    for _ in range(2 * len(gradient)):
        going = error > enough
        if not going.any():
            break
        bent = search + rows.T @ (curvature * (rows @ search))
        step = going * error / np.where(going, _dot(search, bent), 1)
        direction += step * search
        residual -= step * bent
        scaled = residual / preconditioner
        previous, error = error, _dot(residual, scaled)
        search = scaled + going * error / np.where(going, previous, 1) * search
    return direction


def _dot(left: Array, right: Array) -> Array:
    """Column by column."""
    return np.einsum("ij,ij->j", left, right)
