"""Which prototypes of a large catalogue are worth the graph kernel."""

import cv2
import numpy as np

from siftlab.arrays import Array, Arrays

#: The index holds each prototype's strongest keypoints, along the leading principal axes.
INDEXED_KEYPOINTS = 200
INDEXED_DIMENSIONS = 32
#: Each keypoint of a photo votes for this many neighbours, found among `CHECKS` candidates.
NEIGHBOURS = 8
CHECKS = 256

_KD_TREE = 1  # FLANN's number for the algorithm


class Shortlist:
    """Votes of a photo's keypoints, by one FLANN k-d tree over all prototypes' keypoints."""

    def __init__(self, vocabulary: Arrays) -> None:
        starts = vocabulary["leaf_starts"]
        self._indexed = np.minimum(np.diff(starts), INDEXED_KEYPOINTS)
        self._owners = np.repeat(np.arange(len(self._indexed), dtype=np.int32), self._indexed)
        ranks = np.arange(len(self._owners)) - np.searchsorted(self._owners, self._owners)
        points = vocabulary["descriptors"][starts[self._owners] + ranks, :INDEXED_DIMENSIONS]
        self._tree = cv2.flann.Index()
        if len(points):
            cv2.setRNGSeed(0)  # FLANN draws its splits from this thread's generator
            self._tree.build(points.astype(np.float32), {"algorithm": _KD_TREE, "trees": 1})

    def __call__(self, descriptors: Array, length: int) -> Array:
        """The prototypes with the most votes, best first; none that has no vote.

        A vote is the margin by which a neighbour is closer than the last one found. A keypoint
        that resembles many works alike thus says little.
        """
        count = min(NEIGHBOURS + 1, len(self._owners))
        if not count or not len(descriptors):
            return np.empty(0, np.int64)
        points = descriptors[:, :INDEXED_DIMENSIONS].astype(np.float32)
        found, squared = self._tree.knnSearch(points, count, params={"checks": CHECKS})
        margins = squared[:, -1:] - squared + 1
        votes = np.bincount(self._owners[found.astype(np.int64).ravel()], margins.ravel())
        best = np.argsort(-votes, kind="stable")[:length]
        return best[votes[best] > 0]
