import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.mixture import GaussianMixture

from siftlab.coding.posteriors import project
from siftlab.dictionaries import mixture

SETTINGS = {"size": 3, "dimensions": 4, "whitening": 0, "on_sphere": False, "iterations": 10}


def fit(sample, threads=1, **changes):
    return mixture.fit(sample, seed=0, threads=threads, **SETTINGS | changes)


@pytest.fixture(scope="module")
def sample():
    """Three clusters, of 1,000, 3,000 and 6,000 points."""
    random = np.random.default_rng(0)
    centres = np.repeat(random.normal(0, 5, (3, 6)), [1000, 3000, 6000], axis=0)
    noise = random.normal(0, np.linspace(0.3, 1, 6), centres.shape)
    return random.permutation(centres + noise).astype(np.float32)


@pytest.mark.parametrize("whitening", [0, 1])
def test_projection_is_scikit_learns_pca(sample, whitening):
    expected = PCA(4, whiten=bool(whitening)).fit_transform(sample.astype(np.float64))
    found = project(sample, fit(sample, whitening=whitening))
    np.testing.assert_allclose(found * np.sign(np.sum(found * expected, 0)), expected, atol=5e-3)


def test_points_on_the_sphere_keep_their_direction(sample):
    plain = project(sample, fit(sample))
    found = project(sample, fit(sample, on_sphere=True))
    np.testing.assert_allclose(found, plain / np.linalg.norm(plain, axis=1)[:, None], atol=1e-5)


def test_steps_of_em_are_scikit_learns(sample):
    state = {"weights": np.full(3, 1 / 3), "means": sample[:3], "variances": np.full((3, 6), 30.0)}
    oracle = GaussianMixture(
        3,
        covariance_type="diag",
        reg_covar=0.01,
        max_iter=4,
        tol=0,
        weights_init=state["weights"],
        means_init=state["means"],
        precisions_init=1 / state["variances"],
    )
    with pytest.warns(UserWarning, match="converge"):
        oracle.fit(sample.astype(np.float64))
    for _ in range(4):
        state = mixture.improve(state, sample, np.full(6, 0.01), threads=1)
    np.testing.assert_allclose(state["weights"], oracle.weights_, atol=1e-4)
    np.testing.assert_allclose(state["means"], oracle.means_, atol=1e-3)
    np.testing.assert_allclose(state["variances"], oracle.covariances_, rtol=2e-3)


def test_fit_finds_the_clusters(sample):
    np.testing.assert_allclose(np.sort(fit(sample)["weights"]), [0.1, 0.3, 0.6], atol=1e-3)


def test_threads_change_nothing(sample):
    one, three = fit(sample, size=8), fit(sample, size=8, threads=3)
    for name in one:
        np.testing.assert_array_equal(one[name], three[name])


def test_a_component_that_no_point_uses_stays_put():
    points = np.random.default_rng(0).normal(size=(50, 1)).astype(np.float32)
    state = {
        "weights": np.full(2, 0.5),
        "means": np.array([[0.0], [99]]),
        "variances": np.ones((2, 1)),
    }
    state = mixture.improve(state, points, np.zeros(1), threads=1)
    assert (state["means"][1], state["variances"][1]) == (99, 1)
    assert 0 < np.float32(state["weights"][1]) < 1e-9


@pytest.mark.parametrize("on_sphere", [False, True])
@pytest.mark.parametrize("distinct", [1, 2, 5])
def test_a_sample_of_few_distinct_rows_has_its_components_on_them(distinct, on_sphere):
    rows = np.random.default_rng(0).random((distinct, 16), np.float32)
    state = fit(np.repeat(rows, 4, 0), size=32, dimensions=64, whitening=0.5, on_sphere=on_sphere)
    # The projection's rounding can make two points of one row; they then share its weight.
    gaps = np.linalg.norm(state["means"][:, None] - project(rows, state), axis=2)
    assert gaps.min(axis=1).max() < 1e-2
    weights = np.bincount(gaps.argmin(axis=1), state["weights"])
    np.testing.assert_allclose(weights, [1 / distinct] * distinct, rtol=1e-5)
    assert all(np.isfinite(values).all() for values in state.values())
    assert state["variances"].min() > 0
