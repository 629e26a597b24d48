"""The papers' tables: what they report, in columns apart from what was measured here."""

from functools import cache
from pathlib import Path

from siftlab.methods.resolve import resolve_one
from siftlab.reporting.measured import score_facts
from siftlab.reporting.problems import IMBALANCE_COLUMNS, IMBALANCE_NOTE, imbalance_row
from siftlab.reporting.study import Study
from siftlab.reporting.table import NOT_RUN, Cell, Column, Number, Table, text_columns
from siftlab.schema import Settings, read_yaml

_MEASURES = {"mean_class_accuracy": "per class", "accuracy": "per image"}
_NOTHING_MEASURED = "Nothing here was measured: siftlab was not run on these images."


@cache
def published() -> Settings:
    return read_yaml(Path(__file__).with_suffix(".yaml"))


def paper_tables(study: Study) -> list[Table]:
    """The FScSPM paper's tables, if the data set and the protocol are that paper's."""
    source, protocol = study.dataset["source"], study.protocol
    paper = published()["fscspm"]["sources"].get(source)
    is_published = (
        paper
        and protocol["kind"] == "holdout"
        and protocol["test_per_class"] == paper["test_per_class"]
        and set(study.sizes) & set(paper["train_per_class"])
    )
    return _fscspm_tables(source, study) if is_published else []


def unrun_tables(name: str) -> list[Table]:
    """The tables of a `source`, or of "kgearsrg", with every measured cell "not run"."""
    return _kgearsrg_tables() if name == "kgearsrg" else _fscspm_tables(name, None)


def _fscspm_tables(source: str, study: Study | None) -> list[Table]:
    """Methods that the paper does not list join its second table, that of other methods."""
    counterparts, paper = published()["fscspm"]["methods"], published()["fscspm"]["sources"][source]
    sizes = paper["train_per_class"]
    columns = [
        *text_columns("Method"),
        *(Column(f"{size} a class", "Reported, %") for size in sizes),
        *(
            Column(measure, f"Measured at {size} a class, %")
            for size in sizes
            for measure in _MEASURES.values()
        ),
    ]
    notes = [
        f"Reported: as the FScSPM paper gives them, for {paper['repeats']} repeats of its own "
        "method. It does not say which accuracy it reports.",
        *(study.notes if study else [_NOTHING_MEASURED]),
    ]
    listed = {
        counterparts.get(name) for table in paper["tables"].values() for name in table["rows"]
    }
    unlisted = [method for method in study.methods if method not in listed] if study else []

    tables = []
    for number, table in paper["tables"].items():
        rows: list[list[Cell]] = []
        for name, figures in table["rows"].items():
            method = counterparts.get(name, "")
            reported = [None if figure is None else Number(figure, 1) for figure in figures]
            changed = " (settings changed here)" if study and _is_changed(study, method) else ""
            rows.append([name + changed, *reported, *_measured(study, method, sizes)])
        if number == max(paper["tables"]):
            rows += [
                [name, *[None] * len(sizes), *_measured(study, name, sizes)] for name in unlisted
            ]
        title = f"The FScSPM paper's Table {number}: {table['subject']} on {paper['title']}"
        file = study.file_name(f"table{number}") if study else f"{source}-table{number}"
        facts = score_facts(study) if study else {"Data": source}
        tables.append(Table(file, title, columns, rows, notes, facts))
    return tables


def _measured(study: Study | None, method: str, sizes: list[int]) -> list[Cell]:
    return [
        study.percent(method, size, metric) if study and (method, size) in study.runs else NOT_RUN
        for size in sizes
        for metric in _MEASURES
    ]


def _is_changed(study: Study, name: str) -> bool:
    """Whether a config gave a built-in method another representation or kind of classifier."""
    if name not in study.methods:
        return False
    ours, built_in = study.runs[name, study.sizes[0]][0].method, resolve_one(name, {})
    return (
        ours.representations != built_in.representations
        or ours.classifier.kind != built_in.classifier.kind
    )


def _kgearsrg_tables() -> list[Table]:
    paper, tables = published()["kgearsrg"], {}
    agf_columns = [
        *IMBALANCE_COLUMNS[:2],
        *(Column(name, "Reported AGF, optimistic") for name in paper["classifiers"]),
        Column("Measured"),
    ]
    agf_note = (
        "Optimistic: the paper gives each classifier's best setting. It does not define AGF; its "
        "figures fit the exchanged form better than the standard one."
    )
    for images in paper["sets"]:
        problems = list(enumerate(images["problems"].items(), 1))
        sizes = [imbalance_row(at, label, *problem["images"]) for at, (label, problem) in problems]
        scores: list[list[Cell]] = [
            [str(at), label, *(Number(agf, 4) for agf in problem["agf"]), NOT_RUN]
            for at, (label, problem) in problems
        ]
        layouts = [
            (
                "problems",
                IMBALANCE_COLUMNS,
                sizes,
                f"{IMBALANCE_NOTE} It is computed from the counts.",
            ),
            ("AGF", agf_columns, scores, agf_note),
        ]
        for number, (subject, columns, rows, note) in zip(images["tables"], layouts, strict=True):
            title = (
                f"The KGEARSRG paper's Table {number}, as reported: {subject} on {images['title']}"
            )
            notes, facts = [_NOTHING_MEASURED, note], {"Data": f"reported for {images['title']}"}
            tables[number] = Table(f"kgearsrg-table{number}", title, columns, rows, notes, facts)
    return [tables[number] for number in sorted(tables)]
