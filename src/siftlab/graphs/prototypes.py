"""The prototype graphs of Eq. 2, packed into a few arrays.

The graphs' leaves and region edges stand end to end, cut by `leaf_starts` and `edge_starts`.
Descriptors are kept as int8 along their leading principal `axes`, which shrinks the model and
the matrix products of matching alike.
"""

from collections.abc import Sequence

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.errors import InputError
from siftlab.graphs.keypoints import DESCRIPTOR_SCALE
from siftlab.parallel import parallel_map

#: The principal axes come from at most this many graphs.
SAMPLED_GRAPHS = 256

_OF_GRAPH = ("size", "tau", "crossing")
_OF_LEAF = ("positions", "sizes", "angles", "regions")


def fit(graphs: Sequence[Arrays], *, seed: int, threads: int, dimensions: int) -> Arrays:
    """Make every graph a prototype, in the given order."""
    if not len(graphs):
        raise InputError("prototypes: there is no model image to compare with")
    chosen = np.random.default_rng(seed).permutation(len(graphs))[:SAMPLED_GRAPHS]
    sample = np.concatenate([graphs[index]["descriptors"] for index in chosen.tolist()])
    vocabulary = _principal_axes(sample, dimensions)

    def compact(graph: Arrays) -> Arrays:
        kept = {name: graph[name] for name in (*_OF_GRAPH, *_OF_LEAF, "region_edges")}
        return kept | {"descriptors": project(vocabulary, graph["descriptors"])}

    parts = list(parallel_map(compact, graphs, threads))
    for name in _OF_GRAPH:
        vocabulary[name] = np.stack([part[name] for part in parts])
    for name in (*_OF_LEAF, "descriptors", "region_edges"):
        vocabulary[name] = np.concatenate([part[name] for part in parts])
    vocabulary["leaf_starts"] = np.cumsum([0] + [len(part["regions"]) for part in parts])
    vocabulary["edge_starts"] = np.cumsum([0] + [len(part["region_edges"]) for part in parts])
    return vocabulary


def prototype(vocabulary: Arrays, index: int) -> Arrays:
    """One packed graph. Its descriptors are projected, and it has no region map."""
    leaves = slice(*vocabulary["leaf_starts"][index : index + 2])
    edges = slice(*vocabulary["edge_starts"][index : index + 2])
    return (
        {name: vocabulary[name][index] for name in _OF_GRAPH}
        | {name: vocabulary[name][leaves] for name in (*_OF_LEAF, "descriptors")}
        | {"region_edges": vocabulary["region_edges"][edges]}
    )


def project(vocabulary: Arrays, descriptors: Array) -> Array:
    """RootSIFT bytes as int8 coordinates along the principal axes."""
    coordinates = (descriptors - vocabulary["centre"]) @ vocabulary["axes"]
    return np.clip(np.rint(coordinates * (127 / DESCRIPTOR_SCALE)), -127, 127).astype(np.int8)


def _principal_axes(sample: Array, dimensions: int) -> Arrays:
    centre = (sample.sum(axis=0) / max(1, len(sample))).astype(np.float32)
    centred = sample - centre
    axes = np.linalg.eigh((centred.T @ centred).astype(np.float64)).eigenvectors[:, ::-1]
    return {"centre": centre, "axes": np.ascontiguousarray(axes[:, :dimensions], np.float32)}
