import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from support import SMALL_DICTIONARY, copy_classes, labelled

from siftlab import ImageClassifier, InputError
from siftlab.methods.algorithms import algorithms
from siftlab.methods.resolve import built_in

#: Made by release 0.1.0 from the demo's data. They never change: later releases must read them.
FIXTURES = Path(__file__).with_name("format_1")
CLASSES = FIXTURES / "classes.model"


@pytest.fixture(scope="module")
def images(demo, tmp_path_factory):
    return labelled(copy_classes(demo, tmp_path_factory.mktemp("images"), per_class=4))


def _assert_survives(model, images, path):
    paths, labels = images
    model.fit(paths, labels).save(path)
    scores = ImageClassifier.load(path).decision_function(paths)
    assert np.array_equal(scores, model.decision_function(paths))
    assert np.isfinite(scores).all()
    assert np.ptp(scores) > 0


@pytest.mark.parametrize("name", sorted(built_in().keys() - {"dinov2"}))
def test_the_file_holds_all_that_a_method_needs(name, images, tmp_path):
    smaller = {} if name.startswith("kgearsrg") else {"size": 16, "samples": 1500}
    _assert_survives(ImageClassifier(name, vocabulary=smaller), images, tmp_path / "model")


@pytest.mark.parametrize("kind", algorithms()["classifier"])
def test_the_file_holds_all_that_a_classifier_needs(kind, images, tmp_path):
    untuned = {"tune": {}} if "tune" in algorithms()["classifier"][kind].settings else {}
    model = ImageClassifier(vocabulary=SMALL_DICTIONARY, classifier={"kind": kind} | untuned)
    _assert_survives(model, images, tmp_path / "model")


@pytest.mark.parametrize("name", ["classes", "catalogue"])
def test_a_model_of_format_1_still_gives_its_answers(name, demo):
    expected = json.loads((FIXTURES / "answers.json").read_text())[name]
    model, paths = ImageClassifier.load(FIXTURES / f"{name}.model"), expected["images"]
    paths = [demo / path for path in paths]
    assert model.predict(paths).tolist() == expected["labels"]
    np.testing.assert_allclose(model.decision_function(paths), expected["scores"], atol=0.02)


def _edited(path, edit):
    with zipfile.ZipFile(CLASSES) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            target.writestr(name, edit(name, source.read(name)))
    return path


def test_a_newer_format_is_refused(tmp_path):
    path = _edited(tmp_path / "m", lambda _, data: data.replace(b'"format": 1', b'"format": 99'))
    with pytest.raises(InputError, match=r"format 99.*upgrade siftlab"):
        ImageClassifier.load(path)


def test_a_pickled_array_is_never_loaded(tmp_path):
    pickled = io.BytesIO()
    np.save(pickled, np.array([{}], object))
    path = _edited(tmp_path / "m", lambda name, data: pickled.getvalue() if "/" in name else data)
    with pytest.raises(InputError, match="allow_pickle"):
        ImageClassifier.load(path)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"path,label\n",
        lambda data: data[: len(data) // 2],
        lambda data: data[:9000] + bytes([data[9000] ^ 1]) + data[9001:],
    ],
)
def test_a_damaged_or_foreign_file_is_refused(damage, tmp_path):
    (tmp_path / "model").write_bytes(damage(CLASSES.read_bytes()))
    with pytest.raises(InputError, match="is not a siftlab model, or is damaged"):
        ImageClassifier.load(tmp_path / "model")


def test_only_a_model_is_overwritten(tmp_path):
    model = ImageClassifier.load(CLASSES)
    model.save(tmp_path / "model")
    model.save(tmp_path / "model")
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(InputError, match="exists and is not a siftlab model"):
        model.save(tmp_path / "thesis.txt")
    assert (tmp_path / "thesis.txt").read_text() == "mine"
