"""The fast lasso: solve over a few likely atoms, then prove that no other atom is wanted.

A round estimates every atom's correlation with the residual in int16, takes the strongest again
in float32, and solves the lasso over the best of these and the support (slots.py). Once no estimate
stands out, a round takes every atom that the error's bound leaves in doubt, and so can vouch for
the code by its duality gap. A code that it cannot vouch for is reported as UNSOLVED.

The longest atom has length 1.
"""

from typing import Any, NamedTuple

import numpy as np

from siftlab.arrays import Array
from siftlab.coding.estimates import (
    BLOCK,
    SPAN,
    WIDTH,
    Estimates,
    RoundedAtoms,
    exact_products,
    list_reaching,
)
from siftlab.coding.slots import ALL_SLOTS, GRAM_SCALE, SLOTS, STATE, UNSOLVED, solve_slots
from siftlab.jit import kernel
from siftlab.simd import (
    aligned_zeros,
    at_least,
    bit_count,
    high_product,
    inlined,
    larger,
    largest,
    load,
    lowest_bit,
    magnitude,
    multiply_add,
    store,
    total,
    zeros,
)

#: How far an objective may lie above the optimum: 1e-5, less room for float32's rounding.
_GAP = 9e-6
#: How far a correlation may miss its optimality condition, as a share of alpha.
_TOLERANCE = 5e-5
#: With a smaller alpha or a longer descriptor, float32 cannot resolve those two.
_LEAST_ALPHA, _LONGEST = 0.004, 4.0
_LARGEST_WEIGHT = 32_760  # a coefficient, times its descriptor's scale, must fit an int16
#: What each atom of the support adds to an estimate's error, in units of the last place.
_ROUNDING = 3

# These affect the speed alone.
_ROUNDS = 12
_PEAKS = 22  # about this many candidates are taken in an early round
_FIRST_SLACK = 0.15  # the first round's atoms are a rough guess, not worth solving finely
_STANDS_OUT = 0.6  # an estimate this share of the error's bound above alpha is seldom an error


class _Scratch(NamedTuple):
    strengths: Array  # int16: each atom's estimated |correlation|
    weights: Array  # int16: the support's coefficients
    starts: Array  # where the support's rows of the Gram matrix begin
    residual: Array
    candidates: Array  # uint32
    correlations: Array  # the candidates'


class WorkingSet:
    """Atoms, the longest of length 1, made ready. Safe to call from several threads."""

    def __init__(self, atoms: Array, alpha: float) -> None:
        self._alpha = alpha
        self._atoms = RoundedAtoms(atoms)
        exact, count = self._atoms.exact[:-1], self._atoms.count
        # The spare columns serve the blank atom, and keep rows from sharing the cache's sets.
        self._gram = aligned_zeros((count, count + WIDTH), np.int16)
        for first in range(0, count, 2 * SPAN):
            end = first + 2 * SPAN
            products = (exact[first:end] * GRAM_SCALE) @ exact[:end].T
            self._gram[first:end, :end] = np.rint(products, out=products)
            self._gram[:first, first:end] = self._gram[first:end, :first].T

    def __call__(self, descriptors: Array) -> tuple[Array, Array, Array]:
        """The codes' coefficients end to end, their atoms, and each code's size or UNSOLVED."""
        values = np.empty(len(descriptors) * SLOTS, np.float32)
        atoms, written = np.empty(len(values), np.int32), 0
        sizes = np.full(len(descriptors), UNSOLVED)
        if self._alpha >= _LEAST_ALPHA:
            lengths = np.sqrt(np.einsum("ij,ij->i", descriptors, descriptors), dtype=np.float64)
            sizes[lengths <= self._alpha] = 0  # no correlation can exceed the descriptor's length
            rows = np.flatnonzero((self._alpha < lengths) & (lengths <= _LONGEST))
            problem = self._atoms.exact, self._gram, self._alpha
            memory = self._scratch(), aligned_zeros((1,), STATE)
            for first in range(0, len(rows), BLOCK):
                block = rows[first : first + BLOCK]
                estimates = self._atoms.estimate(descriptors[block])
                outputs = values[written:], atoms[written:], sizes
                written += _solve_rows(block, estimates, *problem, *memory, *outputs)
        return values[:written], atoms[:written], sizes

    def _scratch(self) -> _Scratch:
        return _Scratch(
            aligned_zeros((self._atoms.count,), np.int16),
            np.zeros(SLOTS, np.int16),
            np.zeros(SLOTS, np.int64),
            aligned_zeros(self._atoms.exact.shape[1:], np.float32),
            *self._atoms.empty_list(),
        )


@kernel(_nrt=False)
def _solve_rows(
    rows: Array,
    estimates: Estimates,
    dictionary: Array,
    gram: Array,
    alpha: float,
    scratch: _Scratch,
    state: Array,
    values: Array,
    atoms: Array,
    sizes: Array,
) -> int:
    """Write the codes of the estimated rows, and return the number of coefficients written."""
    slots, written = state[0], 0
    for index in range(len(rows)):
        support = _solve(estimates, index, dictionary, gram, np.float32(alpha), scratch, slots)
        if support != UNSOLVED:
            sizes[rows[index]] = bit_count(support)
            while support:
                slot = lowest_bit(support)
                support &= support - 1
                values[written], atoms[written] = slots.code[slot], slots.atoms[slot]
                written += 1
    return written


@inlined
def _solve(
    estimates: Estimates,
    row: int,
    dictionary: Array,
    gram: Array,
    alpha: float,
    scratch: _Scratch,
    slots: Any,
) -> int | np.int64:
    """Leave one descriptor's code in the slots, and return its support."""
    scale, error = estimates.scales[row], estimates.errors[row]
    store(slots.code, 0, zeros(SLOTS, np.float32))
    store(slots.signs, 0, zeros(SLOTS, np.float32))
    support, settled = np.int64(0), False
    for turn in range(_ROUNDS):
        if (
            support == UNSOLVED
            or largest(magnitude(load(slots.code, 0, SLOTS))) * scale >= _LARGEST_WEIGHT
        ):
            break
        peaks = _estimate_strengths(estimates.products[row], scale, gram, support, scratch, slots)
        thorough = settled or largest(peaks) <= (alpha + _STANDS_OUT * error) * scale
        in_doubt = int((alpha - error) * scale) - _ROUNDING * bit_count(support)
        count = _find_candidates(in_doubt if thorough else _cut_off(peaks), support, scratch, slots)
        if support or thorough:
            _subtract_code(estimates.descriptors[row], dictionary, support, scratch.residual, slots)
            strongest = _correlate(dictionary, count, support, scratch, slots)
        else:
            strongest = _guess_correlations(estimates.products[row], scale, count, scratch)
        settled = strongest <= alpha * (1 + _TOLERANCE)
        if thorough and settled and _is_optimal(alpha, strongest, slots):
            return support
        _fill_slots(count, strongest, len(gram), support, scratch, slots)
        slack = alpha * np.float32(_TOLERANCE / 2 if turn or thorough else _FIRST_SLACK)
        support = solve_slots(gram, support, alpha, slack, slots)
    return UNSOLVED


@inlined
def _estimate_strengths(
    products: Array, scale: float, gram: Array, support: int, scratch: _Scratch, slots: Any
) -> Any:
    """Estimate |Bx − Gu| for every atom, and return the largest in each lane."""
    size = bit_count(support)
    for entry in range(size):
        slot = lowest_bit(support)
        support &= support - 1
        scratch.weights[entry] = np.int32(np.rint(slots.code[slot] * scale * (2**15 / GRAM_SCALE)))
        scratch.starts[entry] = slots.atoms[slot] * gram.shape[1]
    peaks = zeros(SPAN, np.int16)
    for first in range(0, len(products), SPAN):
        half = zeros(SPAN, np.int16)
        for entry in range(size):
            overlaps = load(gram, scratch.starts[entry] + first, SPAN)
            half = half + high_product(scratch.weights[entry], overlaps)
        strengths = magnitude(load(products, first, SPAN) - half - half)
        store(scratch.strengths, first, strengths)
        peaks = larger(strengths, peaks)
    return peaks


@inlined
def _cut_off(peaks: Any) -> np.int64:
    """By bisection, a strength that `_PEAKS` of the lanes reach, or nearly as many."""
    level = np.int64(largest(peaks))
    step = level >> 2
    for _ in range(7):
        level -= step * (bit_count(at_least(peaks, level - step)) <= _PEAKS)
        step >>= 1
    return level


@inlined
def _find_candidates(level: int, support: int, scratch: _Scratch, slots: Any) -> int:
    """List the atoms whose strength reaches a level, then the support's; count the former."""
    rest = support
    while rest:
        scratch.strengths[slots.atoms[lowest_bit(rest)]] = -1
        rest &= rest - 1
    count = list_reaching(scratch.strengths, max(level, 0), scratch.candidates)
    for place in range(count, count + bit_count(support)):
        scratch.candidates[place] = slots.atoms[lowest_bit(support)]
        support &= support - 1
    return count


@inlined
def _guess_correlations(products: Array, scale: float, count: int, scratch: _Scratch) -> np.float32:
    """Let the estimates stand in for `_correlate`, as is good enough for a first guess."""
    unit, strongest = np.float32(1) / scale, np.float32(0)
    for entry in range(count):
        scratch.correlations[entry] = products[scratch.candidates[entry]] * unit
        strongest = max(strongest, abs(scratch.correlations[entry]))
    return strongest


@inlined
def _subtract_code(
    descriptor: Array, dictionary: Array, support: int, residual: Array, slots: Any
) -> None:
    """Set the residual to x − Bu."""
    for first in range(0, len(residual), WIDTH):
        lanes, rest = load(descriptor, first, WIDTH), support
        while rest:
            slot = lowest_bit(rest)
            rest &= rest - 1
            atom = load(dictionary, slots.atoms[slot] * len(residual) + first, WIDTH)
            lanes = multiply_add(-slots.code[slot], atom, lanes)
        store(residual, first, lanes)


@inlined
def _correlate(dictionary: Array, count: int, support: int, scratch: _Scratch, slots: Any) -> float:
    """Take the listed atoms' products with the residual, and return the largest magnitude."""
    listed, found, end = scratch.candidates, scratch.correlations, count + bit_count(support)
    strongest = exact_products(dictionary, scratch.residual, listed, end, found)
    for entry in range(count, end):
        slots.correlations[lowest_bit(support)] = found[entry]
        support &= support - 1
    return strongest


@inlined
def _is_optimal(alpha: float, strongest: float, slots: Any) -> bool:
    """Whether the support's correlations c are at alpha * sign(u), and the duality gap is small.

    The residual times alpha / m is feasible in the dual, for m = max(alpha, strongest). That bounds
    the gap by m ‖u‖₁ − u·c, but for a term in the square of the tolerance.
    """
    signs, correlations = load(slots.signs, 0, SLOTS), load(slots.correlations, 0, SLOTS)
    imbalance = largest(magnitude((correlations - signs * alpha) * signs))
    gap = total((signs * max(alpha, strongest) - correlations) * load(slots.code, 0, SLOTS))
    return imbalance <= alpha * _TOLERANCE and gap <= _GAP


@inlined
def _fill_slots(
    count: int, strongest: float, blank: int, support: int, scratch: _Scratch, slots: Any
) -> None:
    """Put the strongest candidates in the free slots, and the blank atom in any left over."""
    listed, found = scratch.candidates, scratch.correlations
    free = ALL_SLOTS & ~support
    if count > bit_count(free):
        count = _keep_strongest(count, bit_count(free), strongest, scratch)
    listed[count], found[count] = blank, 0
    for entry in range(bit_count(free)):
        slot, place = lowest_bit(free), min(entry, count)
        free &= free - 1
        slots.atoms[slot], slots.correlations[slot] = listed[place], found[place]


@inlined
def _keep_strongest(count: int, wanted: int, strongest: np.float32, scratch: _Scratch) -> int:
    """Drop the candidates below a level that bisection finds; return how many remain."""
    listed, found = scratch.candidates, scratch.correlations
    store(found, count, zeros(WIDTH, np.float32))
    level, step = strongest, strongest * np.float32(0.25)
    for _ in range(7):
        reaching = 0
        for first in range(0, count, WIDTH):
            reaching += bit_count(at_least(magnitude(load(found, first, WIDTH)), level - step))
        level -= step * np.float32(reaching <= wanted)
        step *= np.float32(0.5)
    kept = 0
    for entry in range(count):
        atom, correlation = listed[entry], found[entry]
        listed[np.uint64(kept)], found[np.uint64(kept)] = atom, correlation
        kept += abs(correlation) >= level
    return kept
