import csv
import shutil
import subprocess

import numpy as np
import pytest
import yaml
from sklearn.metrics import balanced_accuracy_score

from siftlab.errors import InputError
from siftlab.reporting.formats import to_text, write_tables
from siftlab.reporting.measured import differences_tables, scores_table
from siftlab.reporting.problems import problem_tables
from siftlab.reporting.published import paper_tables, unrun_tables
from siftlab.reporting.reference import keep_run, keep_unrun
from siftlab.reporting.study import Study
from siftlab.reporting.table import Number, Table, cell_text, text_columns
from siftlab.reporting.text import latex, markdown, printable, terminal_width

CLASSES = {"a": 40, "b": 70, "c": 35}
PUBLISHED = {"train_per_class": [15, 30], "repeats": 3, "dictionary": "shared"}
CALTECH = {"source": "caltech101"}
FOLDS = {"kind": "cross_validation"}
AKS = {
    "run": ["aks", "fscspm"],
    "methods": {"aks": {"extends": "fscspm", "classifier": {"kind": "aks"}}},
}


def study_of(results):
    return Study.all_of(results)[0]


def by_name(table, at=0):
    return {row[at]: list(map(cell_text, row[at + 1 :])) for row in table.rows}


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_scores_are_the_mean_and_sample_deviation(invent, tmp_path):
    results = invent(CLASSES, PUBLISHED, agf_form="exchanged")
    table = scores_table(study_of(results))
    write_tables([table], [table], tmp_path / "out")
    row = read_csv(tmp_path / "out/mine-scores.csv")[1]
    outcomes = [r.outcome for r in results.repeats if r.trial.train_per_class == 30]
    values = [100 * balanced_accuracy_score(o.truth, o.predicted) for o in outcomes]
    assert float(row["Accuracy, %: per class"]) == round(np.mean(values), 3)
    assert float(row["Accuracy, %: per class s.d."]) == round(np.std(values, ddof=1), 3)
    agf = results.scores.query("metric == 'agf_exchanged' and train_per_class == 30")["value"]
    assert float(row["AGF: exchanged"]) == pytest.approx(agf.mean(), abs=1e-5)
    assert row["Dictionary"] == "shared"
    summary = (tmp_path / "out/summary.txt").read_text(encoding="utf-8")
    assert f"{np.mean(values):.1f} ± {np.std(values, ddof=1):.1f}" in summary
    assert "Dictionary: shared" in " ".join(summary.split())


def test_a_difference_is_that_of_the_scores(invent):
    study = study_of(invent(CLASSES, PUBLISHED, run=["fscspm", "llc", "spm"]))
    (table,) = differences_tables(study)
    assert len(table.rows) == 3 * 2
    for method, baseline, size, gain, low, high, *_ in table.rows:
        ours, theirs = (
            study.percent(m, int(size), "mean_class_accuracy") for m in (method, baseline)
        )
        assert low.value < gain.value == pytest.approx(ours.value - theirs.value)
        assert gain.value < high.value
    assert differences_tables(study_of(invent(CLASSES, PUBLISHED))) == []


def test_reported_figures_stand_beside_measured_ones(invent):
    methods = {"llc": {"vocabulary": {"size": 64}}}
    run = ["fscspm", "llc", "random_atoms"]
    protocol = PUBLISHED | {"train_per_class": [30]}
    study = study_of(invent(CLASSES, protocol, dataset=CALTECH, run=run, methods=methods))
    second, third = map(by_name, paper_tables(study))
    measured = [str(study.percent("fscspm", 30, m)) for m in ("mean_class_accuracy", "accuracy")]
    assert second["FScSPM"] == third["FScSPM"] == ["76.3", "84.8", "not run", "not run", *measured]
    assert second["Local Pooling"] == ["–", "77.3", *["not run"] * 4]
    assert "LLC (settings changed here)" in second
    assert third["random_atoms"][:2] == ["–", "–"]


@pytest.mark.parametrize(
    ("dataset", "protocol"),
    [
        (None, PUBLISHED),
        (CALTECH, {"train_per_class": [5]}),
        (CALTECH, PUBLISHED | {"test_per_class": 5}),
        (CALTECH, FOLDS),
        ({"source": "uiuc_sports"}, PUBLISHED),
    ],
)
def test_other_images_or_protocols_get_no_reported_figures(invent, dataset, protocol):
    assert (
        paper_tables(study_of(invent(CLASSES, protocol, name="caltech101", dataset=dataset))) == []
    )


def test_tables_that_were_not_run_say_so():
    fourth, fifth = map(by_name, unrun_tables("uiuc_sports"))
    assert fourth["FScSPM"] == ["86.7", "not run", "not run"]
    assert all(row[1:] == ["not run"] * 2 for row in (fourth | fifth).values())
    first, second, third, fourth = unrun_tables("kgearsrg")
    assert by_name(first, 1)["Danae"] == ["12", "88", "12.00", "88.00", "7.33"]
    assert sum(row[2].value for row in first.rows) == 100
    assert by_name(third, 1)["Other"][::6] == ["0.7142", "not run"]
    assert len(second.rows) == len(fourth.rows) == 10


def test_problems_flag_one_photo_classes_and_mark_optimism(invent):
    results = invent({"lone": 1, "many": 12, "rest": 87}, FOLDS, **AKS)
    problems, agf, optimistic = problem_tables(study_of(results))
    assert by_name(problems, 1)["many"] == ["12", "88", "12.00", "88.00", "7.33", ""]
    assert by_name(problems, 1)["lone"][-2:] == ["99.00", "*"]
    values = results.problems.query("method == 'aks'")["agf"]
    assert by_name(agf, 1)["Mean"][0] == f"{values.mean():.4f}"
    assert by_name(agf, 1)["Mean without *"][0] == f"{values[1:].mean():.4f}"
    assert [column.heading for column in optimistic.columns[2:-1]] == [
        "Optimistic AGF, standard form: aks"
    ]
    assert by_name(optimistic, 1)["Mean"][0] == "1.0000"


def test_a_catalogue_is_taken_apart_and_a_simulated_demo_called_so(invent):
    sides = ["train", "test", "test"] * 4 + ["test"] * 2
    sizes = dict.fromkeys("abcd", 3) | {"stranger": 2}
    dataset = {"source": "demo_catalogue"}
    table = scores_table(
        study_of(invent(sizes, {}, run=["kgearsrg"], dataset=dataset, sides=sides))
    )
    cells = dict(zip((column.name for column in table.columns), table.rows[0], strict=True))
    assert [str(cells[name]) for name in ("top-1", "refused", "per image")] == [
        "50.0",
        "100.0",
        "60.0",
    ]
    assert table.facts["Data"] == "mine (a demo, simulated photos)"
    assert "10 photos, 2 of them of other works" in " ".join(table.notes)


def test_labels_stay_text_in_csv_and_file_names(invent, odd_labels, tmp_path):
    study = study_of(invent(dict.fromkeys(odd_labels, 5), FOLDS, name="../=a/<b>", **AKS))
    tables = problem_tables(study)
    write_tables(tables, tables, tmp_path / "out")
    rows = read_csv(tmp_path / "out" / f"{tables[0].name}.csv")
    assert {row["Class against all"] for row in rows} == {*odd_labels, "'=1+1"} - {"=1+1"}
    assert len(list((tmp_path / "out").iterdir())) == 3 * len(tables) + 2


def test_labels_stay_text_in_markdown(odd_labels):
    parser = pytest.importorskip("markdown_it").MarkdownIt().enable(["table", "strikethrough"])
    for label in [*odd_labels, "_a_", "a__b__", "~~a~~", "&amp;", "[a](b)", "a\\"]:
        tokens = parser.parse(f"| {markdown(label)} | x |\n|--|--|\n")
        cell = next(token for token in tokens if token.type == "inline")
        assert [(child.type, child.content) for child in cell.children] == [("text", label)]


def test_latex_escapes():
    assert latex("a_b & $x$ {y} 5%") == r"a\_b \& \$x\$ \{y\} 5\%"
    assert latex("Größe top-1 a--b") == "Größe top-1 a-{}-b"
    assert latex("-0.5") == "$-$0.5"
    assert latex("猫") == r"\ifdefined\Umathchar 猫\else{[U+732B]}\fi{}"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(odd_labels, tmp_path):
    every_latin_letter = ["".join(map(chr, range(at, at + 8))) for at in range(0, 0x180, 8)]
    rows = [[label, Number(-1, 1, 0.5)] for label in odd_labels + every_latin_letter]
    odd = Table("odd-a_b", " ".join(odd_labels), text_columns("<a>", "#"), rows, odd_labels)
    tables = [odd, *unrun_tables("caltech101"), *unrun_tables("kgearsrg")]
    write_tables(tables, [], tmp_path)
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1000:]
    assert "too large" not in done.stdout


def test_the_terminal_gets_aligned_columns_and_no_control_characters():
    assert printable("a\n\x1b[2J\udcff") == r"a\n\x1b[2J\udcff"
    rows = [["猫猫", "x"], ["e\u0301\t", "x"]]
    lines = to_text(Table("t", "T", text_columns("a", "b"), rows, [])).splitlines()[2:6]
    assert list(map(terminal_width, lines)) == [7] * 4


@pytest.fixture
def finished(invent, tmp_path):
    results, folder = invent(CLASSES, PUBLISHED, output=str(tmp_path / "run")), tmp_path / "run"
    table = scores_table(study_of(results))
    write_tables([table], [table], folder / "tables")
    (folder / "config.yaml").write_text(
        yaml.safe_dump(results.config | {"versions": {"numpy": "2"}})
    )
    for name in ("scores.csv", "timings.csv", "predictions.csv", "report.html", ".siftlab"):
        (folder / name).write_text(name)
    return folder


def test_a_reference_holds_no_path_and_replaces_an_earlier_one(finished, tmp_path):
    target = tmp_path / "reference"
    keep_unrun("uiuc_sports", target)
    (target / "README.md").write_text("mine")
    keep_run(finished, target)
    names = {path.name for path in target.iterdir()}
    assert names == {"README.md", "config.yaml", "scores.csv", "tables", "timings.csv"}
    assert not list(target.glob("tables/uiuc*"))
    assert all(str(tmp_path).encode() not in path.read_bytes() for path in target.rglob("*.*"))
    assert yaml.safe_load((target / "config.yaml").read_text())["versions"] == {"numpy": "2"}


def test_a_reference_never_replaces_other_files(finished, tmp_path):
    (tmp_path / "mine/tables").mkdir(parents=True)
    for target in tmp_path / "mine", finished:
        with pytest.raises(InputError):
            keep_run(finished, target)
        assert (target / "tables").exists()
    with pytest.raises(InputError, match="not a finished experiment"):
        keep_run(tmp_path / "mine", tmp_path / "new")
