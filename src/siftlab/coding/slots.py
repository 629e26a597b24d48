"""The lasso over at most 32 atoms, each in a slot, so that a row of the problem is one vector.

The method is that of active_set.py, in float32, and with the inverse of the support's Gram matrix
in place of its Cholesky factor: a triangular solve cannot use all lanes at once. A set of slots,
such as the support, is an integer with one bit for each.
"""

from typing import Any

import numpy as np

from siftlab.arrays import Array
from siftlab.simd import (
    as_floats,
    at_least,
    gather,
    inlined,
    largest,
    load,
    lowest_bit,
    magnitude,
    multiply_add,
    store,
    total,
    zeros,
)

SLOTS = 32
ALL_SLOTS = (1 << SLOTS) - 1
UNSOLVED = -1  # in place of a support
GRAM_SCALE = 32767  # the Gram matrix is kept as int16, times this
#: An atom whose squared sine to the support's span is below this is left to double precision.
_DEPENDENT = 1e-4

#: One record, so that a step reaches every field from a single address.
STATE = np.dtype(
    [
        ("atoms", np.uint32, SLOTS),
        ("code", np.float32, SLOTS),
        ("signs", np.float32, SLOTS),  # 0 off the support
        ("correlations", np.float32, SLOTS),  # with the residual; while solving, 0 on the support
        ("direction", np.float32, SLOTS),
        ("overlaps", np.float32, (SLOTS, SLOTS)),  # the support's rows of the Gram matrix
        ("inverse", np.float32, (SLOTS, SLOTS)),  # its rows too; 0 in the other columns
    ],
    align=True,
)


@inlined
def solve_slots(gram: Array, support: int, alpha: float, slack: float, slots: Any) -> int:
    """Improve the code until no slot's correlation exceeds alpha + slack; return the support."""
    rest = support
    while rest:
        _fetch_overlaps(gram, lowest_bit(rest), slots)
        rest &= rest - 1
    support = _rebalance(support, alpha, slots)
    for _ in range(2 * SLOTS):
        strengths = magnitude(load(slots.correlations, 0, SLOTS))
        strongest = largest(strengths)
        if support == UNSOLVED or not strongest > alpha + slack:
            break
        slot = lowest_bit(at_least(strengths, strongest))
        _fetch_overlaps(gram, slot, slots)
        support = _enter(slot, support, alpha, slots)
    return support


@inlined
def _fetch_overlaps(gram: Array, slot: int, slots: Any) -> None:
    overlaps = gather(gram, slots.atoms[slot] * gram.shape[1], slots.atoms, SLOTS)
    store(slots.overlaps, slot * SLOTS, as_floats(overlaps) * (1 / GRAM_SCALE))


@inlined
def _rebalance(support: int, alpha: float, slots: Any) -> int:
    """Bring the support's correlations back to alpha * sign, from where estimates left them."""
    whole = np.float32(1)
    while True:
        signs, correlations = load(slots.signs, 0, SLOTS), load(slots.correlations, 0, SLOTS)
        store(slots.direction, 0, signs * alpha - correlations)
        direction = _combine(slots.inverse, slots.direction, support)
        store(slots.direction, 0, direction)
        step, leaving = _limit(whole, whole, support, slots)
        store(slots.code, 0, load(slots.code, 0, SLOTS) - direction * step)
        correlations = correlations + _combine(slots.overlaps, slots.direction, support) * step
        if leaving < 0:
            store(slots.correlations, 0, correlations - correlations * magnitude(signs))
            return support
        store(slots.correlations, 0, correlations)
        support = _leave(leaving, support, slots)


@inlined
def _enter(slot: int, support: int, alpha: float, slots: Any) -> int:
    """Grow the slot's coefficient until its correlation is alpha; return the new support."""
    sign = np.float32(1 if slots.correlations[slot] > 0 else -1)
    excess, grown = abs(slots.correlations[slot]) - alpha, np.float32(0)
    overlaps = load(slots.overlaps, slot * SLOTS, SLOTS)
    while True:
        store(slots.direction, 0, overlaps)
        direction = _combine(slots.inverse, slots.direction, support)
        store(slots.direction, 0, direction)
        curvature = slots.overlaps[slot, slot] - total(direction * overlaps)
        step, leaving = _limit(excess / max(curvature, np.float32(1e-12)), sign, support, slots)
        left_over = overlaps - _combine(slots.overlaps, slots.direction, support)
        store(slots.code, 0, load(slots.code, 0, SLOTS) - direction * (sign * step))
        store(slots.correlations, 0, load(slots.correlations, 0, SLOTS) - left_over * (sign * step))
        grown += step
        if leaving < 0:
            break
        excess -= step * curvature
        slots.correlations[leaving] = alpha * slots.signs[leaving]
        support = _leave(leaving, support, slots)
    if not curvature > _DEPENDENT * slots.overlaps[slot, slot]:
        return UNSOLVED
    slots.code[slot], slots.signs[slot], slots.correlations[slot] = sign * grown, sign, 0
    slots.direction[slot] = -1
    store(slots.inverse, slot * SLOTS, zeros(SLOTS, np.float32))
    support |= 1 << slot
    _update_inverse(np.float32(1) / curvature, support, slots)
    return support


@inlined
def _limit(step: float, sign: float, support: int, slots: Any) -> tuple[float, int]:
    """Cut a step short where a coefficient first reaches zero; return it and that slot, or -1."""
    moved = load(slots.code, 0, SLOTS) - load(slots.direction, 0, SLOTS) * (sign * step)
    crossing, leaving = support & at_least(0, moved * load(slots.signs, 0, SLOTS)), -1
    while crossing:
        slot = lowest_bit(crossing)
        crossing &= crossing - 1
        reach = abs(slots.code[slot] / slots.direction[slot])
        if leaving < 0 or reach < step:
            step, leaving = reach, slot
    return step, leaving


@inlined
def _leave(slot: int, support: int, slots: Any) -> int:
    """Take out a slot whose coefficient has reached zero; return the new support."""
    rest = support = support ^ (1 << slot)
    slots.code[slot] = slots.signs[slot] = 0
    store(slots.direction, 0, load(slots.inverse, slot * SLOTS, SLOTS))
    _update_inverse(np.float32(-1) / slots.direction[slot], support, slots)
    while rest:
        slots.inverse[lowest_bit(rest), slot] = 0
        rest &= rest - 1
    return support


@inlined
def _combine(rows: Array, weights: Array, support: int) -> Any:
    """The support's rows, weighted and summed."""
    sums = zeros(SLOTS, np.float32)
    while support:
        slot = lowest_bit(support)
        support &= support - 1
        sums = multiply_add(weights[slot], load(rows, slot * SLOTS, SLOTS), sums)
    return sums


@inlined
def _update_inverse(factor: float, support: int, slots: Any) -> None:
    """Add factor * direction direction' to the support's rows."""
    scaled = load(slots.direction, 0, SLOTS) * factor
    while support:
        slot = lowest_bit(support)
        support &= support - 1
        row = load(slots.inverse, slot * SLOTS, SLOTS)
        store(slots.inverse, slot * SLOTS, multiply_add(slots.direction[slot], scaled, row))
