"""From pictures to rows of kernel values, with both built-in methods and their variants."""

import numpy as np
import pytest

from siftlab.data.views import simulate_view
from siftlab.errors import InputError
from siftlab.graphs import arsrg, prototypes
from siftlab.graphs.embedding import encoder
from siftlab.graphs.shortlist import Shortlist
from siftlab.methods.pictures import load_picture
from siftlab.methods.resolve import resolve_one
from siftlab.parallel import parallel_map

FLAT = np.full((64, 64, 3), 128, np.uint8)


class Catalogue:
    """A built-in method with some settings changed, and the pictures as its prototypes."""

    def __init__(self, pictures, method="kgearsrg_geometric", features=(), encoding=()):
        self.stages = resolve_one(method, {}).representations[0]
        self.features = self.stages.features.settings | {"keypoints": 200} | dict(features)
        del self.features["max_side"]
        self.graphs = list(map(self.describe, pictures))
        self.vocabulary = prototypes.fit(self.graphs, seed=0, threads=1, dimensions=64)
        self.embed = self.embedding(**dict(encoding))

    def describe(self, picture):
        return arsrg.describe(load_picture(self.stages.features.form, picture), **self.features)

    def embedding(self, **changes):
        return encoder(self.vocabulary, **self.stages.encoding.settings | changes)


@pytest.fixture(scope="module", params=["kgearsrg", "kgearsrg_geometric"])
def catalogue(pictures, request):
    return Catalogue([*pictures, FLAT], request.param)


@pytest.fixture(scope="module")
def photos(pictures, catalogue):
    return [catalogue.describe(simulate_view(picture, 1)) for picture in pictures]


def test_a_prototype_scores_one_for_itself(catalogue):
    embed = catalogue.embedding(region_matches=1)  # or a region's only keypoint would not count
    table = np.array([embed(graph) for graph in catalogue.graphs[:5]])
    assert table.dtype == np.float32
    np.testing.assert_allclose(table, np.eye(5, 6), atol=0.01)
    np.testing.assert_allclose(np.diag(table), 1, rtol=1e-5)


def test_a_photo_is_clearly_nearest_to_its_work(catalogue, photos):
    for work, row in enumerate(map(catalogue.embed, photos)):
        assert row[work] > 3 * np.delete(row, work).max()


@pytest.mark.parametrize(
    ("features", "encoding"),
    [
        ({"leaves": "loose"}, {}),
        ({"segmenter": "none"}, {}),
        ({"segmenter": "slic"}, {}),
        ({}, {"kernel": "edge_path"}),
        ({}, {"kernel": "match_count"}),
    ],
)
def test_every_variant_recognises_a_turned_detail(pictures, features, encoding):
    catalogue = Catalogue(pictures[:3], "kgearsrg", features, encoding)
    row = catalogue.embed(catalogue.describe(np.rot90(pictures[1][:, 50:])))
    assert row.min() >= 0
    assert 1 > row[1] > 3 * max(row[0], row[2])


def test_a_photo_of_two_paintings_resembles_both(pictures, catalogue):
    row = catalogue.embed(catalogue.describe(np.hstack([pictures[0], pictures[4]])))
    assert min(row[0], row[4]) > 5 * row[1:4].max()


def test_no_keypoints_give_zeros(catalogue, photos):
    assert catalogue.embed(catalogue.graphs[5]).tolist() == [0] * 6
    assert catalogue.embed(photos[0])[5] == 0
    assert catalogue.embed.matches(photos[0], 5)["photo"].shape == (0, 2)
    assert catalogue.embedding(shortlist=1)(catalogue.graphs[5]).tolist() == [0] * 6


@pytest.mark.parametrize("shortlist", [0, 1])
def test_a_catalogue_without_keypoints_gives_zeros(pictures, shortlist):
    catalogue = Catalogue([FLAT] * 5, encoding={"shortlist": shortlist})
    assert catalogue.embed(catalogue.describe(pictures[0])).tolist() == [0] * 5


def test_there_must_be_a_prototype():
    with pytest.raises(InputError, match="no model image"):
        prototypes.fit([], seed=0, threads=1, dimensions=64)


def test_packing_keeps_each_graph(catalogue):
    for number, graph in enumerate(catalogue.graphs):
        projected = prototypes.project(catalogue.vocabulary, graph["descriptors"])
        for name, array in prototypes.prototype(catalogue.vocabulary, number).items():
            np.testing.assert_array_equal(array, (graph | {"descriptors": projected})[name])


def test_all_axes_keep_the_distances_between_descriptors(catalogue):
    vocabulary = prototypes.fit(catalogue.graphs, seed=0, threads=1, dimensions=128)
    before, after = catalogue.graphs[0]["descriptors"] / 512, vocabulary["descriptors"][:200] / 127
    distances = (np.linalg.norm(rows - rows[0], axis=1) for rows in (before, after))
    np.testing.assert_allclose(*distances, atol=0.015)


def test_the_matches_explain_the_value(pictures, catalogue):
    photo = catalogue.describe(pictures[0][:, 112:])
    found = catalogue.embed.matches(photo, 0)
    assert found["shares"].sum() == pytest.approx(catalogue.embed(photo)[0])
    errors = np.abs(found["photo"] * [0.5, 1] + [0.5, 0] - found["reference"]).max(axis=1)
    assert np.average(errors < 0.01, weights=found["shares"]) > 0.95


def test_the_shortlist_keeps_the_right_work_and_its_value(catalogue, photos):
    embed = catalogue.embedding(shortlist=1)
    for work, photo in enumerate(photos):
        row = embed(photo)
        assert np.count_nonzero(row) == 1
        assert row[work] == catalogue.embed(photo)[work]


def test_a_small_catalogue_is_compared_in_full(catalogue, photos):
    row = catalogue.embedding(shortlist=2)(photos[0])
    np.testing.assert_array_equal(row, catalogue.embedding(shortlist=0)(photos[0]))


def test_the_shortlist_finds_a_work_among_hundreds():
    random = np.random.default_rng(0)
    descriptors = random.integers(-30, 30, (300, 40, 32), np.int8)
    vocabulary = {"descriptors": descriptors.reshape(-1, 32), "leaf_starts": np.arange(301) * 40}
    photo = random.integers(-30, 30, (60, 32), np.int8)
    photo[:8] = descriptors[123, :8] + random.integers(-5, 5, (8, 32))
    first, second = (Shortlist(vocabulary)(photo, 10).tolist() for _ in range(2))
    assert first[0] == 123
    assert first == second


@pytest.mark.parametrize("shortlist", [0, 1])
def test_threads_change_nothing(catalogue, photos, shortlist):
    alone, shared = (
        list(parallel_map(catalogue.embedding(shortlist=shortlist), photos * 2, threads))
        for threads in (1, 3)
    )
    np.testing.assert_array_equal(alone, shared)
