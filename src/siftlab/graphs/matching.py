"""Which keypoints, and so which regions, of two graphs correspond."""

import numpy as np

from siftlab.arrays import Array
from siftlab.jit import kernel


class Descriptors:
    """A graph's int8 descriptors, ready for matrix products.

    Their products are whole numbers below 2^24, so float32 gives them exactly and the matches
    are the same with any BLAS.
    """

    def __init__(self, descriptors: Array) -> None:
        self.rows = descriptors.astype(np.float32)
        self.squared_norms = np.einsum("ij,ij->i", self.rows, self.rows)


def match_keypoints(target: Descriptors, model: Descriptors, ratio: float) -> tuple[Array, Array]:
    """One-to-one matches, as indices into the target's keypoints and into the model's.

    A target keypoint claims its nearest model keypoint if that is closer than `ratio` times the
    second nearest. Of several claims to one keypoint the closest stands, and of equals the first.
    """
    nearest, first, second = _two_nearest(model.rows @ target.rows.T, model.squared_norms)
    first += target.squared_norms
    second += target.squared_norms
    claims = np.flatnonzero((first < ratio**2 * second) & (second < np.inf))
    claims = claims[np.argsort(first[claims], kind="stable")]
    in_model, winners = np.unique(nearest[claims], return_index=True)
    return claims[winners], in_model.astype(np.int64)


def in_paired_regions(target_regions: Array, model_regions: Array, least: int) -> Array:
    """Which matches lie in two regions that share at least `least` matches."""
    same_pair = (target_regions[:, None] == target_regions) & (
        model_regions[:, None] == model_regions
    )
    return same_pair.sum(axis=1) >= least


@kernel()
def _two_nearest(products: Array, model_norms: Array) -> tuple[Array, Array, Array]:
    """For each column t, the row m with the least |m|² − 2 m·t, that value, and the next least.

    All columns advance together and without branches, so that the inner loop is vectorised.
    """
    rows, columns = products.shape
    nearest = np.zeros(columns, np.int32)
    first = np.full(columns, np.inf, np.float32)
    second = np.full(columns, np.inf, np.float32)
    for row in range(rows):
        norm, number = model_norms[row], np.int32(row)
        for column in range(columns):
            value = norm - np.float32(2) * products[row, column]
            least, runner_up, holder = first[column], second[column], nearest[column]
            loser = value if value > least else least
            second[column] = loser if loser < runner_up else runner_up
            first[column] = value if value < least else least
            nearest[column] = number if value < least else holder
    return nearest, first, second
