"""What the dictionaries whose atoms are real descriptors have in common."""

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.errors import InputError


def non_zero_rows(sample: Array) -> Array:
    """The rows that may become atoms: a zero descriptor has no direction."""
    rows = np.flatnonzero(sample.any(axis=1))
    if not len(rows):
        raise InputError("dictionary: every sampled descriptor is zero; are the images blank?")
    return rows


def dictionary_of(sample: Array, rows: Array) -> Arrays:
    """The dictionary whose atoms are these rows, at unit length."""
    atoms = sample[rows].astype(np.float64)
    atoms /= np.linalg.norm(atoms, axis=1, keepdims=True)
    return {"atoms": atoms.astype(np.float32), "sample_rows": rows}
