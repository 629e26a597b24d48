"""The tables that every data set gets: its scores, and the differences between its methods."""

from itertools import combinations

import numpy as np

from siftlab.evaluation.comparisons import paired_difference
from siftlab.reporting.study import METRIC_NAMES, Size, Study
from siftlab.reporting.table import Cell, Column, Number, Table, text_columns

_ACCURACIES = {
    "mean_class_accuracy": Column("per class", "Accuracy, %"),
    "accuracy": Column("per image", "Accuracy, %"),
    "top1_accuracy": Column("top-1", "Known works, %"),
    "known_accuracy": Column("accepted and right", "Known works, %"),
    "unknown_refused": Column("refused", "Others, %"),
}
_AGF_METRICS = {"standard": "agf", "exchanged": "agf_exchanged"}
# With more methods, each is compared with the first alone: the pairs grow with their square.
_MOST_METHODS_FOR_ALL_PAIRS = 12


def scores_table(study: Study) -> Table:
    """A row for each method and training size."""
    accuracies = [metric for metric in _ACCURACIES if study.has(metric)]
    rows: list[list[Cell]] = [
        [
            method,
            *_size_cell(study, size),
            *(study.percent(method, size, metric) for metric in accuracies),
            Number.mean(study.scores[method, size][_AGF_METRICS[study.agf_form]], 3),
        ]
        for size in study.sizes
        for method in study.methods
    ]
    columns = [
        *text_columns("Method"),
        *_size_column(study),
        *(_ACCURACIES[metric] for metric in accuracies),
        Column(study.agf_form, "AGF"),
    ]
    notes = study.notes
    if study.is_catalogue:
        notes.append('Top-1 ignores refusals; accuracy and AGF take "none of these" as a class.')
    title = f"Scores on {study.title}"
    return Table(study.file_name("scores"), title, columns, rows, notes, score_facts(study))


def score_facts(study: Study) -> dict[str, str]:
    """The study's facts and, if any method has a dictionary, which images that saw."""
    has_dictionary = set(map(study.results.dictionary, study.results.repeats)) != {"none"}
    return study.facts | ({"Dictionary": study.protocol["dictionary"]} if has_dictionary else {})


def differences_tables(study: Study) -> list[Table]:
    """Each method less each one before it in the config; no table for a single method."""
    if len(study.methods) < 2:
        return []
    pairs = list(combinations(study.methods, 2))
    if len(study.methods) > _MOST_METHODS_FOR_ALL_PAIRS:
        pairs = pairs[: len(study.methods) - 1]
    compared, groups = (study.headline_metric, "accuracy"), np.array(study.manifest.groups)
    rows: list[list[Cell]] = []
    for size in study.sizes:
        ratio = len(study.splits[size].test) / len(study.splits[size].train)
        for baseline, method in pairs:
            ours, theirs = ([r.outcome for r in study.runs[m, size]] for m in (method, baseline))
            rows.append([method, baseline, *_size_cell(study, size)])
            for metric in compared:
                found = paired_difference(ours, theirs, metric, groups=groups, test_ratio=ratio)
                rows[-1] += [Number(100 * fraction, 1) for fraction in found]
    columns = [*text_columns("Method", "Baseline"), *_size_column(study)] + [
        Column(name, f"{METRIC_NAMES[metric].capitalize()}, points")
        for metric in compared
        for name in ("gain", "95% from", "95% to")
    ]
    reading = (
        "A gain is the method's score less the baseline's on the same splits; an interval that "
        "includes 0 leaves open which is better. Intervals allow for repeats sharing images, but "
        "not for the number of comparisons."
    )
    title, notes = f"Paired differences on {study.title}", [*study.notes, reading]
    notes = [note.replace("Mean ± s.d.", "Mean") for note in notes]
    return [Table(study.file_name("differences"), title, columns, rows, notes, score_facts(study))]


def _size_column(study: Study) -> list[Column]:
    return [] if study.sizes == ["all"] else [Column("a class", "Training images")]


def _size_cell(study: Study, size: Size) -> list[Cell]:
    return [str(size) for _ in _size_column(study)]
