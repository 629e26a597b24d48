"""Estimate every atom's product with a descriptor in 8-bit integers, with a bound on the error.

An estimate only ever rules an atom out: the few that it leaves in doubt have their products taken
again in float32.
"""

from typing import NamedTuple

import numpy as np

from siftlab.arrays import Array
from siftlab.jit import kernel
from siftlab.simd import aligned_zeros, load, pair_products, store, zeros

WIDTH = 32  # atoms to a panel; the dimensions are padded with zeros to a multiple of this too
SPAN = 64  # the atoms are padded with zeros to a multiple of this
_BAND = 4  # descriptors to a pass over a panel
_BYTE = 127
#: The largest product. The rest of an int16 is room for the errors.
_LARGEST = 30_000


class RoundedAtoms(NamedTuple):
    """Atoms as `scale` times themselves in int8, laid out for `pair_products`."""

    exact: Array  # float32 and padded; one more atom of zeros stands last
    panels: Array  # int16, panels x pairs of dimensions x WIDTH
    sums: Array  # int16: the sum of each rounded atom
    scale: float
    longest: float  # the greatest length of an atom, rounded or not
    error: float  # the greatest distance that rounding moved an atom


class Estimates(NamedTuple):
    """`products[i, j] / scales[i]` is within `errors[i]` of descriptor i times atom j.

    That holds where `(lengths[i] + errors[i]) * scales[i]` fits an int16, as it does up to several
    hundred dimensions.
    """

    descriptors: Array  # float32, padded as the atoms are
    lengths: Array
    products: Array  # int16
    scales: Array
    errors: Array


def round_atoms(atoms: Array) -> RoundedAtoms:
    """Prepare atoms, the longest of length 1, for `estimate`."""
    count, dimensions = len(atoms) + -len(atoms) % SPAN, atoms.shape[1] + -atoms.shape[1] % WIDTH
    exact = aligned_zeros((count + 1, dimensions), np.float32)
    exact[: len(atoms), : atoms.shape[1]] = atoms
    # Atoms and descriptors share an int16's range evenly, unless an entry would outgrow its byte.
    scale = 1 / max(_LARGEST**-0.5, float(np.abs(exact).max()) / _BYTE)
    rounded = np.rint(exact[:count] * scale).astype(np.int8)
    panels = aligned_zeros((count // WIDTH, dimensions // 2, WIDTH), np.int16)
    panels[:] = rounded.view(np.int16).reshape(len(panels), WIDTH, -1).transpose(0, 2, 1)
    longest = max(1.0, float(np.linalg.norm(rounded / scale, axis=1).max()))
    error = float(np.linalg.norm(rounded / scale - exact[:count], axis=1).max())
    return RoundedAtoms(exact, panels, rounded.sum(axis=1, dtype=np.int16), scale, longest, error)


def estimate(descriptors: Array, atoms: RoundedAtoms) -> Estimates:
    """The products with the atoms of descriptors whose squares are within float32's range."""
    count, dimensions = descriptors.shape
    rows = count + -count % _BAND
    padded = aligned_zeros((count, atoms.exact.shape[1]), np.float32)
    padded[:, :dimensions] = descriptors
    lengths, scales, errors = np.empty((3, count), np.float32)
    estimates = Estimates(
        padded, lengths, np.empty((rows, len(atoms.sums)), np.int16), scales, errors
    )
    rounded, shifts = np.zeros((rows, padded.shape[1]), np.uint8), np.zeros(rows, np.int16)
    _round_descriptors(atoms.scale, atoms.longest, atoms.error, estimates, rounded, shifts)
    _multiply(rounded.view(np.int16), shifts, atoms.panels, atoms.sums, estimates.products)
    return estimates


@kernel(fastmath={"reassoc", "nnan", "nsz"}, _nrt=False)
def _round_descriptors(
    atom_scale: float,
    longest: float,
    atom_error: float,
    estimates: Estimates,
    rounded: Array,
    shifts: Array,
) -> None:
    """Scale, round, and shift into [0, 127]. With b' and x' rounded, the error's bound is

    |b·x − b'·x'| <= ‖b − b'‖ ‖x‖ + ‖b'‖ ‖x − x'‖.
    """
    descriptors = estimates.descriptors
    for row in range(len(descriptors)):
        least = most = squares = moved = np.float32(0)
        for axis in range(descriptors.shape[1]):
            value = descriptors[row, axis]
            least = value if value < least else least
            most = value if value > most else most
            squares += value * value
        length = np.sqrt(squares)
        step = max(length * atom_scale / _LARGEST, (most - least) / (_BYTE - 1), 1e-30)
        scale = np.float32(1 / step)
        shift = np.rint(-least * scale)
        for axis in range(descriptors.shape[1]):
            value = descriptors[row, axis] * scale
            whole = np.rint(value)
            rounded[row, axis] = np.int32(whole + shift)
            moved += (value - whole) * (value - whole)
        shifts[row], estimates.lengths[row], estimates.scales[row] = (
            shift,
            length,
            scale * atom_scale,
        )
        estimates.errors[row] = atom_error * length + longest * np.sqrt(moved) / scale


@kernel(_nrt=False)
def _multiply(pairs: Array, shifts: Array, panels: Array, sums: Array, products: Array) -> None:
    """Four descriptors meet one panel at a time. Partial sums may wrap, since the last one fits."""
    depth, stride = pairs.shape[1], products.shape[1]
    for panel in range(len(panels)):
        for row in range(0, len(pairs), _BAND):
            band = pairs[row:]
            first = second = third = fourth = zeros(WIDTH, np.int16)
            for pair in range(depth):
                entries = load(panels, (panel * depth + pair) * WIDTH, WIDTH)
                first = first + pair_products(band[0, pair], entries)
                second = second + pair_products(band[1, pair], entries)
                third = third + pair_products(band[2, pair], entries)
                fourth = fourth + pair_products(band[3, pair], entries)
            at, per_shift = row * stride + panel * WIDTH, load(sums, panel * WIDTH, WIDTH)
            store(products, at, first - per_shift * shifts[row])
            store(products, at + stride, second - per_shift * shifts[row + 1])
            store(products, at + 2 * stride, third - per_shift * shifts[row + 2])
            store(products, at + 3 * stride, fourth - per_shift * shifts[row + 3])
