"""k-medoids against Table 1 written out with full distance matrices."""

import itertools
from collections import Counter

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import chisquare
from sklearn.utils.estimator_checks import check_estimator

from siftlab.dictionaries import kmedoids, nearest
from siftlab.dictionaries.estimators import KMedoids
from siftlab.errors import InputError

SCIPY = {"manhattan": "cityblock", "euclidean": "euclidean"}
DATA = {
    "descriptors": lambda random: (random.random((400, 128)) ** 3).astype(np.float32),
    "wide": lambda random: random.normal(size=(150, 300)),
    "line": lambda random: random.normal(size=(300, 1)),
    "ties": lambda random: random.integers(3, size=(300, 4)).astype(float),
    "offset": lambda random: 1e9 + random.normal(size=(300, 5)),
    "tiny": lambda random: 1e-100 * random.normal(size=(300, 5)),
    "outliers": lambda random: random.normal(size=(300, 6)) * 10 ** random.uniform(-6, 6, (300, 1)),
}
both_metrics = pytest.mark.parametrize("metric", kmedoids.METRICS)


def seeds(values, size, metric, seed):
    assignment = nearest.Assignment(values, metric == "euclidean", 1)
    return kmedoids.seed_medoids(assignment, size, np.random.default_rng(seed))


def table_1(distances, medoids):
    while True:
        labels, previous = distances[:, medoids].argmin(axis=1), medoids.copy()
        for label, medoid in enumerate(previous):
            members = np.flatnonzero(labels == label)
            sums = distances[np.ix_(members, members)].sum(axis=1)
            best = members[sums <= sums.min() * (1 + 1e-10)]
            medoids[label] = medoid if medoid in best else best[0]
        if np.array_equal(medoids, previous):
            return medoids, labels


@both_metrics
@pytest.mark.parametrize("kind", DATA)
@pytest.mark.parametrize("size", [1, 12])
def test_follows_table_1(kind, metric, size):
    values = DATA[kind](np.random.default_rng(size))
    distances = cdist(values, values, SCIPY[metric])
    medoids, labels = table_1(distances, seeds(values, size, metric, 0))
    found = kmedoids.cluster(values, size, metric, np.random.default_rng(0), 1)
    np.testing.assert_array_equal(found.medoids, medoids)
    np.testing.assert_array_equal(found.labels, labels)
    np.testing.assert_allclose(found.distances, distances[:, medoids].min(axis=1), rtol=1e-12)


def test_seeds_are_drawn_in_proportion_to_distance():
    values = np.array([[0.0], [1.0], [3.0], [8.0]])
    distances, draws = cdist(values, values), 3000
    seen = Counter(tuple(seeds(values, 3, "manhattan", seed)) for seed in range(draws))
    orders = list(itertools.permutations(range(4), 3))

    def chance(earlier, row):
        to_nearest = distances[earlier].min(axis=0)
        return to_nearest[row] / to_nearest.sum()

    expected = [draws / 4 * chance([a], b) * chance([a, b], c) for a, b, c in orders]
    assert chisquare([seen[order] for order in orders], expected).pvalue > 0.01


@both_metrics
def test_atoms_are_distinct_non_zero_descriptors_at_unit_length(metric):
    distinct = np.array([[0, 0], [3, 4], [0, 2], [1e-30, 0]], np.float32)
    sample = np.repeat(distinct, 20, axis=0)
    found = kmedoids.fit(sample, seed=0, threads=1, size=10, metric=metric)
    order = np.argsort(found["sample_rows"])
    assert list(found["sample_rows"][order] // 20) == [1, 2, 3]
    np.testing.assert_allclose(found["atoms"][order], [[0.6, 0.8], [0, 1], [1, 0]])


def test_blank_sample_is_refused():
    with pytest.raises(InputError, match="zero"):
        kmedoids.fit(np.zeros((9, 4), np.float32), seed=0, threads=1, size=2, metric="manhattan")


@both_metrics
def test_threads_change_nothing(metric, monkeypatch):
    monkeypatch.setattr(nearest, "PIECE", 64)
    sample = DATA["descriptors"](np.random.default_rng(0))
    one, three = (kmedoids.fit(sample, seed=1, threads=n, size=20, metric=metric) for n in (1, 3))
    np.testing.assert_array_equal(one["sample_rows"], three["sample_rows"])


@both_metrics
def test_estimator_measures_new_rows_exactly(metric):
    random = np.random.default_rng(0)
    values, new = random.normal(size=(200, 7)), 50 * random.normal(size=(60, 7))
    model = KMedoids(9, metric=metric, random_state=0).fit(values)
    centres = values[model.medoid_indices_]
    np.testing.assert_array_equal(model.cluster_centers_, centres)
    np.testing.assert_array_equal(model.predict(new), cdist(new, centres, SCIPY[metric]).argmin(1))
    np.testing.assert_array_equal(model.predict(values), model.labels_)
    assert model.inertia_ == pytest.approx(model.transform(values).min(axis=1).sum())


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"n_clusters": 0}, "positive"), ({"n_clusters": 11}, "below"), ({"metric": "l7"}, "l7")],
)
def test_estimator_names_a_bad_setting(settings, cause):
    with pytest.raises(ValueError, match=cause):
        KMedoids(**settings).fit(np.eye(10))


def test_estimator_follows_scikit_learn():
    check_estimator(KMedoids(3), on_skip=None)
