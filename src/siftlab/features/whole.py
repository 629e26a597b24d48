"""The vocabulary and encoding of features that are one vector already."""

from collections.abc import Callable, Sequence
from operator import itemgetter

from siftlab.arrays import Array, Arrays


def fit(features: Sequence[Arrays], *, seed: int, threads: int) -> Arrays:
    """There is nothing to learn."""
    return {}


def encoder(vocabulary: Arrays) -> Callable[[Arrays], Array]:
    return itemgetter("vector")
