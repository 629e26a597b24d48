"""Draw and save every split, and say what the experiment will cost."""

import sys
from collections.abc import Iterator
from functools import cache
from typing import Any

from siftlab.data.manifest import Manifest
from siftlab.data.protocol import Trial, trials
from siftlab.data.splits import Split, draw_split
from siftlab.errors import gathered
from siftlab.jobs.scope import items_to_encode, split_of, views_of
from siftlab.methods.items import training_items
from siftlab.methods.method import Method, Representation
from siftlab.schema import Settings
from siftlab.spreadsheets import write_csv

COLUMNS = ("dataset", "train_per_class", "repeat", "fold", "path", "label", "role")

_load = cache(Manifest.load)


def run(
    inputs: Any,
    outputs: Any,
    threads: int,
    *,
    config: Settings,
    datasets: dict[str, str],
    encodings: list[Settings],
) -> None:
    drawn: list[tuple[Trial, Manifest, Split]] = []
    with gathered() as attempt:
        for name, path in datasets.items():
            for trial in trials(name, config["seed"], config["datasets"][name]["protocol"]):
                with attempt():
                    drawn.append((trial, _load(path), draw_split(_load(path), trial)))
                    _require_room(config, *drawn[-1])
    write_csv(outputs.splits, COLUMNS, (row for entry in drawn for row in _rows(*entry)))
    print(_cost(encodings), file=sys.stderr)


def _require_room(config: Settings, trial: Trial, manifest: Manifest, split: Split) -> None:
    """A split that is too large for a classifier is refused now, before its images are encoded."""
    for name in config["datasets"][trial.dataset]["run"]:
        method = Method.from_block(name, config["methods"][name])
        training_items(method, split.train, views_of(manifest, split, method.views, trial.seed))


def _rows(trial: Trial, manifest: Manifest, split: Split) -> Iterator[tuple[object, ...]]:
    name = trial.dataset, trial.train_per_class, trial.repeat, trial.fold
    for role, rows in ("model", split.models), ("train", split.train), ("test", split.test):
        for row in rows:
            yield *name, manifest.paths[row], manifest.labels[row], role


def _cost(encodings: list[Settings]) -> str:
    total, milliseconds = 0, 0.0
    for encoding in encodings:
        manifest = _load(encoding["manifest"])
        representation = Representation.from_block(encoding["representation"])
        split, views = split_of(manifest, encoding["trial"]), encoding.get("views")
        count = len(items_to_encode(manifest, split, representation, views, encoding["seed"]))
        total += count
        milliseconds += count * representation.milliseconds
    minutes = milliseconds / 60_000
    cost = f"roughly {minutes:,.0f} CPU minutes" if minutes > 1.5 else "a CPU minute or less"
    return f"From scratch, this experiment encodes {total:,} images, which takes {cost}."
