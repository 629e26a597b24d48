"""Each class against the rest: the counterparts of the KGEARSRG paper's Tables 1 to 4."""

import pandas as pd

from siftlab.classifiers.agf import imbalance_rate
from siftlab.reporting.study import Size, Study
from siftlab.reporting.table import Cell, Column, Number, Table, text_columns

_FLAG = "*"
_FLAG_NOTE = (
    f"{_FLAG} One photo: the class cannot be cross-validated, since the fold that tests it has "
    "none of it to train on."
)
IMBALANCE_COLUMNS = [
    Column("Problem"),
    *text_columns("Class against all"),
    Column("class", "Images"),
    Column("rest", "Images"),
    Column("Minority, %"),
    Column("Majority, %"),
    Column("IR"),
]
IMBALANCE_NOTE = "IR, the imbalance rate, is the majority's share over the minority's (Eq. 16)."


def problem_tables(study: Study) -> list[Table]:
    """Only where the second paper's representation or one of its classifiers was run."""
    methods = [repeats[0].method for repeats in study.ranked]
    tuned = {method.name for method in methods if "tune" in method.classifier.settings}
    if not tuned and not any(method.has_prototypes for method in methods):
        return []
    problems, tables = study.results.problems, []
    column = {"standard": "agf", "exchanged": "agf_exchanged"}[study.agf_form]
    for size in study.sizes:
        found = problems[problems["train_per_class"] == size]
        if found.empty:  # every test photo shows a work that the catalogue lacks
            continue
        tables += [_imbalance_table(study, size, found), _agf_table(study, size, found, column)]
        if tuned:
            searched = found[found["method"].isin(tuned)]
            tables.append(_agf_table(study, size, searched, "agf_optimistic"))
    return tables


def imbalance_row(number: int, label: str, positives: float, negatives: float) -> list[Cell]:
    minority = 100 * min(positives, negatives) / (positives + negatives)
    rate = Number(float(imbalance_rate(positives, negatives)), 2) if minority else None
    counts = [Number(count, int(count % 1 > 0)) for count in (positives, negatives)]
    return [str(number), label, *counts, Number(minority, 2), Number(100 - minority, 2), rate]


def _imbalance_table(study: Study, size: Size, problems: pd.DataFrame) -> Table:
    sizes = problems.groupby("label")[["positives", "negatives"]].mean()
    rows = [imbalance_row(at, *row) for at, row in enumerate(sizes.itertuples(), 1)]
    notes = [*study.caveats, study.protocol_in_words, "Counts are of test images.", IMBALANCE_NOTE]
    title = f"One-against-all problems of {study.title}"
    table = Table("problems", title, IMBALANCE_COLUMNS, rows, notes)
    return _finished(table, study, size, problems, twin=1)


def _agf_table(study: Study, size: Size, problems: pd.DataFrame, column: str) -> Table:
    is_optimistic = column == "agf_optimistic"
    methods = list(problems["method"].unique())
    by_label = problems.groupby(["label", "method"])[column].mean().unstack()[methods]
    rows: list[list[Cell]] = []
    totals, sound = {"Mean": problems}, problems[problems["note"] == ""]
    if 0 < len(sound) < len(problems):
        totals[f"Mean without {_FLAG}"] = sound
    for name, part in totals.items():
        means = part.groupby(["method", "repeat"])[column].mean()
        rows.append(["", name, *(Number.mean(means[method].tolist(), 4) for method in methods)])
    rows += [
        [str(at), label, *(Number(value, 4) for value in values)]
        for at, (label, *values) in enumerate(by_label.itertuples(), 1)
    ]

    group = f"{'Optimistic ' * is_optimistic}AGF, {study.agf_form} form"
    columns = [*IMBALANCE_COLUMNS[:2], *(Column(method, group) for method in methods)]
    reading = (
        "Optimistic: each problem takes the setting that scores best on the test images, as the "
        "KGEARSRG paper does. This is no estimate of the score on new images."
        if is_optimistic
        else "Each problem is scored by its own answer, and tuned on training images alone."
    )
    title = f"{'Optimistic ' * is_optimistic}AGF by problem on {study.title}"
    name = "agf_optimistic" if is_optimistic else "agf"
    table = Table(name, title, columns, rows, [*study.notes, reading])
    return _finished(table, study, size, problems, twin=3)


def _finished(table: Table, study: Study, size: Size, problems: pd.DataFrame, twin: int) -> Table:
    """Name the table, flag one-photo classes, and say which of the paper's tables it answers.

    That is Table `twin` under cross-validation, and the next one for a catalogue.
    """
    columns, rows, notes = table.columns, table.rows, table.notes
    if flagged := set(problems.loc[problems["note"] != "", "label"]):
        rows = [[*row, _FLAG * bool(row[0] and row[1] in flagged)] for row in rows]  # not the means
        columns, notes = [*columns, *text_columns("Flag")], [*notes, _FLAG_NOTE]
    if study.dataset["source"] == "museum_paintings":
        notes = [
            *notes,
            f"The counterpart of the KGEARSRG paper's Table {twin + study.is_catalogue}, on other "
            "images than its own, so the two cannot be compared.",
        ]
    if size == "all":
        return Table(study.file_name(table.name), table.title, columns, rows, notes, study.facts)
    title = f"{table.title}, trained on {size} a class"
    return Table(study.file_name(table.name, size), title, columns, rows, notes, study.facts)
