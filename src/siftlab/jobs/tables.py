"""Write the experiment's tables as CSV, Markdown and LaTeX, and a summary for the terminal."""

from pathlib import Path
from typing import Any

from siftlab.evaluation.results import Results
from siftlab.reporting.formats import write_tables
from siftlab.reporting.measured import differences_tables, scores_table
from siftlab.reporting.problems import problem_tables
from siftlab.reporting.published import paper_tables
from siftlab.reporting.study import Study
from siftlab.schema import Settings


def run(inputs: Any, outputs: Any, threads: int, *, config: Settings, runs: list[Settings]) -> None:
    studies = Study.all_of(Results.gather(config, runs))
    scores = list(map(scores_table, studies))
    details = [
        table
        for study in studies
        for make in (paper_tables, differences_tables, problem_tables)
        for table in make(study)
    ]
    write_tables(scores + details, scores, Path(outputs.tables))
