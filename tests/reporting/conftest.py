import json

import numpy as np
import pytest
from PIL import Image

from siftlab.data.manifest import Manifest
from siftlab.data.protocol import trials
from siftlab.data.splits import draw_split
from siftlab.evaluation.outcome import Outcome
from siftlab.evaluation.results import Repeat, Results
from siftlab.planning.config import load_experiment
from siftlab.storage import save_arrays


@pytest.fixture
def odd_labels():
    return [
        *("=1+1", "<b>", "a_b & c", "$x$", "{y}", "a/b", "007", "NA", "猫", "Größe", "Ёж"),
        *("[1]", "*a*", "a|b", r"\end{tabular}", "100%#~^", "$\\frac{", '"q"--`r`', "{{ 7*7 }}"),
    ]


@pytest.fixture
def invent(tmp_path):
    """Results with made-up answers on real splits: method m of `run` errs on 1 image in m + 2."""
    picture, vocabulary, log = (str(tmp_path / name) for name in ("a.png", "v.npz", "log.json"))
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (40, 60), np.uint8)).save(picture)
    save_arrays(vocabulary, {"origins": np.array([[0, 0.5, 0.5, 16], [1, 0.2, 0.3, 16]])})
    (tmp_path / "log.json").write_text('{"rule": "encode", "cpu_seconds": 2, "peak_mb": 9}')

    def invent(sizes, protocol, *, run=("fscspm",), name="mine", dataset=None, sides=None, **more):
        datasets = {name: dataset or {"path": str(tmp_path)}}
        experiment = load_experiment(
            {"datasets": datasets, "protocol": protocol, "run": list(run), **more}
        )
        labels = [label for label, size in sizes.items() for _ in range(size)]
        rows = list(range(len(labels)))
        names = [f"{label}/{row}.png" for row, label in enumerate(labels)]
        manifest = Manifest(
            [picture] * len(rows), names, labels, names, rows, sides or [""] * len(rows)
        )
        repeats = {}
        for trial in trials(name, 0, experiment.config["datasets"][name]["protocol"]):
            split = draw_split(manifest, trial)
            for number, method in enumerate(experiment.config["datasets"][name]["run"]):
                key = method, trial.train_per_class, trial.repeat
                outcome = _answers(manifest, split, experiment.methods[method], number + 2)
                repeats.setdefault(key, (trial, []))[1].append(outcome)
        parts = [{"pictures": [], "vocabulary": [vocabulary]}]
        return Results(
            experiment.config,
            [
                Repeat(experiment.methods[m], trial, manifest, Outcome.pooled(folds), parts, [log])
                for (m, *_), (trial, folds) in repeats.items()
            ],
        )

    return invent


def _answers(manifest, split, method, period):
    labels, rows = np.array(manifest.labels), np.array(split.test)
    classes = np.unique(labels[split.train] if split.is_catalogue else labels)
    known = np.isin(labels[rows], classes)
    truth = np.where(known, np.searchsorted(classes, labels[rows]), -1)
    best = (truth + (rows % period == 0)) % len(classes)
    tp = np.bincount(best[best == truth], minlength=len(classes))
    fp = np.bincount(best, minlength=len(classes)) - tp
    fn = np.bincount(truth[known], minlength=len(classes)) - tp
    counts, grid, grid_counts = np.array([tp, fp, fn, len(rows) - tp - fp - fn]), [], []
    if "k1" in method.classifier.settings:  # and k1 = 1 would have been right throughout
        grid = [json.dumps({"k1": k1, "k2": k2}) for k1 in (0, 1) for k2 in (0, 2)]
        grid_counts = [counts] * 2 + [[tp + fn, 0 * fp, 0 * fn, len(rows) - tp - fn]] * 2
    return Outcome(
        classes, np.array(split.is_catalogue), rows, truth, best, rows / 10, known, counts,
        np.array(grid, str), np.array(grid_counts),
    )  # fmt: skip
