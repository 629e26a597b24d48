"""What rules ask for follows the input, and stays within the limits that the docs give."""

from types import SimpleNamespace

import numpy as np
import pytest
from skimage import data

from siftlab.bundle import BUNDLE
from siftlab.data.manifest import Manifest
from siftlab.methods.representing import Vectoriser, describe, learn_dictionary
from siftlab.methods.resolve import resolve
from siftlab.planning.plan import Plan
from siftlab.planning.resources import Needs, threads_to_fill
from siftlab.planning.sizes import Size, expected_size, vector_length
from siftlab.schema import read_yaml

TWO_CORES = SimpleNamespace(cores=2, non_local_exec=False, remote_exec=False)
SUBMITTING = SimpleNamespace(cores=8, non_local_exec=True, remote_exec=False)
ON_A_NODE = SimpleNamespace(cores=64, non_local_exec=False, remote_exec=True)


def shipped(name, tmp_path, **changes):
    return Plan(read_yaml(BUNDLE / f"config/{name}.yaml") | {"output": str(tmp_path)} | changes)


def with_manifest(tmp_path, images, **changes):
    """A plan whose manifest is written, and lists so many images in 100 classes."""
    protocol = {"kind": "cross_validation", "dictionary": "shared"}
    config = {"datasets": {"mine": {"path": "unread"}}, "protocol": protocol}
    plan = Plan(config | {"output": str(tmp_path / str(images))} | changes)
    labels, blank = [str(row % 100) for row in range(images)], [""] * images
    Manifest(blank, blank, labels, blank, [0] * images, blank).save(plan.files("manifest")[0])
    return plan


def asked(plan, workflow=TWO_CORES, attempt=1):
    """The most threads, megabytes and minutes that any job of a rule asks for."""
    needs, most = Needs(plan, workflow), {}
    jobs = [(job.rule, {"key": key}) for key, job in plan.jobs.items()]
    for rule, wildcards in [*jobs, ("scores", {})]:
        threads = needs.threads(wildcards) if wildcards else 1
        sizes = (
            needs.mem_mb(wildcards, threads, attempt),
            needs.runtime(wildcards, threads, attempt),
        )
        most[rule] = max(most.get(rule, ()), (threads, *sizes))
    return most


@pytest.mark.parametrize(
    ("cores", "jobs", "threads"),
    [(1, 5, 1), (2, 1, 2), (2, 3, 2), (2, 4, 1), (2, 20, 1), (6, 4, 3), (64, 4, 15), (64, 640, 1)],
)
def test_jobs_get_the_fewest_threads_that_fill_the_machine(cores, jobs, threads):
    assert threads_to_fill(cores, jobs) == threads


def test_caltech_keeps_two_cores_busy(tmp_path):
    threads = {rule: ask[0] for rule, ask in asked(shipped("caltech101", tmp_path)).items()}
    assert [threads[rule] for rule in ("sample", "dictionary", "kernel")] == [2, 2, 2]
    assert [threads[rule] for rule in ("encode", "classify")] == [1, 1]


@pytest.mark.parametrize(("method", "limit"), [("fscspm", 3000), ("fusion", 6000)])
def test_caltech_asks_for_little_memory(tmp_path, method, limit):
    plan = shipped("caltech101", tmp_path, run=[method])
    assert max(memory for _, memory, _ in asked(plan, SUBMITTING).values()) <= limit


@pytest.mark.parametrize("config", sorted(path.stem for path in BUNDLE.glob("config/*.yaml")))
def test_a_retry_doubles_memory_and_time(tmp_path, config):
    plan = shipped(config, tmp_path)
    doubled = {rule: (n, 2 * mb, 2 * minutes) for rule, (n, mb, minutes) in asked(plan).items()}
    assert asked(plan, attempt=2) == doubled


def test_more_images_ask_for_more_but_stay_under_8_gb(tmp_path):
    few, many = (asked(with_manifest(tmp_path, n), SUBMITTING) for n in (1000, 100_000))
    for rule in ("encode", "classify"):
        assert all(less < more for less, more in zip(few[rule], many[rule], strict=True))
    assert few["scores"] < many["scores"]
    assert max(memory for _, memory, _ in many.values()) <= 8000


def test_only_short_jobs_share_a_submission(tmp_path):
    for images, group in (1000, "short"), (100_000, None):
        plan = with_manifest(tmp_path, images)
        assert Needs(plan, SUBMITTING).group({"key": plan.runs[0].outcome.key}) == group


def test_a_node_runs_a_job_with_what_was_asked_for(tmp_path):
    plan = shipped("caltech101", tmp_path)
    assert asked(plan, ON_A_NODE) == asked(plan, SUBMITTING)


def test_sizes_are_known_before_any_download(tmp_path):
    sizes = map(expected_size, shipped("paintings", tmp_path).manifests.values())
    assert list(sizes) == [Size(455, 91, 91), Size(455, 91, 91), Size(115, 16, 15)]
    assert expected_size(*shipped("caltech101", tmp_path).manifests.values()) == Size(
        9144, 102, 9144
    )


def test_a_folder_is_counted_and_a_missing_one_is_left_to_its_job(tmp_path):
    for name in ("train/a/1", "train/a/2", "train/b/1", "test/a/3"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / f"{name}.jpg").touch()
    datasets = {
        "there": {"path": str(tmp_path / "train"), "test": str(tmp_path / "test")},
        "missing": {"path": str(tmp_path / "missing")},
    }
    sizes = map(expected_size, Plan({"datasets": datasets}).manifests.values())
    assert list(sizes) == [Size(4, 2, 3), Size()]


@pytest.mark.parametrize(
    "block",
    [
        {"extends": "spm"},
        {"extends": "fisher"},
        {
            "extends": "llc",
            "features": {"patches": [16, 24]},
            "encoding": {"grids": [1, [3, 1]], "scales_apart": True},
        },
    ],
)
def test_the_expected_length_is_that_of_a_real_vector(block):
    (method,) = resolve("small", {"small": block | {"vocabulary": {"size": 8}}})
    for part in method.representations:
        found = describe(part.features, data.camera()[::4, ::4])
        origins = np.zeros((len(found["descriptors"]), 4))
        words = learn_dictionary(part.vocabulary, found | {"origins": origins}, seed=0, threads=1)
        assert vector_length(part, 0) == len(Vectoriser(part, words)(found))
