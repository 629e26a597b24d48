import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import norm
from skimage.feature import fisher_vector
from sklearn.mixture import GaussianMixture

from siftlab.coding import fisher
from siftlab.coding.fisher import FisherEncoder
from siftlab.coding.posteriors import project
from siftlab.dictionaries import mixture
from siftlab.errors import InputError

SETTINGS = {"grids": [1, [2, 3]], "soft_cells": True, "temperature": 2, "normalisation": "blocks"}


def make_features(count, seed=0):
    random = np.random.default_rng(seed)
    return {
        "descriptors": random.random((count, 20), np.float32) ** 3,
        "positions": random.random((count, 2), np.float32),
    }


def make_vocabulary(sample, dimensions=11):
    settings = {"size": 5, "whitening": 0.5, "on_sphere": True, "iterations": 5}
    return mixture.fit(sample, seed=0, threads=1, dimensions=dimensions, **settings)


@pytest.fixture(scope="module", params=[8, 11])
def vocabulary(request):
    return make_vocabulary(make_features(2000, seed=1)["descriptors"], request.param)


def side_weight(fraction, cell, count, soft):
    if not soft:
        return float(cell == min(int(fraction * count), count - 1))
    return np.interp(fraction, (np.arange(count) + 0.5) / count, np.eye(count)[cell])


def slow_terms(features, vocabulary, soft, temperature):
    """Each descriptor's weight in each (cell, component), and its (z, z² - 1) by component."""
    points = (features["descriptors"].astype(float) - vocabulary["centre"]) @ vocabulary["axes"]
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    means, deviations = vocabulary["means"], np.sqrt(vocabulary["variances"])
    densities = norm.logpdf(points[:, None], means, deviations).sum(axis=2)
    posteriors = softmax((densities + np.log(vocabulary["weights"])) / temperature, axis=1)
    posteriors[posteriors < fisher.NEGLIGIBLE * posteriors.max(axis=1, keepdims=True)] = 0
    posteriors /= posteriors.sum(axis=1, keepdims=True)
    cells = [
        [
            side_weight(y, row, rows, soft) * side_weight(x, column, columns, soft)
            for rows, columns in [(1, 1), (2, 3)]
            for row in range(rows)
            for column in range(columns)
        ]
        for x, y in features["positions"]
    ]
    scores = (points[:, None] - means) / deviations
    return np.einsum("nc,nk->nck", cells, posteriors), np.stack([scores, scores**2 - 1], axis=2)


@pytest.mark.parametrize("normalisation", ["blocks", "root"])
@pytest.mark.parametrize(("soft", "temperature"), [(True, 2), (False, 1)])
def test_vector_and_votes_follow_the_formula(vocabulary, soft, temperature, normalisation):
    features = make_features(200)
    features["positions"][:2] = [[0, 0], [1, 1]]
    weights, terms = slow_terms(features, vocabulary, soft, temperature)
    sums = np.einsum("nck,nkod->ckod", weights, terms)
    if normalisation == "blocks":
        shares = weights.sum(axis=0) / weights.sum(axis=(0, 1))
        expected = sums / np.linalg.norm(sums, axis=3, keepdims=True)
        expected *= shares[..., None, None] ** 0.25
    else:
        plain = sums / np.sqrt(np.outer(vocabulary["weights"], [1, 2]))[..., None]
        expected = np.array(
            [cell / np.linalg.norm(cell) for cell in np.sign(plain) * abs(plain) ** 0.5]
        )
    expected /= np.linalg.norm(expected)

    changes = {"soft_cells": soft, "temperature": temperature, "normalisation": normalisation}
    encoder = FisherEncoder(vocabulary, **SETTINGS | changes)
    vector = encoder(features)
    assert vector.dtype == np.float32
    np.testing.assert_allclose(vector, expected.ravel(), atol=1e-4)

    direction = np.random.default_rng(0).normal(size=sums.shape) * expected
    votes = encoder.votes(features, direction.ravel().astype(np.float32))
    shares_of_score = np.einsum("nck,nkod,ckod->n", weights, terms, direction * expected / sums)
    np.testing.assert_allclose(votes, shares_of_score, atol=1e-5)
    assert votes.sum() == pytest.approx(vector @ direction.ravel(), abs=1e-5)


def test_root_normalisation_is_scikit_images_improved_vector(vocabulary, monkeypatch):
    monkeypatch.setattr(fisher, "NEGLIGIBLE", 1e-9)
    features = make_features(300)
    oracle = GaussianMixture(5, covariance_type="diag")
    oracle.weights_, oracle.means_ = vocabulary["weights"], vocabulary["means"]
    oracle.covariances_ = vocabulary["variances"]
    oracle.precisions_cholesky_ = vocabulary["variances"] ** -0.5
    points = project(features["descriptors"], vocabulary).astype(np.float64)
    # scikit-image starts with the weights' gradients, and its second order has the other sign.
    first, second = fisher_vector(points, oracle, improved=True)[5:].reshape(2, 5, -1)
    expected = np.stack([first, -second], axis=1).ravel()

    settings = {"grids": [1], "temperature": 1, "normalisation": "root"}
    vector = FisherEncoder(vocabulary, **SETTINGS | settings)(features)
    np.testing.assert_allclose(vector, expected / np.linalg.norm(expected), atol=2e-4)


@pytest.mark.parametrize("normalisation", ["blocks", "root"])
@pytest.mark.parametrize("count", [0, 1, 3])
def test_few_descriptors_leave_empty_blocks_at_zero(vocabulary, count, normalisation):
    encoder = FisherEncoder(vocabulary, **SETTINGS | {"normalisation": normalisation})
    features = make_features(count)
    vector = encoder(features)
    assert vector.shape == (7 * 2 * vocabulary["means"].size,)
    assert np.linalg.norm(vector) == pytest.approx(min(count, 1), abs=1e-5)
    assert encoder.votes(features, vector).sum() == pytest.approx(min(count, 1), abs=1e-4)


@pytest.mark.parametrize("distinct", [1, 2])
def test_a_mixture_of_next_to_nothing_still_encodes(distinct):
    vocabulary = make_vocabulary(make_features(distinct)["descriptors"])
    vector = FisherEncoder(vocabulary, **SETTINGS)(make_features(50, seed=2))
    assert np.linalg.norm(vector) == pytest.approx(1, abs=1e-5)


def test_an_unknown_normalisation_is_refused(vocabulary):
    with pytest.raises(InputError, match="normalisation: 'power'"):
        FisherEncoder(vocabulary, **SETTINGS | {"normalisation": "power"})
