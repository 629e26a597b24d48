"""Estimate every atom's product with a descriptor in 8-bit integers, with a bound on the error.

An estimate only ever rules an atom out: the few that it leaves in doubt (`list_reaching`) have
their products taken again in float32 (`exact_products`).
"""

from typing import NamedTuple

import numpy as np

from siftlab.arrays import Array
from siftlab.jit import kernel
from siftlab.simd import (
    LANES,
    aligned_zeros,
    at_least,
    bit_count,
    inlined,
    larger,
    largest,
    load,
    lowest_bit,
    magnitude,
    multiply_add,
    pair_products,
    store,
    totals,
    zeros,
)

BLOCK = 512  # descriptors to estimate at a time, so that their products stay in the cache
WIDTH = 32  # lanes of float32; the dimensions are padded with zeros to a multiple of this
SPAN = 64  # lanes of int16
_PANEL = 2 * SPAN  # atoms multiplied at a time; they are padded with zeros to whole panels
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


class _Rounding(NamedTuple):
    scale: float  # of the atoms
    longest: float  # the greatest length of a rounded atom
    error: float  # the greatest distance that rounding moved an atom
    reach: float  # the length to which a descriptor may be scaled
    unsigned_reach: float  # the same, if none of its values is negative


class RoundedAtoms:
    """Atoms of length at most 1, scaled and rounded to int8.

    `exact` holds them in float32 and padded: `count` atoms, then one more of zeros, the blank.
    """

    def __init__(self, atoms: Array) -> None:
        self.count = len(atoms) + -len(atoms) % _PANEL
        width = atoms.shape[1] + -atoms.shape[1] % WIDTH
        self.exact = aligned_zeros((self.count + 1, width), np.float32)
        self.exact[: len(atoms), : atoms.shape[1]] = atoms
        # Sums that cannot be negative may use an int16's whole range, the sign's bit included.
        self._unsigned = bool(self.exact.min() >= 0)
        span = _LARGEST * (2 if self._unsigned else 1)
        # Atoms and descriptors share that range evenly. In a dimension where an atom would outgrow
        # its byte, the atoms are shrunk and the descriptors stretched.
        scale = span**0.5
        self._stretch = np.maximum(np.abs(self.exact).max(axis=0) * (scale / _BYTE), 1)
        rounded = np.rint(self.exact[:-1] * (scale / self._stretch)).astype(np.int8)
        self._sums = rounded.sum(axis=1, dtype=np.int16)
        self._panels = aligned_zeros((self.count // _PANEL, width // 2, _PANEL), np.int16)
        self._panels[:] = rounded.view(np.int16).reshape(-1, _PANEL, width // 2).transpose(0, 2, 1)
        restored = rounded * (self._stretch / scale)
        longest = float(np.linalg.norm(restored, axis=1).max())
        error = float(np.linalg.norm(restored - self.exact[:-1], axis=1).max())

        def reach(room: float) -> float:
            # Rounding moves a scaled descriptor by at most √width / 2, and at most its own length.
            fine = (room - longest * width**0.5 / 2) / (1 + error)
            return max(fine, room / (1 + error + longest))

        reaches = reach(_LARGEST / scale), reach(span / scale)
        self._rounding = _Rounding(scale, longest, error, *reaches)

    def estimate(self, descriptors: Array) -> Estimates:
        """The products with descriptors whose squares are within float32's range."""
        count = len(descriptors)
        padded = aligned_zeros((count, self.exact.shape[1]), np.float32)
        padded[:, : descriptors.shape[1]] = descriptors
        rounded, shifts = np.empty(padded.shape, np.uint8), np.empty(count, np.int16)
        scales, errors = np.empty((2, count), np.float32)
        _round_descriptors(padded, self._stretch, self._rounding, rounded, shifts, scales, errors)
        pairs = rounded.view(np.int16)
        places, counts = np.empty(pairs.shape, np.uint32), np.empty(count, np.int64)
        _list_pairs(pairs, places, counts)
        products = np.empty((count, self.count), np.int16)
        _multiply(pairs, places, counts, shifts, self._panels, self._sums, self._unsigned, products)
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
    depth, strongest = len(vector), zeros(4, np.float32)
    listed[count] = listed[count + 1] = listed[count + 2] = len(exact) - 1
    for entry in range(0, count, 4):
        atoms = listed[entry:]
        first = second = third = fourth = zeros(LANES, np.float32)
        for at in range(0, depth, LANES):
            lanes = load(vector, at)
            first = multiply_add(load(exact, atoms[0] * depth + at), lanes, first)
            second = multiply_add(load(exact, atoms[1] * depth + at), lanes, second)
            third = multiply_add(load(exact, atoms[2] * depth + at), lanes, third)
            fourth = multiply_add(load(exact, atoms[3] * depth + at), lanes, fourth)
        products = totals(first, second, third, fourth)
        store(found, entry, products)
        strongest = larger(magnitude(products), strongest)
    return largest(strongest)


@kernel(fastmath={"reassoc", "nnan", "nsz"}, _nrt=False)
def _round_descriptors(
    descriptors: Array,
    stretch: Array,
    atoms: _Rounding,
    rounded: Array,
    shifts: Array,
    scales: Array,
    errors: Array,
) -> None:
    """Scale as far as the sums and the bytes allow, round, and shift into [0, 127].

    With b' and x' rounded, |b·x − b'·x'| <= ‖b − b'‖ ‖x‖ + ‖b'‖ ‖x − x'‖.
    """
    for row in range(len(descriptors)):
        least = most = squares = moved = np.float32(0)
        for axis in range(descriptors.shape[1]):
            squares += descriptors[row, axis] * descriptors[row, axis]
            value = descriptors[row, axis] * stretch[axis]
            least = value if value < least else least
            most = value if value > most else most
        length, reach = np.sqrt(squares), atoms.reach if least < 0 else atoms.unsigned_reach
        scale = np.float32(1 / max(length / reach, (most - least) / (_BYTE - 1), 1e-18))
        shift = np.rint(-least * scale)
        for axis in range(descriptors.shape[1]):
            value = descriptors[row, axis] * stretch[axis] * scale
            whole = np.rint(value)
            rounded[row, axis] = np.int32(whole + shift)
            moved += (value - whole) * (value - whole)
        shifts[row], scales[row] = shift, scale * atoms.scale / 2  # `_multiply` halves the sums
        lost_bit = 0.5 / scales[row]
        errors[row] = atoms.error * length + atoms.longest * np.sqrt(moved) / scale + lost_bit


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
    unsigned: bool,
    products: Array,
) -> None:
    """All descriptors meet one panel at a time. Partial sums may wrap, since the last one fits.

    The products are halved, so that an unsigned one fits an int16.
    """
    for number in range(len(panels)):
        panel, first = panels[number], number * _PANEL
        for row in range(len(pairs)):
            middle = 2**15 if unsigned and shifts[row] == 0 else 0
            left = load(sums, first, SPAN) * -shifts[row] - middle
            right = load(sums, first + SPAN, SPAN) * -shifts[row] - middle
            for entry in range(counts[row]):
                pair, at = pairs[row, entry], places[row, entry] * _PANEL
                left = left + pair_products(pair, load(panel, at, SPAN))
                right = right + pair_products(pair, load(panel, at + SPAN, SPAN))
            store(products[row], first, (left >> 1) + middle // 2)
            store(products[row], first + SPAN, (right >> 1) + middle // 2)
