import numpy as np
import pytest
from scipy.spatial.distance import cdist
from skimage import data

from siftlab import InputError
from siftlab.coding.neighbours import NearestWords, histogram_encoder, llc_encoder, soft_encoder
from siftlab.features.dense_sift import describe

ONE_CELL = {"pooling": "mean", "grids": [1], "scales_apart": False}


def sift(image):
    return describe(image, patches=[16], step=8, root=False)


@pytest.fixture(scope="module")
def features():
    return sift(data.camera()[::2, ::2])


@pytest.fixture(scope="module")
def words():
    return sift(data.coins())["descriptors"][::5].copy()


def nearest(descriptors, words, count):
    distances = cdist(descriptors, words, "sqeuclidean")
    order = distances.argsort(axis=1, kind="stable")[:, :count]
    return order, np.take_along_axis(distances, order, axis=1)


def assert_pools(encode, features, codes):
    """The vector and the votes are those of these dense codes, averaged over one cell."""
    shares = codes / np.linalg.norm(codes.sum(axis=0))
    direction = np.random.default_rng(0).normal(size=codes.shape[1])
    np.testing.assert_allclose(encode(features), shares.sum(axis=0), atol=1e-4)
    np.testing.assert_allclose(encode.votes(features, direction), shares @ direction, atol=1e-4)


@pytest.mark.parametrize("count", [1, 5, 32, 40])
def test_nearest_words_of_sift(features, words, count):
    descriptors = features["descriptors"]
    found, scores = NearestWords(words, count)(descriptors)
    _, expected = nearest(descriptors, words, count)
    distances = np.take_along_axis(cdist(descriptors, words, "sqeuclidean"), found, axis=1)
    np.testing.assert_allclose(distances, expected, atol=1e-6)
    np.testing.assert_allclose(
        (descriptors**2).sum(axis=1)[:, None] - 2 * scores, expected, atol=1e-5
    )


@pytest.mark.parametrize("seed", range(30))
def test_nearest_words_of_any_shape_and_size(seed):
    random = np.random.default_rng(seed)
    size, width = random.choice([1, 3, 33, 200]), random.choice([2, 31, 128, 700])
    scale, count = 10.0 ** random.integers(-3, 4), random.integers(min(size, 8)) + 1
    words = (random.normal(size=(size, width)) * random.random((size, 1)) * scale).astype(
        np.float32
    )
    descriptors = np.float32(random.normal(size=(20, width)) * scale)
    descriptors[0] = 0
    found, _ = NearestWords(words, count)(descriptors)
    np.testing.assert_array_equal(found, nearest(descriptors, words, count)[0])


def test_of_equal_words_the_lowest_numbers_win():
    words = np.tile(np.eye(2, dtype=np.float32), (100, 1))
    assert NearestWords(words, 3)(np.float32([[0, 1], [0, 0]]))[0].tolist() == [
        [1, 3, 5],
        [0, 1, 2],
    ]


def test_llc_solves_its_local_system(features, words):
    descriptors = features["descriptors"].astype(float)
    codes = np.zeros((len(descriptors), len(words)))
    for code, x, near in zip(codes, descriptors, nearest(descriptors, words, 5)[0], strict=True):
        local = (words[near] - x) @ (words[near] - x).T
        weights = np.linalg.solve(local + 1e-4 * np.trace(local) * np.eye(5), np.ones(5))
        code[near] = weights / weights.sum()
    encode = llc_encoder({"atoms": words}, neighbours=5, regularisation=1e-4, **ONE_CELL)
    assert_pools(encode, features, codes)


def test_llc_shares_a_descriptor_among_its_copies():
    given = {"descriptors": np.float32([[1, 0]]), "positions": np.float32([[0, 0]])}
    words = np.float32([[1, 0], [0, 1], [1, 0]])
    encode = llc_encoder({"atoms": words}, neighbours=2, regularisation=1e-4, **ONE_CELL)
    np.testing.assert_allclose(encode(given), [0.5**0.5, 0, 0.5**0.5], atol=1e-6)


@pytest.mark.parametrize("beta", [0, 10, 300])
def test_soft_assignment_weighs_by_distance(features, words, beta):
    near, distances = nearest(features["descriptors"], words, 5)
    weights, codes = np.exp(-beta * distances), np.zeros((len(near), len(words)))
    np.put_along_axis(codes, near, weights / weights.sum(axis=1, keepdims=True), axis=1)
    encode = soft_encoder({"atoms": words}, neighbours=5, beta=beta, **ONE_CELL)
    assert_pools(encode, features, codes)


def test_a_histogram_by_hand():
    words = np.eye(2, dtype=np.float32)
    positions = np.float32([[0.1, 0.5], [0.2, 0.5], [0.9, 0.5], [0.8, 0.5]])
    given = {"descriptors": words[[0, 1, 1, 1]], "positions": positions}
    encode = histogram_encoder({"atoms": words}, grids=[1, [1, 2]], level_weights=[1, 3])
    np.testing.assert_allclose(encode(given), np.array([1, 3, 3, 3, 0, 6]) / 16)
    np.testing.assert_allclose(encode.votes(given, np.arange(6.0)), np.array([6, 10, 16, 16]) / 16)


def test_an_image_smaller_than_a_patch_gives_zeros(words):
    given, vocabulary = sift(np.zeros((5, 5), np.uint8)), {"atoms": words}
    for encode in (
        llc_encoder(vocabulary, neighbours=5, regularisation=1e-4, **ONE_CELL),
        soft_encoder(vocabulary, neighbours=5, beta=10, **ONE_CELL),
        histogram_encoder(vocabulary, grids=[1], level_weights=[1]),
    ):
        assert encode(given).dtype == np.float32
        assert encode(given).tolist() == [0] * len(words)
        assert len(encode.votes(given, np.ones(len(words)))) == 0


def test_bad_settings_are_named(words):
    with pytest.raises(InputError, match="neighbours: 4 is not between 1 and the 3 words"):
        NearestWords(words[:3], 4)
    with pytest.raises(InputError, match="level_weights: 1 weights for 2 grids"):
        histogram_encoder({"atoms": words}, grids=[1, 2], level_weights=[1])
    with pytest.raises(InputError, match="level_weights: none may be negative"):
        histogram_encoder({"atoms": words}, grids=[1, 2], level_weights=[1, -1])
