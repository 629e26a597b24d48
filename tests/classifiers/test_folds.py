import numpy as np
import pytest

from siftlab.classifiers.balance import is_uneven
from siftlab.classifiers.folds import assign_folds
from siftlab.classifiers.held_out import held_out_folds


@pytest.mark.parametrize("seed", range(5))
def test_classes_and_totals_differ_by_one_row_at_most(seed):
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.repeat(np.arange(12), rng.integers(1, 14, 12)))
    folds = assign_folds(labels, np.arange(len(labels)), 5, rng)
    table = np.bincount(labels * 5 + folds, minlength=60).reshape(12, 5)
    assert np.ptp(table, axis=1).max() <= 1
    assert np.ptp(table.sum(0)) <= 1


def test_groups_stay_whole_even_where_they_mix_classes():
    rng = np.random.default_rng(0)
    labels, groups = rng.integers(0, 4, 300), rng.integers(0, 60, 300) * 7
    folds = assign_folds(labels, groups, 5, rng)
    assert all(len(set(folds[groups == group])) == 1 for group in groups)
    assert np.ptp(np.bincount(folds)) < 10


def test_the_seed_decides():
    labels, groups = np.arange(40) % 2, np.arange(40)
    first, again, other = (
        assign_folds(labels, groups, 4, np.random.default_rng(seed)).tolist() for seed in (0, 0, 1)
    )
    assert first == again != other


def test_fewer_groups_than_folds():
    folds = assign_folds(np.array([0, 0, 1]), np.array([5, 5, 9]), 5, np.random.default_rng(0))
    assert folds[0] == folds[1] != folds[2]


@pytest.mark.parametrize("size", range(2, 12))
def test_holding_out_leaves_even_classes_even(size):
    labels = np.repeat(np.arange(7), size)
    folds = list(held_out_folds(labels, np.arange(len(labels)), seed=0))
    assert (np.sum(folds, axis=0) == 1).all()
    assert not any(is_uneven(labels[~held]) for held in folds)
