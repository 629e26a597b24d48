import networkx
import numpy as np
import pytest
from PIL import Image

from siftlab.data.copies import join_groups
from siftlab.data.manifest import Manifest, build_manifest, describe, manifest_from_rows
from siftlab.data.rows import Row
from siftlab.errors import InputError


def pictures(root, seeds):
    """Files with the same seed are identical."""
    for name, seed in seeds.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        noise = np.random.default_rng(seed).integers(0, 256, (20, 20), np.uint8)
        Image.fromarray(noise).save(root / name)
    return root


def build(source, test=None, skip_bad=False, threads=1):
    return build_manifest(source, test, label_from="folder", skip_bad=skip_bad, threads=threads)


def test_a_manifest_is_the_same_for_any_threads_and_after_saving(tmp_path):
    names = sorted(f"{label}/{index}.png" for label in ("007", "Größe") for index in range(25))
    root = pictures(tmp_path / "data", {name: seed for seed, name in enumerate(names)})
    manifest = build(root)
    assert manifest.names == names
    assert manifest.paths == [str(root.resolve() / name) for name in names]
    assert manifest.labels == ["007"] * 25 + ["Größe"] * 25
    assert manifest.groups == list(range(50))
    assert (len(set(manifest.digests)), set(manifest.sides), manifest.warnings) == (50, {""}, [])
    manifest.save(tmp_path / "manifest.json")
    assert Manifest.load(tmp_path / "manifest.json") == manifest == build(root, threads=3)


def test_every_problem_is_listed_at_once_or_skipped_on_request(tmp_path):
    pictures(tmp_path, {"a.png": 1, "b.png": 2})
    (tmp_path / "empty.jpg").touch()
    Image.new("L", (30, 30)).save(tmp_path / "flat.png")
    sheet = tmp_path / "sheet.csv"
    sheet.write_text("path,label\na.png,a\nb.png,b\nc.png,\nempty.jpg,a\nflat.png,a\ngone.jpg,b")
    with pytest.raises(InputError) as raised:
        build(sheet)
    named = [problem.partition(":")[0] for problem in raised.value.problems]
    assert named == ["sheet.csv, row 4", "empty.jpg", "flat.png", "gone.jpg"]
    manifest = build(sheet, skip_bad=True)
    assert (manifest.names, manifest.skipped) == (["a.png", "b.png"], list(raised.value.problems))
    assert "Skipped: gone.jpg: no such file" in describe(manifest)


def test_skipping_cannot_leave_nothing(tmp_path):
    (tmp_path / "a.jpg").touch()
    with pytest.raises(InputError, match=r"empty\nno usable image"):
        build(tmp_path, skip_bad=True)


def test_copies_count_once_and_conflicting_ones_share_a_group(tmp_path):
    seeds = {"a/1.png": 1, "a/2.png": 1, "a/3.png": 2, "b/1.png": 2, "b/2.png": 3}
    manifest = build(pictures(tmp_path, seeds))
    assert manifest.names == ["a/1.png", "a/3.png", "b/1.png", "b/2.png"]
    assert manifest.groups == [0, 1, 1, 2]
    assert manifest.warnings == [
        "CONFLICTING LABELS on identical files: a/3.png (a), b/1.png (b)",
        "identical files count once: a/1.png, a/2.png",
    ]


@pytest.mark.parametrize("label", ["a", "b"])
def test_a_copy_on_both_sides_stays_for_training(label, tmp_path):
    seeds = {f"test/{label}/1.png": 1, "test/b/2.png": 3, "train/a/1.png": 1, "train/b/1.png": 2}
    manifest = build(pictures(tmp_path, seeds))
    assert manifest.names == ["test/b/2.png", "train/a/1.png", "train/b/1.png"]
    (warning,) = manifest.warnings
    assert warning.startswith("CONFLICTING") == (label == "b")


def test_testing_on_the_training_images_is_refused(tmp_path):
    pictures(tmp_path, {"a.png": 1, "b.png": 2})
    with pytest.raises(InputError, match="no test image is left"):
        build(tmp_path, tmp_path)


@pytest.mark.parametrize("last_rows", ["2.png,a,g,test", "2.png,a,h,test\ncopy.png,a,h,test"])
def test_a_group_on_both_sides_is_an_error_even_when_skipping(last_rows, tmp_path):
    pictures(tmp_path, {"1.png": 1, "2.png": 2, "copy.png": 1})
    (tmp_path / "sheet.csv").write_text(f"path,label,group,split\n1.png,a,g,train\n{last_rows}")
    with pytest.raises(InputError, match=r"both sides.*1\.png \(train\) and 2\.png \(test\)"):
        build(tmp_path / "sheet.csv", skip_bad=True)


@pytest.mark.parametrize("seed", range(10))
def test_groups_are_the_connected_components_of_shared_bytes_and_names(seed):
    random = np.random.default_rng(seed)
    digests = [str(value) for value in random.integers(0, 50, 40)]
    rows = [
        Row("", "", "", str(value) if value < 15 else "") for value in random.integers(0, 30, 40)
    ]
    graph = networkx.Graph(
        (i, j)
        for i, j in np.ndindex(40, 40)
        if digests[i] == digests[j] or rows[i].group == rows[j].group != ""
    )
    expected = [min(networkx.node_connected_component(graph, i)) for i in range(40)]
    assert join_groups(rows, digests) == expected


def test_given_rows_keep_their_order(tmp_path):
    pictures(tmp_path, {"a.png": 1, "b.png": 2, "c.png": 3})
    paths = [tmp_path / name for name in ("c.png", "a.png", "b.png")]
    manifest = manifest_from_rows(paths, [10, 2, 2], np.array([0, 5, 0]), skip_bad=False, threads=1)
    assert manifest.paths == list(map(str, paths))
    assert (manifest.labels, manifest.groups) == (["10", "2", "2"], [0, 1, 0])
    with pytest.raises(InputError, match="3 images, but 2 labels"):
        manifest_from_rows(paths, "ab", skip_bad=False, threads=1)


def test_classes_are_described_with_sizes_imbalance_and_doubts(tmp_path):
    seeds = {"Cat/1.png": 1, "cat /1.png": 2, "<b>/1.png": 3, "<b>/2.png": 4, "<b>/3.png": 5}
    assert describe(build(pictures(tmp_path, seeds))).splitlines() == [
        "5 images in 3 classes.",
        "",
        " images  class",
        "      3  <b>",
        "      1  Cat",
        "      1  cat ",
        "",
        "Imbalance: 3.0 to 1 (<b> has 3, cat  1).",
        "Split: none given.",
        "Warning: labels that look alike are separate classes: 'Cat', 'cat '",
    ]


def test_a_catalogue_with_a_second_data_to_test_on(tmp_path):
    works = pictures(tmp_path / "works", {"a.png": 1, "b.png": 2})
    manifest = build(works, pictures(tmp_path / "photos", {"a/1.png": 3, "other/1.png": 4}))
    assert manifest.sides == ["train", "train", "test", "test"]
    assert describe(manifest).splitlines() == [
        "A catalogue of 2 works, with one image each.",
        "Split: given, 2 to train on and 2 to test on.",
        "Warning: test labels with no training image: other",
    ]
