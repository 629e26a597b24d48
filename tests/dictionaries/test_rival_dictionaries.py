"""k-means, random atoms and the learned dictionary."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from siftlab.dictionaries import kmeans, learned, random_atoms

SAMPLE = np.random.default_rng(0).random((1500, 8), np.float32)
RIVALS = [
    (random_atoms, {}),
    (kmeans, {"iterations": 5}),
    (learned, {"iterations": 2, "alpha": 0.15}),
]


@pytest.mark.parametrize(("module", "settings"), RIVALS)
def test_result_depends_on_the_seed_and_not_on_threads(module, settings):
    first, threaded, reseeded = (
        module.fit(SAMPLE, seed=seed, threads=threads, size=20, **settings)["atoms"]
        for seed, threads in [(0, 1), (0, 3), (1, 1)]
    )
    assert first.shape == (20, 8) and first.dtype == np.float32
    np.testing.assert_array_equal(first, threaded)
    assert not np.array_equal(first, reseeded)


@pytest.mark.parametrize(("module", "settings"), RIVALS)
def test_few_distinct_descriptors_give_as_many_atoms(module, settings):
    distinct = np.eye(3, 8, dtype=np.float32)
    atoms = module.fit(np.tile(distinct, (30, 1)), seed=0, threads=1, size=20, **settings)["atoms"]
    np.testing.assert_allclose(atoms[atoms.argmax(axis=1).argsort()], distinct, atol=1e-6)


def test_random_atoms_are_non_zero_rows_at_unit_length():
    sample = np.vstack([np.zeros((500, 8), np.float32), SAMPLE[:30]])
    found = random_atoms.fit(sample, seed=0, threads=1, size=20)
    rows = sample[found["sample_rows"]]
    np.testing.assert_allclose(found["atoms"] * np.linalg.norm(rows, axis=1)[:, None], rows, 1e-6)
    assert found["sample_rows"].min() >= 500


def centres_and_lloyd(size):
    start = kmeans.fit(SAMPLE, seed=0, threads=1, size=size, iterations=0)["atoms"]
    centres = kmeans.fit(SAMPLE, seed=0, threads=1, size=size, iterations=10)["atoms"]
    return centres, KMeans(size, init=start, max_iter=10, tol=0).fit(SAMPLE)


def test_kmeans_is_lloyds_algorithm():
    centres, lloyd = centres_and_lloyd(12)
    np.testing.assert_allclose(centres, lloyd.cluster_centers_, atol=1e-5)


def test_kmeans_loses_little_by_looking_at_neighbours_only(monkeypatch):
    monkeypatch.setattr(kmeans, "NEIGHBOURS", 25)
    centres, lloyd = centres_and_lloyd(100)
    assert cdist(SAMPLE, centres, "sqeuclidean").min(axis=1).sum() < 1.01 * lloyd.inertia_


def test_refitting_meets_the_optimality_conditions(monkeypatch):
    monkeypatch.setattr(learned, "GROUP", 4)
    random = np.random.default_rng(0)
    codes = random.normal(size=(200, 6))
    data = codes @ (random.normal(size=(6, 4)) * np.geomspace(0.1, 3, 6)[:, None])
    atoms = np.zeros((6, 4))
    for _ in range(100):
        learned.refit_atoms(atoms, codes.T @ codes, codes.T @ data)
    downhill, lengths = codes.T @ (data - codes @ atoms), np.linalg.norm(atoms, axis=1)
    multipliers = np.vecdot(downhill, atoms)
    assert lengths.min() < 0.9 and lengths.max() == pytest.approx(1)
    assert multipliers.min() > -1e-8
    np.testing.assert_allclose(downhill, multipliers[:, None] * atoms, atol=1e-8)
    np.testing.assert_allclose(multipliers * (1 - lengths), 0, atol=1e-8)


def test_learning_recovers_planted_atoms():
    random = np.random.default_rng(0)
    planted = np.linalg.qr(random.normal(size=(32, 8)))[0].T
    codes = random.normal(size=(1000, 8)) * (random.random((1000, 8)) < 0.3)
    sample = (codes @ planted).astype(np.float32)
    atoms = learned.fit(sample, seed=0, threads=1, size=8, alpha=0.3, iterations=40)["atoms"]
    assert np.abs(planted @ atoms.T).max(axis=1).min() > 0.99
