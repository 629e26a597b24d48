"""Which jobs are shared, and which a change of setting or code reaches."""

from collections import Counter

import pytest

from siftlab import digests
from siftlab.planning.config import load_experiment
from siftlab.planning.graph import runs


def _jobs(dictionary="shared", repeats=2, **changes):
    protocol = {"train_per_class": [2, 4], "repeats": repeats, "dictionary": dictionary}
    config = {"datasets": {"mine": {"path": "images"}}, "protocol": protocol} | changes
    outcomes = [run.outcome for run in runs(load_experiment(config), "mine")]
    return {key: job for outcome in outcomes for key, job in outcome.ancestry().items()}


def _new_rules(**changes):
    before = _jobs()
    return Counter(job.rule for key, job in _jobs(**changes).items() if key not in before)


def test_a_shared_dictionary_codes_each_image_once():
    rules = Counter(job.rule for job in _jobs().values())
    once = dict.fromkeys(["manifest", "shrink", "sample", "dictionary", "encode", "kernel"], 1)
    assert rules == once | {"classify": 4}


def test_a_train_dictionary_is_learned_for_each_split():
    rules = Counter(job.rule for job in _jobs("train").values())
    for_each = dict.fromkeys(["sample", "dictionary", "encode", "classify"], 4)
    assert rules == {"manifest": 1, "shrink": 1} | for_each


@pytest.mark.parametrize(
    ("block", "rules"),
    [
        ({"classifier": {"C": 1}}, {"classify"}),
        ({"encoding": {"alpha": [0.1, 0.15]}}, {"encode", "kernel", "classify"}),
        ({"vocabulary": {"size": 64}}, {"dictionary", "encode", "kernel", "classify"}),
        ({"features": {"step": 8}}, {"sample", "dictionary", "encode", "kernel", "classify"}),
        ({"encoding": {"alpha": "15e-2"}}, set()),
    ],
)
def test_a_setting_reaches_what_depends_on_it_and_no_more(block, rules):
    assert set(_new_rules(methods={"fscspm": block})) == rules


def test_another_repeat_or_method_changes_no_other_job():
    assert _new_rules(repeats=3) == {"classify": 2}
    assert _jobs().keys() < _jobs(run=["llc", "fscspm"]).keys()


def test_methods_share_what_they_have_in_common():
    rules = Counter(job.rule for job in _jobs(run=["fscspm", "llc", "soft_assignment"]).values())
    assert (rules["sample"], rules["dictionary"], rules["encode"]) == (1, 2, 3)


def test_features_that_want_the_same_picture_share_it():
    rules = Counter(job.rule for job in _jobs("train", run=["fscspm", "fusion"]).values())
    assert rules["shrink"] == 2  # grey and colour


def test_a_digest_covers_imported_modules_and_no_others(monkeypatch):
    modules = ["siftlab.coding.lasso", "siftlab.dictionaries.kmedoids"]
    before = [digests.code_digest([module]) for module in modules]
    unedited = digests._digest
    monkeypatch.setattr(
        digests, "_digest", lambda name: b"" if name == "siftlab.coding.pyramid" else unedited(name)
    )
    after = [digests.code_digest([module]) for module in modules]
    assert (after[0] != before[0], after[1] != before[1]) == (True, False)
