"""The three levels of a region graph, and its export."""

import io

import cv2
import networkx
import numpy as np
import pytest
import skimage.segmentation

from siftlab.graphs import arsrg
from siftlab.graphs.export import to_networkx
from siftlab.graphs.felzenszwalb import felzenszwalb
from siftlab.graphs.keypoints import find_keypoints
from siftlab.graphs.regions import adjacent_regions, measure_regions, regions_at, segment

SETTINGS = {
    "keypoints": 80,
    "contrast": 0.004,
    "segmenter": "felzenszwalb",
    "min_region": 0.02,
    "leaves": "snng",
    "edge_scope": "region",
    "tau_rule": "diagonal",
    "tau": 0.1,
}
REGIONS = np.array([[0, 0, 1, 2], [0, 0, 1, 3]], np.uint8)


def describe(image, **changes):
    return arsrg.describe(image, **SETTINGS | changes)


def edges(network, kind):
    return {frozenset(ends) for *ends, found in network.edges(data="kind") if found == kind}


def test_keypoints_are_opencvs_strongest_as_root_sift(pictures):
    grey = cv2.cvtColor(pictures[0], cv2.COLOR_RGB2GRAY)
    points, histograms = cv2.SIFT.create(contrastThreshold=0.004).detectAndCompute(grey, None)
    best = np.argsort([-point.response * point.size for point in points], kind="stable")[:300]
    found = find_keypoints(grey, 300, 0.004)
    np.testing.assert_array_equal(found["positions"], [points[at].pt for at in best])
    roots = np.sqrt(histograms[best] / histograms[best].sum(axis=1, keepdims=True))
    np.testing.assert_allclose(found["descriptors"] / 512, roots, atol=1e-3)


@pytest.mark.parametrize("number", range(3))
@pytest.mark.parametrize("channels", [1, 3])
def test_felzenszwalb_finds_scikit_images_regions(pictures, number, channels):
    image = pictures[number][::2, ::2, :channels]
    ours = felzenszwalb(image, 0.01)
    theirs = skimage.segmentation.felzenszwalb(image, 300, 0.8, round(0.01 * ours.size))
    pairs = set(zip(ours.flat, theirs.flat, strict=True))
    assert len(pairs) == len(np.unique(ours)) == len(np.unique(theirs)) > 2


@pytest.mark.parametrize("segmenter", ["felzenszwalb", "slic"])
@pytest.mark.parametrize("channels", [np.s_[:], 0])
def test_regions_are_numbered_without_gaps_and_none_is_small(pictures, segmenter, channels):
    region_map = segment(pictures[0][:, :, channels], segmenter, 0.04)
    assert region_map.max() >= 2
    assert measure_regions(region_map)[1].min() > 0.035


def test_regions_have_neighbours_centres_and_areas():
    assert adjacent_regions(REGIONS).tolist() == [[0, 1], [1, 2], [1, 3], [2, 3]]
    assert regions_at(REGIONS, np.array([[0, 0], [0.6, 0.9], [1, 1]])).tolist() == [0, 1, 3]
    centres, areas = measure_regions(REGIONS)
    assert centres.tolist() == [[0.25, 0.5], [0.625, 0.5], [0.875, 0.25], [0.875, 0.75]]
    assert areas.tolist() == [0.5, 0.25, 0.125, 0.125]


def test_tau_follows_its_rule(pictures):
    assert describe(pictures[0])["tau"] == pytest.approx(0.1 * 224 * 2**0.5)
    graph = describe(pictures[0], tau_rule="neighbour", tau=5)
    distances = np.linalg.norm(graph["positions"][:, None] - graph["positions"], axis=2)
    assert graph["tau"] == pytest.approx(np.median(np.sort(distances)[:, 5]))


@pytest.mark.parametrize("scope", ["region", "adjacent"])
def test_the_export_holds_all_three_levels(pictures, leaves_of, scope):
    graph = describe(pictures[0], edge_scope=scope)
    network = to_networkx(graph)
    regions = [f"region {number}" for number in range(graph["region_map"].max() + 1)]
    assert list(network) == ["root", *regions, *(f"keypoint {number}" for number in range(80))]
    assert list(network["root"]) == regions
    assert sum(network.nodes[region]["area"] for region in regions) == pytest.approx(1)
    assert len(edges(network, "adjacent")) == len(graph["region_edges"]) > 0
    for number, region in enumerate(graph["regions"]):
        above = [node for node in network[f"keypoint {number}"] if node in regions]
        assert above == [f"region {region}"]
    near = leaves_of(graph).edges
    assert edges(network, "near") == {frozenset(f"keypoint {at}" for at in ends) for ends in near}
    crosses = any(graph["regions"][one] != graph["regions"][other] for one, other in near)
    assert crosses == (scope == "adjacent")


def test_loose_leaves_hang_from_their_regions_alone(pictures):
    network = to_networkx(describe(pictures[0], leaves="loose"))
    assert [network.degree(f"keypoint {number}") for number in range(80)] == [1] * 80


def test_graphml_keeps_everything(pictures):
    graph, file = describe(pictures[1]), io.BytesIO()
    network = to_networkx(graph)
    networkx.write_graphml(network, file)
    read = networkx.parse_graphml(file.getvalue())
    assert networkx.utils.nodes_equal(read.nodes(data=True), network.nodes(data=True))
    assert networkx.utils.edges_equal(read.edges(data=True), network.edges(data=True))
    descriptor = read.nodes["keypoint 7"]["descriptor"].split()
    assert list(map(int, descriptor)) == graph["descriptors"][7].tolist()


@pytest.mark.parametrize("shape", [(40, 60, 3), (40, 60), (1, 300), (1, 1, 3)])
@pytest.mark.parametrize("tau_rule", ["diagonal", "neighbour"])
def test_a_flat_picture_is_one_region_without_keypoints(shape, tau_rule):
    graph = describe(np.full(shape, 90, np.uint8), tau_rule=tau_rule)
    assert list(to_networkx(graph).edges) == [("root", "region 0")]
    assert all(np.isfinite(array).all() for array in graph.values())
