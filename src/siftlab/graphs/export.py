"""A region graph as networkx holds it, to inspect or to write as GraphML."""

import networkx
import numpy as np

from siftlab.arrays import Arrays
from siftlab.graphs.regions import measure_regions
from siftlab.graphs.snng import Snng


def to_networkx(graph: Arrays) -> networkx.Graph:
    """All three levels of what `arsrg.describe` gives, with places and lengths in pixels.

    Nodes are "root", "region 0", … and "keypoint 0", …; a node's `level` and an edge's `kind` say
    what it is. GraphML has no arrays, so a `descriptor` is its 128 numbers as text.
    """
    width, height = graph["size"].tolist()
    network = networkx.Graph(tau=float(graph["tau"]))
    network.add_node("root", level="root", width=width, height=height)
    _add_regions(network, graph)
    _add_leaves(network, graph)
    return network


def _add_regions(network: networkx.Graph, graph: Arrays) -> None:
    centres, areas = measure_regions(graph["region_map"])
    for number, (x, y) in enumerate((centres * graph["size"] - 0.5).tolist()):
        network.add_node(f"region {number}", level="region", x=x, y=y, area=float(areas[number]))
        network.add_edge("root", f"region {number}", kind="contains")
    for one, other in graph["region_edges"].tolist():
        network.add_edge(f"region {one}", f"region {other}", kind="adjacent")


def _add_leaves(network: networkx.Graph, graph: Arrays) -> None:
    for number, (x, y) in enumerate(graph["positions"].tolist()):
        network.add_node(
            f"keypoint {number}",
            level="keypoint",
            x=x,
            y=y,
            size=float(graph["sizes"][number]),
            angle=float(graph["angles"][number]),
            descriptor=" ".join(map(str, graph["descriptors"][number].tolist())),
        )
        region = graph["regions"][number]
        network.add_edge(f"region {region}", f"keypoint {number}", kind="contains")
    snng = Snng(graph)
    for one, other in np.argwhere(np.triu(snng.paths == 1)).tolist():
        length = float(abs(snng.places[one] - snng.places[other]))
        network.add_edge(f"keypoint {one}", f"keypoint {other}", kind="near", length=length)
