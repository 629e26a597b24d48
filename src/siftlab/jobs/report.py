"""Draw the experiment's figures, and write the page that holds everything."""

from pathlib import Path
from typing import Any

from siftlab.evaluation.results import Results
from siftlab.reporting.report import write_report
from siftlab.schema import Settings


def run(inputs: Any, outputs: Any, threads: int, *, config: Settings, runs: list[Settings]) -> None:
    write_report(Results.gather(config, runs), Path(outputs.report), Path(outputs.figures), threads)
