"""Write the experiment's tables."""

from pathlib import Path
from typing import Any

from siftlab.evaluation.results import Results
from siftlab.schema import Settings


def run(inputs: Any, outputs: Any, threads: int, *, config: Settings, runs: list[Settings]) -> None:
    scores = Results.gather(config, runs).scores
    groups = scores.groupby(["dataset", "method", "train_per_class", "metric"], sort=False)
    summary = groups["value"].mean().unstack().round(4).to_string(na_rep="")
    Path(outputs.tables).mkdir()
    (Path(outputs.tables) / "summary.txt").write_text(summary + "\n", encoding="utf-8")
