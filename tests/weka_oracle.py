"""Debian's Weka, run as an oracle and a peer, and the tables on which it is compared."""

import csv
import subprocess
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.io import arff
from sklearn.datasets import make_classification

JAR = Path("/usr/share/java/weka.jar")
EXAMPLES = Path("/usr/share/doc/weka/examples")
J48, JRIP, RIDOR = "trees.J48", "rules.JRip", "rules.Ridor"

Table = tuple[np.ndarray, np.ndarray]


class Fold(NamedTuple):
    accuracy: float
    seconds: float  # of CPU time for training


def example(name: str) -> Table:
    """The values and class names of one of Weka's numeric tables."""
    rows, meta = arff.loadarff(EXAMPLES / f"{name}.arff")
    *features, label = meta.names()
    names = np.char.strip(rows[label].astype(str), "'")
    return np.column_stack([rows[feature] for feature in features]), names


def generated(rows: int, features: int, classes: int, noise: float, seed: int = 0) -> Table:
    values, labels = make_classification(
        rows,
        features,
        n_informative=features // 2,
        n_classes=classes,
        class_sep=1.5,
        flip_y=noise,
        random_state=seed,
    )
    return values.round(4), labels


def predictions(
    learner: str, table: Table, test: np.ndarray, folder: Path, *options: str
) -> np.ndarray:
    """The labels that Weka gives the `test` values after training on `table`."""
    classes = np.unique(table[1])
    train = _write(folder / "train.arff", table, classes)
    held = _write(folder / "test.arff", (test, classes[:1].repeat(len(test))), classes)
    output = _java(f"weka.classifiers.{learner}", "-t", train, "-T", held, "-p", "0", *options)
    cells = [line.split() for line in output.splitlines() if ":" in line]
    return classes[[int(row[2].split(":")[1]) for row in cells]]


def experiment(
    learner: str, tables: dict[str, Table], folds: int, repeats: int, folder: Path
) -> dict[str, list[Fold]]:
    """Every fold of repeated cross-validations on each table, all in one process."""
    results = folder / "results.csv"
    paths = [
        _write(folder / f"{name}.arff", table, np.unique(table[1]))
        for name, table in tables.items()
    ]
    _java(
        *("weka.experiment.Experiment", "-r", "-L", 1, "-U", repeats),
        *(word for path in paths for word in ("-T", path)),
        *("-D", f'weka.experiment.CSVResultListener -O "{results}"'),
        *("-P", "weka.experiment.CrossValidationResultProducer", "--", "-X", folds),
        *("-W", "weka.experiment.ClassifierSplitEvaluator", "--"),
        *("-W", f"weka.classifiers.{learner}"),
    )
    found: dict[str, list[Fold]] = {name: [] for name in tables}
    for row in csv.DictReader(results.read_text().splitlines(), quotechar="'", escapechar="\\"):
        fold = Fold(float(row["Percent_correct"]) / 100, float(row["UserCPU_Time_training"]))
        found[row["Key_Dataset"]].append(fold)
    return found


def _write(path: Path, table: Table, classes: np.ndarray) -> Path:
    values, labels = table
    lines = [
        f"@relation {path.stem}",
        *(f"@attribute x{feature} numeric" for feature in range(values.shape[1])),
        f"@attribute class {{{','.join(map(str, range(len(classes))))}}}",
        "@data",
    ]
    for row, label in zip(values.tolist(), classes.searchsorted(labels).tolist(), strict=True):
        lines.append(",".join(map(repr, [*row, label])))
    path.write_text("\n".join(lines) + "\n")
    return path


def _java(*arguments: object) -> str:
    command = map(str, ["java", "-XX:+UseSerialGC", "-cp", JAR, *arguments])
    return subprocess.run(list(command), capture_output=True, text=True, check=True).stdout
