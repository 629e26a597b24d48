import numpy as np
import pytest

from siftlab.classifiers.rejection import MARGIN, evidence, fit_threshold


def kernel_values(random, truth, works):
    """Near 0 by chance and widely spread for the true work, as a graph kernel's. -1 is unknown."""
    values = random.exponential(1e-5, (len(truth), works)) * random.uniform(0.5, 2, (len(truth), 1))
    known = np.flatnonzero(truth >= 0)
    values[known, truth[known]] += random.lognormal(np.log(0.02), 1, len(known))
    return values


def cosines(random, truth, works):
    values = random.normal(0.3, 0.04, (len(truth), works))
    known = np.flatnonzero(truth >= 0)
    values[known, truth[known]] = random.normal(0.8, 0.05, len(known))
    return values


def test_evidence_is_the_height_above_the_runners_up():
    row = np.array([[90.0, 50, 40, 8, 7, 6, 5, 4, 3, 2, 1, 0]])[:, ::-1]
    np.testing.assert_array_equal(evidence(row), row - 5)
    np.testing.assert_array_equal(evidence(row[:, :10]), row[:, :10])


def test_the_threshold_lies_between_chance_and_a_weak_match():
    similarity = np.where(np.eye(4), 1000.0, 10.0)
    assert fit_threshold(similarity, np.arange(4)) == pytest.approx(10 * 100**MARGIN)


@pytest.mark.parametrize("works", [1, 2, 5, 10, 11, 60, 3000])
@pytest.mark.parametrize("similarities", [kernel_values, cosines])
def test_unknown_works_are_refused_and_known_ones_accepted(similarities, works):
    random = np.random.default_rng(works)
    views = np.arange(min(96, 16 * works)) % works
    threshold = fit_threshold(similarities(random, views, works), views)
    truth = random.integers(works, size=300)
    known = evidence(similarities(random, truth, works))[np.arange(300), truth]
    unknown = evidence(similarities(random, np.full(300, -1), works)).max(axis=1)
    assert np.mean(known > threshold) >= 0.97
    assert np.mean(unknown > threshold) <= 0.03


def test_a_few_look_alike_works_hardly_move_the_threshold():
    views = np.arange(60)
    similarity = kernel_values(np.random.default_rng(0), views, 60)
    plain = fit_threshold(similarity, views)
    similarity[[0, 1, 2, 3], [1, 0, 3, 2]] = 0.02
    assert fit_threshold(similarity, views) < 1.5 * plain


def test_a_third_of_the_works_may_look_alike():
    views = np.arange(60)
    similarity = kernel_values(np.random.default_rng(0), views, 60)
    similarity[views[:20], views[:20] ^ 1] = 0.02
    assert fit_threshold(similarity, views) < np.diag(similarity).min()


def test_copies_of_one_work_are_still_accepted():
    assert fit_threshold(np.full((8, 2), 0.5), np.arange(8) % 2) < 0.5


def test_failed_views_do_not_open_a_single_work_to_chance():
    views = np.array([[0.02]] * 14 + [[1e-5]] * 2)
    assert 2e-4 < fit_threshold(views, np.zeros(16, int)) < 1e-3


@pytest.mark.parametrize("works", [1, 2, 11, 30])
def test_views_that_match_nothing_still_refuse_a_photo_that_matches_nothing(works):
    nothing = np.zeros((works, works), np.float32)
    assert fit_threshold(nothing, np.arange(works)) == 0
    assert not (evidence(nothing) > 0).any()
