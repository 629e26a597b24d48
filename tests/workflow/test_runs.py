"""Real runs of the workflow, on a few small images."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from types import SimpleNamespace

import numpy as np
import pytest
import yaml
from PIL import Image
from support import SMALL_DICTIONARY, copy_classes, labelled, rows_of, siftlab

from siftlab import ImageClassifier
from siftlab.bundle import BUNDLE, PACKAGE
from siftlab.storage import load_arrays

SCORES = "results/small/scores.csv"


def _configure(folder, **changes):
    config = {
        "experiment": "small",
        "seed": 3,
        "shards": 1,
        "datasets": {"mine": {"path": "images"}},
        "protocol": {"train_per_class": 4},
        "methods": {"fscspm": {"vocabulary": SMALL_DICTIONARY}},
    }
    (folder / "config.yaml").write_text(yaml.safe_dump(config | changes))


def _run(folder, *options, status=0):
    """Run as far as the scores, and return Snakemake's messages."""
    done = siftlab(
        "run", SCORES, "--configfile", "config.yaml", *options, cwd=folder, status=status
    )
    return done.stdout + done.stderr


def _planned(messages):
    """The rules that a run's messages announce."""
    lines = [line.split() for line in messages.splitlines()]
    return {words[1][:-1] for words in lines if words[:1] in (["rule"], ["localrule"])}


def _table(folder, name):
    return rows_of((folder / "results/small" / name).read_text())


def _answers(folder):
    return [(row["predicted"], row["score"]) for row in _table(folder, "predictions.csv")]


def _dictionary(folder):
    (path,) = folder.glob("results/small/work/dictionary/*.npz")
    return load_arrays(path)["atoms"]


@pytest.fixture(scope="module")
def finished(demo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    copy_classes(demo, folder / "images")
    _configure(folder)
    messages = _run(folder, "--cores", "1")
    return SimpleNamespace(folder=folder, messages=messages, answers=_answers(folder))


def test_a_run_says_its_cost_and_scores_its_predictions(finished):
    assert "encodes 24 images" in finished.messages
    right = [row["label"] == row["predicted"] for row in _table(finished.folder, "predictions.csv")]
    scores = {row["metric"]: float(row["value"]) for row in _table(finished.folder, "scores.csv")}
    assert len(right) == 12
    assert scores["accuracy"] == pytest.approx(np.mean(right))
    assert scores["accuracy"] > 0.5


def test_a_second_run_does_nothing(finished):
    assert "Nothing to be done" in _run(finished.folder, "--cores", "2")


def test_a_saved_model_predicts_what_the_experiment_scored(finished, tmp_path):
    train = [row for row in _table(finished.folder, "splits.csv") if row["role"] == "train"]
    model = ImageClassifier(vocabulary=SMALL_DICTIONARY, random_state=3)
    model.fit([row["path"] for row in train], [row["label"] for row in train]).save(tmp_path / "m")
    paths = [row["path"] for row in _table(finished.folder, "predictions.csv")]
    loaded = ImageClassifier.load(tmp_path / "m")
    assert loaded.predict(paths).tolist() == [label for label, _ in finished.answers]
    scored = [float(score) for _, score in finished.answers]
    assert loaded.decision_function(paths).max(axis=1) == pytest.approx(scored, abs=2e-6)


def test_a_changed_setting_reruns_what_depends_on_it(finished):
    change = {"methods": {"fscspm": {"encoding": {"alpha": 0.2}}}}
    (finished.folder / "change.json").write_text(json.dumps(change))
    planned = _planned(_run(finished.folder, "change.json", "--dry-run"))
    assert planned == {"splits", "encode", "classify", "scores"}


def test_a_changed_module_reruns_what_depends_on_it(finished, tmp_path, monkeypatch):
    shutil.copytree(PACKAGE, tmp_path / "src/siftlab")
    for name in ("workflow", "profiles", "config", "environment.yml"):
        (tmp_path / name).symlink_to(BUNDLE / name)
    with (tmp_path / "src/siftlab/coding/lasso.py").open("a") as module:
        module.write("# edited\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "src"))
    planned = _planned(_run(finished.folder, "--dry-run", "--rerun-triggers", "params", "mtime"))
    assert planned == {"encode", "classify", "scores"}


def test_a_killed_run_resumes_to_the_same_scores_on_other_cores_and_shards(finished, tmp_path):
    shutil.copytree(finished.folder / "images", tmp_path / "images")
    _configure(tmp_path, shards=3)
    command = [sys.executable, "-m", "siftlab", "run", SCORES, "--configfile", "config.yaml"]
    with subprocess.Popen(
        [*command, "--cores", "1"], cwd=tmp_path, stderr=subprocess.DEVNULL, start_new_session=True
    ) as process:
        while not any(tmp_path.glob("results/small/work/encode/*/?.npy")):
            assert process.poll() is None
            time.sleep(0.02)
        os.killpg(process.pid, signal.SIGKILL)
    assert not (tmp_path / SCORES).exists()
    assert "dictionary" not in _planned(_run(tmp_path, "--cores", "2"))
    assert _answers(tmp_path) == finished.answers


def test_replaced_test_images_are_noticed_and_change_nothing_fitted(finished, demo):
    folder, atoms = finished.folder, _dictionary(finished.folder)
    _, *replaced = _table(folder, "predictions.csv")
    for row, image in zip(replaced, sorted(demo.glob("classes/brick/*")), strict=False):
        shutil.copy(image, row["path"])
    assert "encode" in _planned(_run(folder, "--cores", "2"))
    assert np.array_equal(_dictionary(folder), atoms)
    assert _answers(folder)[0] == finished.answers[0]
    assert _answers(folder)[1] != finished.answers[1]


def test_large_photos_are_decoded_once_and_score_as_their_originals(demo, tmp_path):
    paths, _ = labelled(copy_classes(demo, tmp_path / "images", per_class=5))
    for path in paths[::2]:
        with Image.open(path) as image:
            image.resize((900, 700)).save(path, "BMP")
    _configure(tmp_path, shards=2)
    _run(tmp_path, "--cores", "2")
    kept = tmp_path.glob("results/small/work/shrink/*/*/*.ppm")
    assert sorted(int(path.stem) for path in kept) == list(range(0, 15, 2))

    train = [row for row in _table(tmp_path, "splits.csv") if row["role"] == "train"]
    model = ImageClassifier(vocabulary=SMALL_DICTIONARY, random_state=3)
    model.fit([row["path"] for row in train], [row["label"] for row in train])
    tested = _table(tmp_path, "predictions.csv")
    scores = model.decision_function([row["path"] for row in tested]).max(axis=1)
    assert scores == pytest.approx([float(row["score"]) for row in tested], abs=2e-6)


def test_bad_images_stop_the_run_at_once(demo, tmp_path):
    copy_classes(demo, tmp_path / "images")
    (tmp_path / "images/coffee/empty.jpg").touch()
    (tmp_path / "images/tissue/page.jpg").write_text("<html>")
    _configure(tmp_path)
    messages = _run(tmp_path, status=2)
    assert "coffee/empty.jpg: the file is empty" in messages
    assert "tissue/page.jpg: a web page" in messages
    assert _planned(messages) == {"manifest"}


def test_a_small_class_stops_the_run_before_the_dictionary(demo, tmp_path):
    copy_classes(demo, tmp_path / "images")
    _configure(tmp_path, protocol={"train_per_class": 8, "dictionary": "shared"})
    messages = _run(tmp_path, "--cores", "2", status=2)
    assert "class 'coffee' is too small: it has 8 images and needs 9" in messages
    assert "dictionary" not in _planned(messages)


def test_a_split_too_large_for_its_classifier_stops_the_run_before_the_features(demo, tmp_path):
    method = {"extends": "kgearsrg", "classifier": {"kind": "aks"}, "views": {"per_work": 3000}}
    datasets = {"mine": {"path": str(demo / "catalogue")}}
    _configure(tmp_path, datasets=datasets, protocol={}, methods={"big": method}, run=["big"])
    messages = _run(tmp_path, "--cores", "2", status=2)
    assert "aks: takes at most 20,000 training images, not 24,000 with the simulated" in messages
    assert "features" not in _planned(messages)


def test_a_mistyped_key_stops_the_run_before_any_job(tmp_path):
    _configure(tmp_path, shard=2)
    assert "unknown key 'shard'; did you mean 'shards'?" in _run(tmp_path, status=2)
    assert not (tmp_path / "results").exists()
