import numpy as np
import pytest
import skimage.data

from siftlab.data.images import prepare_image


@pytest.fixture(scope="session")
def pictures():
    """Five unlike RGB pictures, small enough to describe quickly."""
    names = "astronaut", "coffee", "chelsea", "coins", "camera"
    return [prepare_image(getattr(skimage.data, name)(), 224, colour=True) for name in names]


@pytest.fixture(scope="session")
def random_graph():
    """Makes leaves in three upright strips of a square, of which the outer two do not touch."""

    def make(seed, count=14, tau=35.0, crossing=True):
        random = np.random.default_rng(seed)
        positions = random.uniform(0, 90, (count, 2)).astype(np.float32)
        positions[1:2] = positions[:1]  # one spot with two orientations, as SIFT gives
        return {
            "positions": positions,
            "sizes": random.uniform(4, 6, count).astype(np.float16),
            "angles": random.uniform(0, 360, count).astype(np.float16),
            "regions": (positions[:, 0] // 30).astype(np.uint8),
            "region_edges": np.array([[0, 1], [1, 2]], np.uint8),
            "tau": np.float32(tau),
            "crossing": np.array(crossing),
        }

    return make


@pytest.fixture(scope="session")
def leaves_of():
    """Makes a graph's SNNG by Eq. 9, pair by pair, as networkx holds it."""
    import networkx

    def make(graph):
        network = networkx.empty_graph(len(graph["positions"]))
        borders = {tuple(edge) for edge in graph["region_edges"].tolist()}
        for one in network:
            for other in range(one):
                low, high = sorted(graph["regions"][[one, other]].tolist())
                length = float(np.hypot(*(graph["positions"][one] - graph["positions"][other])))
                allowed = low == high or (graph["crossing"] and (low, high) in borders)
                if allowed and length < graph["tau"]:
                    network.add_edge(one, other, length=length)
        return network

    return make
