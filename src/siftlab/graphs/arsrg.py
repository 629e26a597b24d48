"""The Attributed Relational SIFT-based Regions Graph of an image (Section 3.1).

Its three levels are held as arrays:

    root     size           int32: the image's width and height
    regions  region_map     small map of region numbers; every region hangs from the root
             region_edges   pairs of adjacent regions
    leaves   regions        the region that each keypoint hangs from
             positions      float32 (x, y) in pixels; the strongest keypoint comes first
             sizes, angles  float16, in pixels and degrees
             descriptors    uint8 RootSIFT
             tau            float32: leaves closer than this are joined (Eq. 9); 0 for loose leaves
             crossing       bool: whether such an edge may lead into an adjacent region

Edges between leaves are not stored, as `snng.Snng` rebuilds them in a moment.
"""

import cv2
import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.graphs.keypoints import find_keypoints
from siftlab.graphs.regions import adjacent_regions, regions_at, segment


def describe(
    image: Array,
    *,
    keypoints: int,
    contrast: float,
    segmenter: str,
    min_region: float,
    leaves: str,
    edge_scope: str,
    tau_rule: str,
    tau: float,
) -> Arrays:
    """The graph of a uint8 grey or RGB image; colour serves the segmentation alone."""
    grey = image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    graph = find_keypoints(grey, keypoints, contrast)
    graph["size"] = np.array(grey.shape[::-1], np.int32)
    graph["region_map"] = segment(image, segmenter, min_region)
    graph["region_edges"] = adjacent_regions(graph["region_map"])
    graph["regions"] = regions_at(graph["region_map"], fractional_positions(graph))
    reach = TAU_RULES[tau_rule](graph, tau)
    graph["tau"] = np.array({"snng": reach, "loose": 0}[leaves], np.float32)
    graph["crossing"] = np.array({"region": False, "adjacent": True}[edge_scope])
    return graph


def fractional_positions(graph: Arrays) -> Array:
    """Keypoints as (x, y) fractions of the image's width and height."""
    return (graph["positions"] + 0.5) / graph["size"]


def _share_of_diagonal(graph: Arrays, share: float) -> float:
    return share * float(np.hypot(*graph["size"]))


def _distance_to_neighbour(graph: Arrays, rank: float) -> float:
    """The median distance from a keypoint to its neighbour of that rank, or to its last one."""
    x, y = graph["positions"].T
    if len(x) < 2:
        return 0.0
    last = min(int(np.ceil(rank)), len(x) - 1)
    squared = (x[:, None] - x) ** 2 + (y[:, None] - y) ** 2
    return float(np.median(np.sqrt(np.partition(squared, last, axis=1)[:, last])))


TAU_RULES = {"diagonal": _share_of_diagonal, "neighbour": _distance_to_neighbour}
