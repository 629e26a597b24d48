from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from support import manifest_of

from siftlab.data.protocol import Trial
from siftlab.data.splits import draw_split
from siftlab.errors import InputError

LABELS = ["a"] * 20 + ["b"] * 12 + ["c"] * 30
HOLDOUT = Trial("data", seed=0, kind="holdout", train_per_class=5)


def _sizes(rows):
    return Counter(LABELS[row] for row in rows)


def test_a_holdout_has_the_sizes_asked_for():
    split = draw_split(manifest_of(LABELS), HOLDOUT)
    assert _sizes(split.train) == {"a": 5, "b": 5, "c": 5}
    assert sorted(split.train + split.test) == list(range(len(LABELS)))
    capped = draw_split(manifest_of(LABELS), replace(HOLDOUT, test_per_class=4))
    assert _sizes(capped.test) == {"a": 4, "b": 4, "c": 4}


def test_smaller_training_sets_nest_in_larger_ones():
    small, large = (
        draw_split(manifest_of(LABELS), replace(HOLDOUT, train_per_class=size)) for size in (3, 9)
    )
    assert set(small.train) < set(large.train)


@pytest.mark.parametrize("change", [{"seed": 1}, {"repeat": 1}, {"dataset": "other"}])
def test_the_seed_repeat_and_data_set_decide_the_split(change):
    manifest = manifest_of(LABELS)
    assert draw_split(manifest, HOLDOUT) == draw_split(manifest, HOLDOUT)
    assert draw_split(manifest, HOLDOUT) != draw_split(manifest, replace(HOLDOUT, **change))


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("trial", [HOLDOUT, Trial("data", 0, "cross_validation", folds=3, fold=1)])
def test_no_group_stands_on_both_sides(seed, trial):
    groups = np.random.default_rng(seed).integers(60, size=len(LABELS)).tolist()
    split = draw_split(manifest_of(LABELS, groups), replace(trial, seed=seed))
    assert split.test
    assert not {groups[row] for row in split.train} & {groups[row] for row in split.test}


def test_folds_test_each_target_once_and_no_model():
    manifest = manifest_of(["a", "b", *LABELS], sides=["train"] * 2 + ["test"] * len(LABELS))
    trials = [Trial("data", 0, "models_and_targets", folds=5, fold=fold) for fold in range(5)]
    splits = [draw_split(manifest, trial) for trial in trials]
    assert sorted(row for split in splits for row in split.test) == list(range(2, len(manifest)))
    assert all(split.fitted == [0, 1] and min(split.train) >= 2 for split in splits)


def test_works_that_are_left_out_keep_their_photos():
    manifest = manifest_of([*"abcdef"] * 2, sides=["train"] * 6 + ["test"] * 6)
    split = draw_split(manifest, Trial("data", 0, "holdout", leave_out=1 / 3))
    assert (len(split.train), len(split.test), split.is_catalogue) == (4, 6, True)


def test_every_class_that_is_too_small_is_named():
    with pytest.raises(InputError) as raised:
        draw_split(manifest_of(LABELS), replace(HOLDOUT, train_per_class=20))
    assert raised.value.problems == (
        "data: class 'a' is too small: it has 20 images and needs 21 (20 to train and 1 to test)",
        "data: class 'b' is too small: it has 12 images and needs 21 (20 to train and 1 to test)",
    )


def test_a_test_class_needs_training_images():
    manifest = manifest_of([*"aabbac"], sides=["train"] * 4 + ["test"] * 2)
    with pytest.raises(InputError, match="'c' has test images but none to train on"):
        draw_split(manifest, Trial("data", 0, "holdout"))
