"""The squared-hinge SVM from a Gram matrix K, by Newton's method (see `one_vs_all`).

If the rows S inside the margin were known, their coefficients would solve the linear system

    (K[S, S] + 1 + diag(ridges[S])) a = y[S],

the 1 being the regularised bias. Each Newton step guesses S from the present solution and solves
that system. Quick, rough steps nearly always reach the optimum; exact ones take over where they do
not. Few rows matter to a class, so the steps run on a working set, renewed until no other row is
inside the margin.

Only numpy is used: loading compiled kernels would cost as much as a fit.
"""

import warnings

import numpy as np

from siftlab.arrays import Array
from siftlab.classifiers.interface import Decision, Training
from siftlab.classifiers.one_vs_all import NOT_CONVERGED, Problems, decision
from siftlab.classifiers.vectors import CACHED_VALUES, Vectors, runs
from siftlab.parallel import parallel_map

TOLERANCE = 1e-4  # on the optimality conditions, in units of the margin
ROUGH = 3e-2  # the same, while the working set still misses a row by FAR or more
FAR = 0.3
ROUNDING = float(np.finfo(np.float32).eps)
FIRST_NEGATIVES = 250
NEAR_MARGIN = 1.05  # a row with y * response below this joins the working set
GROWTH = 1.5  # the most that a working set may be, in support vectors
FORCING = 0.1  # how far a Newton step's conjugate gradients reduce the residual
MAX_ROUNDS = 50
QUICK_STEPS = 25
SAFE_STEPS = 200
HALVINGS = 40
TEST_ROWS = 8192  # scored at once


def solve(vectors: Vectors, kernel: str, problems: Problems, threads: int) -> tuple[Vectors, Array]:
    """The support vectors, and their coefficients a (trained classes x support vectors)."""
    gram = vectors.gram(kernel=kernel, threads=threads)
    gram += 1
    coefficients = problems.per_class(_solve_in_rounds(gram, problems, threads))
    support = np.flatnonzero(coefficients.any(axis=0))
    return vectors.take(support), coefficients[:, support]


def respond(
    support: Vectors, coefficients: Array, vectors: Vectors, kernel: str, threads: int
) -> Array:
    """rows x trained classes: the sum of a * (k(support vector, x) + 1)."""
    responses = np.empty((len(vectors), len(coefficients)), np.float32)
    for rows in runs(len(vectors), TEST_ROWS):
        responses[rows] = (coefficients @ support.gram(vectors.take(rows), kernel, threads)).T
    return responses + coefficients.sum(axis=1)


def holdout(
    data: Training, test: Vectors, kernel: str, problems: Problems, threads: int
) -> Decision:
    """Fit and score through Gram matrices alone."""
    support, coefficients = solve(data.vectors, kernel, problems, threads)
    return decision(respond(support, coefficients, test, kernel, threads), problems.trained)


def _solve_in_rounds(gram: Array, problems: Problems, threads: int) -> Array:
    """Solve each problem on its working set, then check all rows by one matrix product."""
    signs, largest = problems.signs.astype(np.float32), gram.diagonal().max()
    # A ridge below the rounding error of K could leave the system without a solution.
    ridges = np.maximum(problems.ridges, ROUNDING * largest * len(gram) ** 0.5).astype(np.float32)
    coefficients = np.zeros_like(signs)
    watched = _first_working_sets(gram, signs > 0)
    tolerances = np.full(len(signs), ROUGH)

    def improve(problem: int) -> None:
        rows = np.flatnonzero(watched[problem])
        task = _square(gram, rows), signs[problem, rows], ridges[rows], coefficients[problem, rows]
        found = _quick_newton(*task, float(tolerances[problem]))
        coefficients[problem, rows] = _safe_newton(*task) if found is None else found

    unsolved = np.arange(len(signs))
    for _ in range(MAX_ROUNDS):
        list(parallel_map(improve, unsolved.tolist(), threads))
        found = coefficients[unsolved]
        margins = signs[unsolved] * (found @ gram)
        missed = np.where(watched[unsolved], 0, 1 - margins).max(axis=1)
        solved = np.maximum(missed, tolerances[unsolved]) <= TOLERANCE
        tolerances[unsolved[missed < FAR]] = TOLERANCE
        watched[unsolved] = _renewed_working_sets(margins, found != 0)
        unsolved = unsolved[~solved]
        if not len(unsolved):
            break
    else:
        warnings.warn(NOT_CONVERGED, stacklevel=2)
    return coefficients


def _first_working_sets(gram: Array, members: Array) -> Array:
    """problems x rows, bool: each class, and the other rows that are most like it."""
    sizes = members.sum(axis=1)
    likeness = (members / sizes[:, None] - 1 / len(gram)).astype(np.float32) @ gram
    likeness[members] = np.inf
    return _lowest(-likeness, 2 * sizes + FIRST_NEGATIVES)


def _renewed_working_sets(margins: Array, support: Array) -> Array:
    """The support vectors and the rows near the margin, worst first: most leave it unaided."""
    counts = (GROWTH * support.sum(axis=1)).astype(int) + FIRST_NEGATIVES // 2
    return support | (margins < NEAR_MARGIN) & _lowest(np.where(support, -np.inf, margins), counts)


def _lowest(values: Array, counts: Array) -> Array:
    """Marks the lowest `counts[i]` values of each row i, and any that tie with them."""
    last = np.minimum(counts, values.shape[1]) - 1
    return values <= np.sort(values)[np.arange(len(values)), last, None]


def _square(gram: Array, rows: Array) -> Array:
    """gram[rows][:, rows], without the whole band in between."""
    square = np.empty((len(rows), len(rows)), np.float32)
    for run in runs(len(rows), CACHED_VALUES // len(gram)):
        gram[rows[run]].take(rows, axis=1, out=square[run], mode="clip")  # "raise" would buffer
    return square


def _quick_newton(
    gram: Array, signs: Array, ridges: Array, start: Array, tolerance: float
) -> Array | None:
    """The optimum for these rows alone, by full steps on roughly solved systems, or None.

    A row leaves S when its coefficient takes the wrong sign, and joins when it is inside the
    margin by the tolerance: any nearer, and rough solutions would move it in and out for ever.
    """
    coefficients, noise = start, 4 * ROUNDING * gram.diagonal().max()
    solved = np.zeros(len(signs), bool)  # the last S, if solved in full: the rest is rounding
    for _ in range(QUICK_STEPS):
        residual = signs - gram @ coefficients - ridges * coefficients
        reachable = max(tolerance, noise * np.linalg.norm(coefficients))
        wrong = signs * coefficients < 0
        inside = ~wrong & ((coefficients != 0) | (signs * residual >= reachable))
        violation = np.abs(residual * inside).max()
        if not wrong.any() and (violation < reachable or np.array_equal(inside, solved)):
            return coefficients
        enough = max(FORCING * violation, reachable / 2)
        found = _conjugate_gradients(gram, signs, ridges, inside, coefficients * inside, enough)
        if found is None:
            break
        coefficients, solved = found, inside & (enough < reachable)
    return None


def _conjugate_gradients(
    gram: Array, signs: Array, ridges: Array, inside: Array, start: Array, enough: float
) -> Array | None:
    """Solve the system of the rows `inside` until no residual is above `enough`.

    None once that has cost as much as solving it directly.
    """
    if not inside.any():
        return start
    solution, mask = start, inside.astype(np.float32)
    residual = mask * (signs - gram @ start - ridges * start)
    # The bias and the vectors' mean give the system one eigenvalue far above the rest, on which
    # float32 would spend steps again and again. The preconditioner takes it down to their level.
    strong = mask * (gram @ mask)
    eigenvalue = strong @ strong / strong.sum()
    level = (gram.diagonal() + ridges).mean()
    strong *= np.sqrt(max(1 - level / eigenvalue, 0) / (strong @ strong))
    search, error = np.zeros_like(start), np.inf
    for _ in range(20 + len(gram) // 4):
        if np.abs(residual).max() <= enough:
            return solution
        scaled = residual - (strong @ residual) * strong
        previous, error = error, residual @ scaled
        search = scaled + error / previous * search
        bent = mask * (gram @ search) + ridges * search
        length = error / (search @ bent)
        solution, residual = solution + length * search, residual - length * bent
    return None


def _safe_newton(gram: Array, signs: Array, ridges: Array, start: Array) -> Array:
    """The same optimum by exact solutions and a line search, which cannot cycle."""
    gram, coefficients = gram.astype(np.float64), start.astype(np.float64)

    def objective(candidate: Array) -> float:
        responses = gram @ candidate
        return float(
            candidate @ responses + np.maximum(1 - signs * responses, 0) ** 2 @ (1 / ridges)
        )

    for _ in range(SAFE_STEPS):
        inside = signs * (gram @ coefficients) < 1
        target = np.zeros(len(signs))
        system = gram[np.ix_(inside, inside)]
        system[np.diag_indices_from(system)] += ridges[inside]
        target[inside] = np.linalg.solve(system, signs[inside])
        slack = 1 - signs * (gram @ target)
        if np.where(inside, -slack / ridges, slack).max() < TOLERANCE:
            return target
        present = objective(coefficients)
        for _ in range(HALVINGS):
            if objective(target) < present:
                break
            target = (coefficients + target) / 2
        coefficients = target
    warnings.warn(NOT_CONVERGED, stacklevel=2)
    return coefficients
