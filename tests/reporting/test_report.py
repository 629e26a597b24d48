from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

from siftlab.methods.representing import describe, sample_descriptors
from siftlab.methods.resolve import resolve_one
from siftlab.reporting.confusions import Confusions
from siftlab.reporting.exhibits import scaling_grid
from siftlab.reporting.pictures import cut_patch, heat_map
from siftlab.reporting.report import write_report
from siftlab.storage import save_arrays

AKS = {"aks": {"extends": "fscspm", "classifier": {"kind": "aks"}}}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.texts, self.addresses = [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_data(self, data):
        self.texts.append(data.strip())

    def handle_starttag(self, tag, attributes):
        self.addresses += [value for name, value in attributes if name in ("src", "href")]


@pytest.mark.filterwarnings("error")
def test_the_page_is_whole_and_keeps_users_text(invent, odd_labels, tmp_path):
    odd_method = "_$\\frac{ <i>"
    results = invent(
        dict.fromkeys(odd_labels, 6),
        {"train_per_class": [3, 2], "repeats": 2},
        name="<u>$a/b",
        run=["aks", odd_method],
        methods=AKS | {odd_method: {"extends": "fscspm"}},
    )
    results.repeats[0].manifest.warnings.append("<script>one</script>")
    results.repeats[0].manifest.skipped.append("caf\udce9.jpg: is empty")
    write_report(results, tmp_path / "report.html", tmp_path / "figures", 1)

    page = Page(tmp_path / "report.html")
    expected = {
        *odd_labels,
        odd_method,
        "<u>$a/b",
        "<script>one</script>",
        r"caf\udce9.jpg: is empty",
    }
    assert expected <= set(page.texts)
    assert all(address.startswith(("data:image/", "#")) for address in page.addresses)
    figures = {path.name.split("-")[1]: path for path in (tmp_path / "figures").glob("*.png")}
    assert figures.keys() == {"time", "learning", "confusion", "dictionary", "scaling"}
    for name, texts in ("confusion", odd_labels), ("learning", [odd_method]):
        drawn = ElementTree.parse(figures[name].with_suffix(".svg")).getroot().itertext()
        assert set(texts) <= {text.strip() for text in drawn}


@pytest.mark.parametrize("count", [2, 3000])
def test_few_or_many_classes_give_a_small_page(invent, tmp_path, count):
    results = invent({f"class {number}": 2 for number in range(count)}, {"train_per_class": [1]})
    (tmp_path / "log.json").unlink()
    write_report(results, tmp_path / "report.html", tmp_path / "figures", 1)
    assert (tmp_path / "report.html").stat().st_size < 500_000
    assert "Confusion matrix" in Page(tmp_path / "report.html").texts


def test_confusions_agree_with_the_predictions_where_repeats_leave_out_other_works(invent):
    sizes, sides = dict.fromkeys("abcdef", 4), ["train", "test", "test", "test"] * 6
    results = invent(sizes, {"leave_out": 0.3, "repeats": 4}, sides=sides)
    confusions, table = Confusions.of(results.repeats), results.predictions
    truth = table["label"].where(table["accepted"] == "true", "none of these")
    counts = confusion_matrix(truth, table["predicted"], labels=confusions.names)
    shares = counts / counts.sum(axis=1, keepdims=True)
    assert confusions.overview(100) == pytest.approx(shares)
    assert confusions.matrix(np.array([4, 1, 2])) == pytest.approx(shares[np.ix_(*[[4, 1, 2]] * 2)])
    pairs = confusions.worst_pairs(100)
    assert sum(pair.mistakes for pair in pairs) == counts.sum() - counts.trace()
    worst = [shares[pair.truth, pair.answer] for pair in pairs]
    assert worst == sorted(worst, reverse=True)


def test_the_scaling_grid_has_k1_down_and_k2_across(invent):
    results = invent({"a": 9, "b": 9}, {"kind": "cross_validation"}, run=["aks"], methods=AKS)
    grid = scaling_grid(results.repeats, "standard")
    assert grid.loc[0, 2] == pytest.approx(results.problems["agf"].mean())
    assert grid.loc[1, 0] == 1


def test_a_patch_is_cut_where_its_descriptor_was_taken():
    picture = np.full((70, 130), 100, np.uint8)
    picture[20:26, 90:96] = 255
    features = resolve_one("fscspm", {}).representations[0].features
    sample = sample_descriptors(features, [picture], ["a"], samples=999, seed=0, threads=1)
    patches = [np.asarray(cut_patch(picture, *origin[1:])) for origin in sample["origins"]]
    shows_spot = np.array([patch.max() > 200 for patch in patches])
    assert shows_spot.any() and sample["descriptors"][shows_spot].any(axis=1).all()


def test_a_heat_map_spreads_each_value_over_its_box():
    boxes, expected = np.array([[0, 0, 0.5, 1], [0.25, 0.5, 1, 1]]), np.zeros((2, 4))
    expected[:, :2] += 2
    expected[1, 1:] -= 1
    assert heat_map(boxes, np.array([8, -3]), (4, 2)) == pytest.approx(expected)


def test_graph_figures_cope_with_a_class_that_has_no_model(invent, tmp_path):
    sides = (["train"] + ["test"] * 6) * 2 + ["test"] * 6
    protocol = {"kind": "models_and_targets", "folds": 2}
    results = invent({"a": 7, "b": 7, "Other": 6}, protocol, run=["kgearsrg"], sides=sides)
    part = results.repeats[0].method.representations[0]
    graph = describe(part.features, results.repeats[0].manifest.paths[0])
    save_arrays(tmp_path / "v.npz", part.vocabulary([graph, graph], seed=0, threads=1))
    write_report(results, tmp_path / "report.html", tmp_path / "figures", 1)
    assert {"mine-graph.png", "mine-matches.png"} <= {p.name for p in tmp_path.glob("figures/*")}
    assert f"{len(graph['positions'])} keypoints" in " ".join(Page(tmp_path / "report.html").texts)
