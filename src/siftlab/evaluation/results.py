"""An experiment's outcomes, gathered into the long tables that are saved and reported."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd

from siftlab.classifiers.agf import agf_from_counts, imbalance_rate
from siftlab.data.manifest import Manifest
from siftlab.data.protocol import Trial
from siftlab.evaluation.metrics import metrics
from siftlab.evaluation.outcome import Outcome
from siftlab.methods.classifying import NONE_OF_THESE
from siftlab.methods.method import Method
from siftlab.schema import Settings

#: The columns that name a repeat, first in every long table.
KEYS = ["dataset", "method", "train_per_class", "repeat"]


@dataclass(frozen=True)
class Repeat:
    """One method on one split, or on all the folds of one cross-validation."""

    method: Method
    trial: Trial  # of the first fold
    manifest: Manifest
    outcome: Outcome
    parts: list[Settings]  # the first fold's files of each representation, such as its `vectors`
    logs: list[str]  # of every job that it needs

    @property
    def key(self) -> dict[str, object]:
        names = self.trial.dataset, self.method.name, self.trial.train_per_class, self.trial.repeat
        return dict(zip(KEYS, names, strict=True))


@dataclass(frozen=True)
class Results:
    """`config` is the resolved config; `repeats` are in its order."""

    config: Settings
    repeats: list[Repeat]

    @classmethod
    def gather(cls, config: Settings, runs: list[Settings]) -> "Results":
        """`runs` come from the plan, with the folds of a repeat next to each other."""
        load_manifest, repeats = cache(Manifest.load), []
        for _, together in groupby(runs, lambda run: (run["method"], run["trial"] | {"fold": 0})):
            folds = list(together)
            first = folds[0]
            repeat = Repeat(
                Method.from_block(first["method"], config["methods"][first["method"]]),
                Trial(**first["trial"]),
                load_manifest(first["manifest"]),
                Outcome.pooled([Outcome.load(fold["outcome"]) for fold in folds]),
                first["parts"],
                list(dict.fromkeys(log for fold in folds for log in fold["logs"])),
            )
            repeats.append(repeat)
        return cls(config, repeats)

    def dictionary(self, repeat: Repeat) -> str:
        """Which images the dictionary saw: "train", "shared", or "none" where there is none."""
        if not any(part.is_dense for part in repeat.method.representations):
            return "none"
        return self.config["datasets"][repeat.trial.dataset]["protocol"]["dictionary"]

    @cached_property
    def scores(self) -> pd.DataFrame:
        """KEYS, metric, value, dictionary."""
        return pd.DataFrame(
            repeat.key | {"metric": metric, "value": value, "dictionary": self.dictionary(repeat)}
            for repeat in self.repeats
            for metric, value in metrics(repeat.outcome).items()
        )

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """KEYS, path, label, predicted, score, accepted: a row for each test image."""
        return _stack(map(_predictions, self.repeats))

    @cached_property
    def problems(self) -> pd.DataFrame:
        """Each tested class against the rest, by that problem's own sign, as KGEARSRG scores it.

        KEYS, label, positives, negatives, imbalance_rate, tp, fp, fn, tn, agf, agf_exchanged;
        agf_optimistic, the best over the tuning grid on the test images, in the config's form;
        and note, which flags a class that cannot be cross-validated.
        """
        return _stack(_problems(repeat, self.config["agf_form"]) for repeat in self.repeats)

    @cached_property
    def timings(self) -> pd.DataFrame:
        """dataset, method, stage, jobs, cpu_seconds, peak_mb. Shared work counts for each."""
        logs = dict.fromkeys(
            (repeat.trial.dataset, repeat.method.name, path)
            for repeat in self.repeats
            for path in repeat.logs
        )
        jobs = [
            (dataset, method, log["rule"], log["cpu_seconds"], log["peak_mb"])
            for dataset, method, path in logs
            if Path(path).exists() and (log := json.loads(Path(path).read_bytes()))
        ]
        table = pd.DataFrame(jobs, columns=["dataset", "method", "stage", "cpu", "peak"])
        by_stage = table.groupby(["dataset", "method", "stage"], sort=False, as_index=False)
        totals = by_stage.agg(
            jobs=("cpu", "size"), cpu_seconds=("cpu", "sum"), peak_mb=("peak", "max")
        )
        return totals.round({"cpu_seconds": 2})


def _stack(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(tables, ignore_index=True)


def _predictions(repeat: Repeat) -> pd.DataFrame:
    outcome, manifest = repeat.outcome, repeat.manifest
    answers = np.array([*outcome.classes.tolist(), NONE_OF_THESE], object)
    columns = {
        "path": np.array(manifest.paths, object)[outcome.rows],
        "label": np.array(manifest.labels, object)[outcome.rows],
        "predicted": answers[outcome.predicted],
        "score": outcome.score.astype(float).round(6),
        "accepted": np.where(outcome.accepted, "true", "false"),
    }
    return pd.DataFrame(repeat.key | columns)


def _problems(repeat: Repeat, form: str) -> pd.DataFrame:
    outcome = repeat.outcome
    tp, fp, fn, tn = outcome.counts
    tried = [agf_from_counts(a, b, c, d, form) for a, b, c, d in outcome.grid_counts]
    untrainable = (tp + fn == 1) & (repeat.trial.kind != "holdout")
    columns = {
        "label": outcome.classes,
        "positives": tp + fn,
        "negatives": fp + tn,
        "imbalance_rate": imbalance_rate(tp + fn, fp + tn),
        "tp": tp,
        "fp": fp,
        "fn": fn,
        "tn": tn,
        "agf": agf_from_counts(tp, fp, fn, tn, "standard"),
        "agf_exchanged": agf_from_counts(tp, fp, fn, tn, "exchanged"),
        "agf_optimistic": np.max(tried or [agf_from_counts(tp, fp, fn, tn, form)], axis=0),
        "note": np.where(untrainable, "one image: cannot be cross-validated", ""),
    }
    return pd.DataFrame(repeat.key | columns)[tp + fn > 0]
