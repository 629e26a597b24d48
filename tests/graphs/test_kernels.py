"""Shortest paths and the path kernels, against networkx, GraKeL and listing every path."""

import cmath
import math
from itertools import combinations, pairwise, product

import networkx
import numpy as np
import pytest

from siftlab.errors import InputError
from siftlab.graphs.kernels import LONE_MATCH, EdgePaths, GeometricPaths, MatchCount, ShortestPaths
from siftlab.graphs.snng import Snng

KERNELS = [ShortestPaths(3), GeometricPaths(0.3, 30), EdgePaths(3), MatchCount()]


def moved(graph, seed, degrees=40, scale=1.3, noise=1.0):
    """The graph turned, enlarged and shaken, so that its paths agree in part."""
    random = np.random.default_rng(seed)
    places = (graph["positions"] @ [1, 1j]) * cmath.rect(scale, math.radians(degrees))
    shake = random.normal(0, 3 * noise, (len(places), 2))
    shake[1] = shake[0]
    turns = degrees + random.normal(0, 8 * noise, len(places))
    return graph | {
        "positions": (np.column_stack([places.real, places.imag]) + shake).astype(np.float32),
        "sizes": graph["sizes"].astype(np.float32) * scale,
        "angles": ((graph["angles"] + turns) % 360).astype(np.float32),
        "tau": graph["tau"] * scale,
    }


def pair(random_graph, seed, **options):
    """Two graphs and their matches: most are true, two are crossed, some are missing."""
    target = random_graph(seed, **options)
    matches = {node: node for node in range(9)} | {9: 11, 11: 9}
    return target, moved(target, seed), matches


def value(kernel, target, model, matches):
    graphs = Snng(target, kernel.euclidean), Snng(model, kernel.euclidean)
    ends = np.array(list(matches.items()), np.int64).reshape(-1, 2).T
    return kernel.by_match(*graphs, *ends).sum()


def shortest_paths(network, weight=None):
    """(start, end, length) of every shortest path."""
    found = networkx.shortest_path_length(network, weight=weight)
    return [(start, end, length) for start, row in found for end, length in row.items()]


def matched_paths(here, there, matches):
    """The double sum of Eq. 8: the pairs of paths whose ends the node kernel lets through."""
    for one, other in product(here, there):
        if (matches.get(one[0]), matches.get(one[1])) == other[:2]:
            yield one, other


def edge_paths(network, most):
    """Every walk of up to `most` edges that repeats none, as its nodes."""
    found = newest = [(node,) for node in network]
    for _ in range(most):
        newest = [
            (*path, step)
            for path in newest
            for step in network[path[-1]]
            if {path[-1], step} not in map(set, pairwise(path))
        ]
        found = found + newest
    return found


@pytest.mark.parametrize("count", [0, 1, 31, 32, 33, 150])
@pytest.mark.parametrize(("tau", "crossing"), [(0, True), (12, True), (20, False), (200, True)])
@pytest.mark.parametrize("weight", [None, "length"])
def test_shortest_paths_equal_networkx(random_graph, leaves_of, count, tau, crossing, weight):
    graph = random_graph(count, count, tau, crossing)
    expected = networkx.floyd_warshall_numpy(leaves_of(graph), weight=weight)
    np.testing.assert_allclose(Snng(graph, bool(weight)).paths, expected, rtol=1e-5)


def test_a_path_may_turn_back_many_times(random_graph):
    turns = np.sqrt(np.linspace(40, 1600, 300))
    spiral = np.column_stack([turns * np.cos(turns), turns * np.sin(turns)]).astype(np.float32)
    graph = random_graph(0, 300, 3.5) | {"positions": spiral, "regions": np.zeros(300, np.uint8)}
    np.testing.assert_array_equal(Snng(graph).paths[0], np.arange(300))


@pytest.mark.parametrize("seed", range(3))
def test_exact_lengths_give_grakels_kernel(random_graph, leaves_of, seed):
    pytest.importorskip("grakel", reason="GraKeL has no wheels from Python 3.13 on")
    from grakel import Graph
    from grakel.kernels import ShortestPathAttr

    target, model, matches = pair(random_graph, seed, count=12, tau=60)
    # Matched keypoints share a unit vector, and the others have none.
    units, partners = np.eye(12), {there: here for here, there in matches.items()}
    attributes = (
        {node: units[node] * (node in matches) for node in range(12)},
        {node: units[partners.get(node, 0)] * (node in partners) for node in range(12)},
    )
    networks = leaves_of(target), leaves_of(model)
    assert all(map(networkx.is_connected, networks))  # GraKeL takes two missing paths for equal
    first, second = (
        Graph(networkx.to_numpy_array(network), node_labels=labels)
        for network, labels in zip(networks, attributes, strict=True)
    )
    theirs = ShortestPathAttr().fit([second]).transform([first])[0, 0]
    one_node_paths = len(matches)  # which the paper counts, and GraKeL does not
    assert value(ShortestPaths(1), target, model, matches) == theirs + one_node_paths


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("crossing", [False, True])
@pytest.mark.parametrize("tolerance", [1, 3])
def test_shortest_path_kernel_equals_enumeration(
    random_graph, leaves_of, seed, crossing, tolerance
):
    target, model, matches = pair(random_graph, seed, crossing=crossing)
    paths = (shortest_paths(leaves_of(graph)) for graph in (target, model))
    expected = sum(
        max(0, 1 - abs(one[2] - other[2]) / tolerance)
        for one, other in matched_paths(*paths, matches)
    )
    assert value(ShortestPaths(tolerance), target, model, matches) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(6))
def test_geometric_kernel_equals_enumeration(random_graph, leaves_of, seed):
    target, model, matches = pair(random_graph, seed)

    def shape(graph, start, end, length):
        sizes, angles = (graph[name][[start, end]].astype(float) for name in ("sizes", "angles"))
        x, y = graph["positions"][end] - graph["positions"][start]
        return max(1, length / math.sqrt(sizes.prod())), [*angles, math.degrees(math.atan2(y, x))]

    def path_kernel(one, other):
        if not one[2] or not other[2]:
            return LONE_MATCH * (one[2] == other[2])
        (length, angles), (other_length, other_angles) = shape(target, *one), shape(model, *other)
        turns = np.subtract(angles, other_angles)
        apart = max(abs((a - b + 180) % 360 - 180) for a, b in combinations(turns, 2))
        return max(0, 1 - abs(math.log(length / other_length)) / 0.3) * max(0, 1 - apart / 30)

    paths = (shortest_paths(leaves_of(graph), "length") for graph in (target, model))
    expected = sum(path_kernel(*both) for both in matched_paths(*paths, matches))
    assert expected > 1
    found = value(GeometricPaths(0.3, 30), target, model, matches)
    assert found == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("most", [1, 2, 3, 4])
def test_edge_path_kernel_equals_enumeration(random_graph, leaves_of, seed, most):
    target, model, matches = pair(random_graph, seed)
    here, there = (edge_paths(leaves_of(graph), most) for graph in (target, model))
    expected = len({tuple(map(matches.get, path)) for path in here} & set(there))
    assert value(EdgePaths(most), target, model, matches) == expected


def test_edge_paths_are_bounded():
    with pytest.raises(InputError, match="max_edges"):
        EdgePaths(5)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("tau", [0, 20, 50])
def test_a_self_kernel_matches_each_keypoint_with_itself(random_graph, kernel, tau):
    graph = random_graph(0, tau=tau)
    expected = value(kernel, graph, graph, {node: node for node in range(14)})
    assert kernel.with_itself(Snng(graph, kernel.euclidean)) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("kernel", KERNELS)
def test_loose_leaves_count_matches_and_no_match_gives_zero(random_graph, kernel):
    target, model, matches = pair(random_graph, 0, tau=0)
    worth = LONE_MATCH if kernel.euclidean else 1
    assert value(kernel, target, model, matches) == pytest.approx(worth * len(matches))
    assert value(kernel, target, model, {}) == 0


def test_the_geometric_kernel_ignores_turning_and_scaling_but_not_mirroring(random_graph):
    graph, kernel = random_graph(1), GeometricPaths(0.3, 30)
    matches = {node: node for node in range(14)}
    whole = kernel.with_itself(Snng(graph, euclidean=True))
    turned = moved(graph, 0, degrees=200, scale=2.5, noise=0)
    mirrored = graph | {"positions": graph["positions"] * np.float32([-1, 1])}
    assert value(kernel, graph, turned, matches) == pytest.approx(whole, rel=1e-4)
    assert value(kernel, graph, mirrored, matches) < 0.2 * whole
