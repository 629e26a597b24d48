import subprocess
import sys
from collections import Counter
from pathlib import Path

import networkx
import pytest
import yaml
from support import SMALL_DICTIONARY, copy_classes, rows_of, siftlab

from siftlab.cli.parser import build_parser
from siftlab.methods.resolve import built_in, resolve_one

FIXTURES = Path(__file__).parents[1] / "model/format_1"
LABELS = ("007", "=1+1", 'Größe, "<b>"')


@pytest.fixture(scope="module")
def folder(demo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("a folder")
    copy_classes(demo, folder / "my images", names=LABELS)
    methods = {"methods": {"fscspm": {"vocabulary": SMALL_DICTIONARY}}}
    (folder / "small.yaml").write_text(yaml.safe_dump(methods))
    return folder


def test_labels_come_out_as_they_went_in(folder):
    trained = siftlab("train", "my images", "--methods", "small.yaml", "--out", "m", cwd=folder)
    assert "24 images in 3 classes" in trained.stdout
    assert "Cross-validated accuracy" in trained.stdout
    rows = rows_of(siftlab("predict", "m", "my images", "--top", 2, cwd=folder).stdout)
    assert list(rows[0]) == ["path", "rank", "label", "score", "accepted"]
    assert [row["rank"] for row in rows] == ["1", "2"] * 24
    assert [row["label"] for row in rows[::2]] == [label for label in LABELS for _ in range(8)]
    assert {row["accepted"] for row in rows} == {"true"}


def test_check_shows_class_sizes_in_any_locale(folder, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    lines = siftlab("check", folder / "my images").stdout.splitlines()
    assert lines[0] == "24 images in 3 classes."
    assert f"      8  {LABELS[2]}" in lines


def test_a_second_evaluate_replaces_the_first(folder):
    words = "evaluate", "my images", "--methods", "small.yaml", "--repeats", 1, "--out", "out"
    siftlab(*words, "--train-per-class", 3, "--dictionary", "shared", cwd=folder)
    done = siftlab(*words, "--train-per-class", 5, "--dictionary", "shared", cwd=folder)
    assert "out/report.html" in done.stdout
    for name in ("scores", "predictions", "splits"):
        rows = rows_of((folder / f"out/{name}.csv").read_text(encoding="utf-8"))
        assert {row["train_per_class"] for row in rows} == {"5"}
    assert {row["label"] for row in rows} == {"007", "'=1+1", LABELS[2]}


def test_train_leaves_a_users_file(folder):
    before = (folder / "small.yaml").read_bytes()
    done = siftlab("train", "my images", "--out", "small.yaml", cwd=folder, status=2)
    assert "small.yaml: exists and is not a siftlab model" in done.stderr
    assert (folder / "small.yaml").read_bytes() == before


def test_predict_stops_at_a_bad_image_unless_told_to_skip_it(demo, tmp_path):
    (tmp_path / "bad.jpg").touch()
    good = min(demo.glob("classes/coffee/*"))
    words = "predict", FIXTURES / "classes.model", tmp_path / "bad.jpg", good
    stopped = siftlab(*words, status=2)
    assert (stopped.stdout, stopped.stderr) == ("", f"{tmp_path}/bad.jpg: the file is empty\n")
    skipping = siftlab(*words, "--skip-bad")
    assert [(row["path"], row["label"]) for row in rows_of(skipping.stdout)] == [
        (str(good), "coffee")
    ]
    assert "Skipped" in skipping.stderr


@pytest.mark.parametrize("model", ["classes", "catalogue"])
def test_predict_imports_nothing_heavy(model, demo):
    words = "predict", FIXTURES / f"{model}.model", demo / "catalogue/train/cat.jpg"
    command = [sys.executable, "-X", "importtime", "-m", "siftlab", *words]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "numpy" in imported
    assert not imported & {"sklearn", "pandas", "snakemake", "matplotlib", "networkx"}


def test_help_names_every_method(capsys):
    with pytest.raises(SystemExit):
        build_parser().parse_args(["train", "--help"])
    text = capsys.readouterr().out
    assert [name for name in built_in() if name not in text] == []


def test_a_graph_comes_out_as_graphml(demo):
    graph = networkx.parse_graphml(siftlab("graph", demo / "catalogue/train/cat.jpg").stdout)
    levels = Counter(level for _, level in graph.nodes(data="level"))
    assert (levels["root"], levels["keypoint"]) == (1, 400)
    assert levels["region"] > 1


def test_a_work_is_embedded_as_its_own_prototype(demo):
    done = siftlab("embed", FIXTURES / "catalogue.model", demo / "catalogue/train/cat.jpg")
    (row,) = rows_of(done.stdout)
    assert [float(row[column]) for column in "012"] == pytest.approx([0, 1, 0], abs=0.02)


def test_a_description_declares_the_models_method():
    described = yaml.safe_load(siftlab("describe", FIXTURES / "classes.model").stdout)
    (part,) = resolve_one("fscspm", described["methods"]).representations
    assert part.vocabulary.settings["size"] == 32
    assert described["classes"] == ["astronaut", "coffee", "tissue"]
