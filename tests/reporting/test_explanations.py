import shutil

import numpy as np
import pytest
from PIL import Image
from skimage import data

from siftlab.errors import InputError
from siftlab.methods.resolve import resolve_one
from siftlab.model.evidence import evidence
from siftlab.model.examples import Examples
from siftlab.model.training import train
from siftlab.reporting.explanations import claim_folder, save_explanations

SMALL = {"kind": "random", "size": 24, "samples": 600}
DENSE = {"features": {"kind": "dense_sift"}, "vocabulary": SMALL, "encoding": {"kind": "lasso"}}
TWO_SCALES = {"features": {"kind": "dense_sift", "patches": [12, 20], "max_side": 48}}


def trained(block, pictures, labels):
    rows = range(len(labels))
    examples = Examples(pictures, labels, rows, list(map(str, rows)))
    return train(resolve_one("mine", {"mine": block}), examples, seed=0, threads=1)[0]


def textures(block):
    tiles = [p[at : at + 50, :70] for p in (data.brick(), data.grass()) for at in range(0, 400, 50)]
    return trained(block, tiles, ["<b>"] * 8 + ["猫/$x$"] * 8)


@pytest.fixture(scope="module")
def linear():
    return textures(DENSE | {"classifier": {"kind": "linear_svm"}})


@pytest.fixture(scope="module")
def catalogue():
    works = [data.astronaut()[::3, ::3], data.coins()[::2, ::2]]
    return trained({"extends": "kgearsrg_geometric", "views": {"per_work": 2}}, works, ["a", "b"])


@pytest.fixture
def halves():
    """Brick on the left and grass on the right."""
    return np.hstack([data.brick()[:60, 200:250], data.grass()[:60, 200:250]])


def explain(model, paths, folder):
    claim_folder(folder)
    save_explanations(model, paths, list(model.predict(paths, 1)), folder, 2)
    return (folder / "index.html").read_text(encoding="utf-8")


def saved(picture, path):
    path.parent.mkdir(exist_ok=True)
    Image.fromarray(picture).save(path)
    return path


@pytest.mark.parametrize("kind", ["linear_svm", "logistic"])
def test_the_votes_of_a_fusion_and_the_bias_add_up_to_the_score(kind, halves):
    parts = [DENSE | {"weight": 3}, DENSE | TWO_SCALES | {"encoding": {"kind": "llc"}}]
    model = textures({"representations": parts, "classifier": {"kind": kind}})
    scores = next(model.predict([halves], 1)).scores
    for number, score in enumerate(scores):
        found = evidence(model, halves, number)
        bias = model.states["classifier"]["bias"][number]
        assert found.is_exact and found.values.sum() + bias == pytest.approx(score, abs=5e-3)
        assert found.boxes.min() > -0.02 and found.boxes.max() < 1.02


@pytest.mark.parametrize("kind", ["linear_svm", "gaussian_svm", "intersection_svm"])
def test_the_evidence_for_a_class_lies_where_it_is_shown(kind, halves):
    model = textures(DENSE | {"classifier": {"kind": kind}})
    found = evidence(model, halves, 1)
    left, right = found.boxes[:, 2] <= 0.5, found.boxes[:, 0] >= 0.5
    assert found.is_exact == (kind == "linear_svm")
    assert found.values[right].sum() > max(found.values[left].sum(), 0)


def test_matches_join_the_same_places_and_add_up_to_the_score(catalogue):
    photo = np.rot90(data.coins()[::2, ::2]).copy()
    found = evidence(catalogue, photo, 1)
    (x, y), shares = found.matches["photo"].T, found.matches["shares"]
    errors = np.abs(np.column_stack([1 - y, x]) - found.matches["reference"]).max(axis=1)
    assert np.average(errors < 0.02, weights=shares) > 0.95
    assert shares.sum() == pytest.approx(next(catalogue.predict([photo], 1)).scores[1], rel=1e-4)
    assert found.reference.shape == (152, 192, 3)


def test_a_refused_photo_is_called_refused(catalogue, tmp_path):
    ramp = np.tile(np.arange(100, dtype=np.uint8), (80, 1))
    page = explain(catalogue, [saved(ramp, tmp_path / "ramp.png")], tmp_path / "why")
    assert "none of these; the nearest is" in page and "No keypoints match" in page


def test_each_image_gets_its_own_picture_and_labels_stay_text(linear, tmp_path):
    names = "one/<i> 猫.png", "two/<i> 猫.png"
    paths = [saved(data.brick()[:50, 300:370], tmp_path / name) for name in names]
    for _ in range(2):
        page = explain(linear, paths, tmp_path / "why")
        pictures = list((tmp_path / "why").glob("*.png"))
        assert len(pictures) == 2 and all(f'src="{path.name}"' in page for path in pictures)
    assert page.count("&lt;b&gt; (score") == 2 and "<i>" not in page


def test_users_files_are_never_replaced(linear, halves, tmp_path):
    photo = saved(halves, tmp_path / "photo.png")
    original = photo.read_bytes()
    explain(linear, [photo], tmp_path)
    (ours,) = set(tmp_path.glob("*.png")) - {photo}
    shutil.copyfile(photo, ours)
    with pytest.raises(InputError, match=ours.name):
        explain(linear, [photo], tmp_path)
    assert photo.read_bytes() == ours.read_bytes() == original

    (tmp_path / "index.html").write_text("mine")
    for folder, cause in (tmp_path, "did not write"), (photo, "cannot hold"):
        with pytest.raises(InputError, match=cause):
            claim_folder(folder)
