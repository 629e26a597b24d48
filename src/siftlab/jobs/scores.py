"""Write the experiment's long tables, its splits and its resolved config, all in one job."""

import shutil
from pathlib import Path
from typing import Any

import yaml

from siftlab.data.splits import draw_split
from siftlab.evaluation.results import Repeat, Results
from siftlab.evaluation.versions import versions
from siftlab.files import safe_name
from siftlab.methods.items import Item
from siftlab.schema import Settings
from siftlab.spreadsheets import write_csv
from siftlab.storage import StoredVectors


def run(inputs: Any, outputs: Any, threads: int, *, config: Settings, runs: list[Settings]) -> None:
    results = Results.gather(config, runs)
    for name in ("scores", "predictions", "problems", "timings"):
        table = getattr(results, name)
        write_csv(
            outputs[name],
            list(table),
            zip(*(table[column].tolist() for column in table), strict=True),
        )
    shutil.copyfile(inputs.splits, outputs.splits)
    resolved = yaml.safe_dump(
        config | {"versions": versions()},
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=None,
    )
    Path(outputs.config).write_text(resolved, encoding="utf-8")

    Path(outputs.embeddings).mkdir()
    for repeat in results.repeats:
        if repeat.trial.repeat == 0:
            _write_embeddings(repeat, Path(outputs.embeddings))


def _write_embeddings(repeat: Repeat, folder: Path) -> None:
    """Eq. 12: each test image's kernel values to the prototypes, before any scaling."""
    manifest = repeat.manifest
    for number, representation in enumerate(repeat.method.representations):
        if not representation.has_prototypes:
            continue
        split, rows = draw_split(manifest, repeat.trial), repeat.outcome.rows
        vectors = StoredVectors(repeat.parts[number]["vectors"], list(map(Item, rows.tolist())))
        values = vectors[rows.argsort(), :].astype(float).round(8).tolist()
        name = safe_name(
            repeat.trial.dataset, repeat.method.name, repeat.trial.train_per_class, number
        )
        write_csv(
            folder / f"{name}.csv",
            ["path", "label", *(manifest.names[row] for row in split.fitted)],
            (
                (manifest.paths[row], manifest.labels[row], *vector)
                for row, vector in zip(sorted(rows.tolist()), values, strict=True)
            ),
        )
