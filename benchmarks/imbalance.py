"""The KGEARSRG paper's protocol on a really imbalanced table: Weka's glass.

    python -m benchmarks.imbalance --out FOLDER

Each class stands against the rest. Five folds are held out in turn; scaling and tuning see the
other four alone; the held-out votes are pooled and then scored. Needs Debian's weka for the table.
"""

import argparse
import hashlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from sklearn.preprocessing import StandardScaler

from siftlab.arrays import Array
from siftlab.classifiers.agf import agf_from_counts, confusion_counts, imbalance_rate
from siftlab.classifiers.folds import assign_folds
from siftlab.classifiers.interface import Training
from siftlab.classifiers.vectors import Vectors
from siftlab.evaluation.versions import versions
from siftlab.methods.algorithms import algorithms
from siftlab.parallel import single_threaded_libraries
from tests import weka_oracle as weka

FOLDS = 5
#: By heading, a classifier's kind and what differs from its defaults.
METHODS = {
    "AKS": ("aks", {}),
    "SVM, fixed": ("gaussian_svm", {"tune": {}}),
    "SVM, tuned": ("gaussian_svm", {}),
    "SVM, balanced": ("gaussian_svm", {"class_weight": "balanced"}),
    "C4.5": ("c45", {}),
    "RIPPER": ("ripper", {}),
    "L2-loss SVM": ("l2_svm", {}),
    "Logistic": ("logistic", {}),
    "Ridor": ("ridor", {}),
}


def settings_of(method: str) -> dict:
    kind, changes = METHODS[method]
    return algorithms()["classifier"][kind].defaults | changes


def held_out_votes(method: str, values: Array, labels: Array, seed: int) -> Iterator[tuple]:
    """For each fold: which of its rows are positive, and the decision about them."""
    module = algorithms()["classifier"][METHODS[method][0]].load()
    rows, n_classes = np.arange(len(labels)), labels.max() + 1
    fold_of_row = assign_folds(labels, rows, FOLDS, np.random.default_rng(seed))
    for fold in range(FOLDS):
        held = fold_of_row == fold
        vectors = Vectors.of(StandardScaler().fit(values[~held]).transform(values))
        data = Training(vectors, labels, n_classes, rows).take(~held)
        test = vectors.take(held)
        decision = module.holdout(data, test, seed=seed, threads=1, **settings_of(method))
        yield labels[held, None] == np.arange(n_classes), decision


def problems(method: str, values: Array, names: Array, seed: int) -> pd.DataFrame:
    """One cross-validation: a row for each class against the rest."""
    classes, labels = np.unique(names, return_inverse=True)
    sides, decisions = zip(*held_out_votes(method, values, labels, seed), strict=True)
    positive = np.concatenate(sides)
    tp, fp, fn, tn = confusion_counts(positive, np.concatenate([one.votes for one in decisions]))
    grid_votes = np.concatenate([one.grid_votes for one in decisions], axis=1)
    tried = agf_from_counts(*confusion_counts(positive, grid_votes, axis=1), "standard")
    return pd.DataFrame(
        {"method": method, "repeat": seed, "label": classes, "positives": tp + fn}
        | {"imbalance_rate": imbalance_rate(tp + fn, fp + tn)}
        | {"tp": tp, "fp": fp, "fn": fn, "tn": tn}
        | {"agf": agf_from_counts(tp, fp, fn, tn, "standard")}
        | {"agf_exchanged": agf_from_counts(tp, fp, fn, tn, "exchanged")}
        | {"agf_optimistic": tried.max(0)}
    )


def summary(results: pd.DataFrame) -> str:
    """A Markdown table of the means over the repeats, the most imbalanced problem last."""
    lines = [["Problem", "Rows", "IR", *METHODS], ["---", *["--:"] * (2 + len(METHODS))]]
    for (rate, label, size), rows in results.groupby(["imbalance_rate", "label", "positives"]):
        means = rows.groupby("method", sort=False)["agf"].mean()
        lines.append([label, str(size), f"{rate:.2f}", *(f"{mean:.3f}" for mean in means)])

    def by_repeat(column: str) -> pd.DataFrame:
        return results.pivot_table(column, "repeat", "method")[list(METHODS)]

    totals = {
        "Mean": by_repeat("agf"),
        "Mean, less AKS's": by_repeat("agf").sub(by_repeat("agf")["AKS"], axis=0),
        "Mean, exchanged form": by_repeat("agf_exchanged"),
        "Mean, optimistic": by_repeat("agf_optimistic"),
    }
    for name, table in totals.items():
        cells = (f"{table[method].mean():.3f} ± {table[method].std():.3f}" for method in METHODS)
        lines.append([name, "", "", *cells])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--out", type=Path, required=True, help="the folder for the tables")
    parser.add_argument("--repeats", type=int, default=5, choices=range(2, 101), metavar="R")
    arguments = parser.parse_args()
    out, seeds = arguments.out, range(arguments.repeats)
    out.mkdir(parents=True, exist_ok=True)

    table = weka.example("glass")
    results = pd.concat(problems(method, *table, seed) for method in METHODS for seed in seeds)
    results.round(6).to_csv(out / "problems.csv", index=False)
    text = (
        f"AGF (standard form) of each class of glass against the rest: {FOLDS} folds, pooled; mean "
        f"± s.d. over {len(seeds)} repeats.\nIR is the imbalance rate. The fixed SVM is AKS at "
        "k1 = k2 = 0; all others tune within the training folds.\nThe balanced SVM is the tuned "
        "one with class weights. Optimistic is each problem's "
        f"best setting on the test folds, as the paper reports.\n\n{summary(results)}"
    )
    (out / "agf.md").write_text(text, encoding="utf-8")
    provenance = {
        "command": f"python -m benchmarks.imbalance --repeats {len(seeds)} --out FOLDER",
        "data": "Glass Identification (B. German, 1987), glass.arff in Debian's weka",
        "sha256": hashlib.sha256((weka.EXAMPLES / "glass.arff").read_bytes()).hexdigest(),
        "scaling": "mean 0 and variance 1 in the training folds",
        "seeds": list(seeds),
        "methods": {name: {"kind": METHODS[name][0]} | settings_of(name) for name in METHODS},
        "versions": versions(),
    }
    with (out / "provenance.yaml").open("w", encoding="utf-8") as file:
        yaml.safe_dump(provenance, file, sort_keys=False, default_flow_style=None)
    print(text)


if __name__ == "__main__":
    with single_threaded_libraries():
        main()
