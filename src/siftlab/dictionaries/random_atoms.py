"""Atoms drawn at random: the control that tells whether choosing them with care matters."""

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.dictionaries.atoms import dictionary_of, non_zero_rows


def fit(sample: Array, *, seed: int, threads: int, size: int) -> Arrays:
    """`size` distinct non-zero descriptors at unit length, or all of them if there are fewer."""
    distinct: dict[bytes, int] = {}
    for row in np.random.default_rng(seed).permutation(non_zero_rows(sample)):
        distinct.setdefault(sample[row].tobytes(), row)
        if len(distinct) == size:
            break
    return dictionary_of(sample, np.array(list(distinct.values())))
