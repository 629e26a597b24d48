"""Estimate every atom's product with a descriptor in 8-bit integers, with a bound on the error.

An estimate only ever rules an atom out: the few that it leaves in doubt (`list_reaching`) have
their products taken again in float32 (`exact_products`).
"""

from typing import NamedTuple

import numpy as np

from siftlab.arrays import Array
from siftlab.jit import kernel
from siftlab.simd import (
    aligned_zeros,
    at_least,
    bit_count,
    inlined,
    largest,
    load,
    lowest_bit,
    magnitude,
    multiply_add,
    pair_products,
    store,
    total,
    zeros,
)

BLOCK = 512  # descriptors to estimate at a time, so that their products stay in the cache
WIDTH = 32  # lanes of float32; the dimensions are padded with zeros to a multiple of this
SPAN = 64  # lanes of int16
_PANEL = 2 * SPAN  # atoms multiplied at a time; they are padded with zeros to whole panels
_DOT = 16  # lanes to each of the four exact products that are taken together
_BYTE = 127
#: The largest estimate. The rest of an int16 is room for a caller's own rounding.
_LARGEST = 32_500


class Estimates(NamedTuple):
    """`products[i, j] / scales[i]` is within `errors[i]` of descriptor i times atom j.

    `(‖descriptor i‖ + errors[i]) * scales[i]` fits an int16.
    """

    descriptors: Array  # float32, padded as the atoms are
    products: Array  # int16
    scales: Array
    errors: Array


class RoundedAtoms:
    """Atoms of length at most 1, scaled and rounded to int8.

    `exact` holds them in float32 and padded: `count` atoms, then one more of zeros, the blank.
    """

    def __init__(self, atoms: Array) -> None:
        self.count = len(atoms) + -len(atoms) % _PANEL
        width = atoms.shape[1] + -atoms.shape[1] % WIDTH
        self.exact = aligned_zeros((self.count + 1, width), np.float32)
        self.exact[: len(atoms), : atoms.shape[1]] = atoms
        # Atoms and descriptors share an int16's range evenly, unless an entry outgrows its byte.
        scale = 1 / max(_LARGEST**-0.5, float(np.abs(self.exact).max()) / _BYTE)
        rounded = np.rint(self.exact[:-1] * scale).astype(np.int8)
        self._sums = rounded.sum(axis=1, dtype=np.int16)
        self._panels = aligned_zeros((self.count // _PANEL, width // 2, _PANEL), np.int16)
        self._panels[:] = rounded.view(np.int16).reshape(-1, _PANEL, width // 2).transpose(0, 2, 1)
        longest = float(np.linalg.norm(rounded / scale, axis=1).max())
        error = float(np.linalg.norm(rounded / scale - self.exact[:-1], axis=1).max())
        # Rounding moves a scaled descriptor by at most √width / 2, and at most its own length.
        room = _LARGEST / scale
        reach = max((room - longest * width**0.5 / 2) / (1 + error), room / (1 + error + longest))
        self._rounding = scale, longest, error, reach

    def estimate(self, descriptors: Array) -> Estimates:
        """The products with descriptors whose squares are within float32's range."""
        count = len(descriptors)
        padded = aligned_zeros((count, self.exact.shape[1]), np.float32)
        padded[:, : descriptors.shape[1]] = descriptors
        rounded, shifts = np.empty(padded.shape, np.uint8), np.empty(count, np.int16)
        scales, errors = np.empty((2, count), np.float32)
        _round_descriptors(padded, *self._rounding, rounded, shifts, scales, errors)
        pairs = rounded.view(np.int16)
        places, counts = np.empty(pairs.shape, np.uint32), np.empty(count, np.int64)
        _list_pairs(pairs, places, counts)
        products = np.empty((count, self.count), np.int16)
        _multiply(pairs, places, counts, shifts, self._panels, self._sums, products)
        return Estimates(padded, products, scales, errors)

    def empty_list(self) -> tuple[Array, Array]:
        """Room for a list of atoms and for their products, with some to spare."""
        return np.zeros(self.count + SPAN, np.uint32), np.zeros(self.count + SPAN, np.float32)


@inlined
def list_reaching(scores: Array, level: float, listed: Array) -> int:
    """List the atoms whose score is at least `level`, in order, and return how many they are."""
    count = 0
    for first in range(0, len(scores), SPAN):
        hits = at_least(load(scores, first, SPAN), level)
        place, count = count, count + bit_count(hits)
        # Four at a time, wanted or not: a loop of unforeseeable length costs more.
        while True:
            for extra in range(4):
                listed[np.uint64(place + extra)] = first + lowest_bit(hits)
                hits &= hits - 1
            place += 4
            if not hits:
                break
    return count


@inlined
def exact_products(exact: Array, vector: Array, listed: Array, count: int, found: Array) -> float:
    """Set `found` to the listed atoms' products with a vector; return the largest magnitude."""
    depth, strongest = len(vector), np.float32(0)
    listed[count] = listed[count + 1] = listed[count + 2] = len(exact) - 1
    for entry in range(0, count, 4):
        atoms, products = listed[entry:], found[entry:]
        first = second = third = fourth = zeros(_DOT, np.float32)
        for at in range(0, depth, _DOT):
            lanes = load(vector, at, _DOT)
            first = multiply_add(load(exact, atoms[0] * depth + at, _DOT), lanes, first)
            second = multiply_add(load(exact, atoms[1] * depth + at, _DOT), lanes, second)
            third = multiply_add(load(exact, atoms[2] * depth + at, _DOT), lanes, third)
            fourth = multiply_add(load(exact, atoms[3] * depth + at, _DOT), lanes, fourth)
        products[0], products[1] = total(first), total(second)
        products[2], products[3] = total(third), total(fourth)
        strongest = max(strongest, largest(magnitude(load(products, 0, 4))))
    return strongest


@kernel(fastmath={"reassoc", "nnan", "nsz"}, _nrt=False)
def _round_descriptors(
    descriptors: Array,
    atom_scale: float,
    longest_atom: float,
    atom_error: float,
    reach: float,
    rounded: Array,
    shifts: Array,
    scales: Array,
    errors: Array,
) -> None:
    """Scale to a length of at most `reach`, round, and shift into [0, 127].

    With b' and x' rounded, |b·x − b'·x'| <= ‖b − b'‖ ‖x‖ + ‖b'‖ ‖x − x'‖.
    """
    for row in range(len(descriptors)):
        least = most = squares = moved = np.float32(0)
        for axis in range(descriptors.shape[1]):
            value = descriptors[row, axis]
            least = value if value < least else least
            most = value if value > most else most
            squares += value * value
        length = np.sqrt(squares)
        scale = np.float32(1 / max(length / reach, (most - least) / (_BYTE - 1), 1e-18))
        shift = np.rint(-least * scale)
        for axis in range(descriptors.shape[1]):
            value = descriptors[row, axis] * scale
            whole = np.rint(value)
            rounded[row, axis] = np.int32(whole + shift)
            moved += (value - whole) * (value - whole)
        shifts[row], scales[row] = shift, scale * atom_scale
        errors[row] = atom_error * length + longest_atom * np.sqrt(moved) / scale


@kernel(_nrt=False)
def _list_pairs(pairs: Array, places: Array, counts: Array) -> None:
    """Move each row's pairs that are not zero to its front, and note where they were.

    In dense SIFT a fifth of the pairs are zero.
    """
    for row in range(len(pairs)):
        count = np.uint64(0)
        for place in range(pairs.shape[1]):
            pair = pairs[row, place]
            pairs[row, count], places[row, count] = pair, place
            count += np.uint64(pair != 0)
        counts[row] = count


@kernel(_nrt=False)
def _multiply(
    pairs: Array,
    places: Array,
    counts: Array,
    shifts: Array,
    panels: Array,
    sums: Array,
    products: Array,
) -> None:
    """All descriptors meet one panel at a time. Partial sums may wrap, since the last one fits."""
    for number in range(len(panels)):
        panel, first = panels[number], number * _PANEL
        for row in range(len(pairs)):
            left = load(sums, first, SPAN) * -shifts[row]
            right = load(sums, first + SPAN, SPAN) * -shifts[row]
            for entry in range(counts[row]):
                pair, at = pairs[row, entry], places[row, entry] * _PANEL
                left = left + pair_products(pair, load(panel, at, SPAN))
                right = right + pair_products(pair, load(panel, at + SPAN, SPAN))
            store(products[row], first, left)
            store(products[row], first + SPAN, right)
