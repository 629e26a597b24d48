"""`report.html`: one page that holds an experiment's tables, figures, warnings and methods."""

from pathlib import Path
from typing import NamedTuple

from siftlab.evaluation.results import Results
from siftlab.evaluation.versions import versions
from siftlab.methods.method import REPRESENTATION_STAGES, Method, Step
from siftlab.reporting import charts
from siftlab.reporting.exhibits import Exhibits
from siftlab.reporting.measured import differences_tables, scores_table
from siftlab.reporting.pages import render
from siftlab.reporting.problems import problem_tables
from siftlab.reporting.published import paper_tables
from siftlab.reporting.study import METRIC_NAMES, Study


class StageRow(NamedTuple):
    stage: str
    description: str
    settings: str


def write_report(results: Results, page: Path, figures: Path, threads: int) -> None:
    figures.mkdir(parents=True, exist_ok=True)
    with charts.style():
        sections = [_section(Exhibits(study, figures, threads)) for study in Study.all_of(results)]
    methods = {repeat.method.name: repeat.method for repeat in results.repeats}
    text = render(
        "report.html",
        config=results.config,
        sections=sections,
        methods={name: _stages(method) for name, method in methods.items()},
        versions=versions(),
    )
    page.write_text(text, encoding="utf-8")


def _section(exhibits: Exhibits) -> dict[str, object]:
    study = exhibits.study
    method, size, metric = study.ranked[0][0].method.name, study.sizes[-1], study.headline_metric
    return {
        "study": study,
        "headline": {
            "score": study.percent(method, size, metric),
            "measure": METRIC_NAMES[metric] + ("" if size == "all" else f" at {size} a class"),
            "method": method,
        },
        "scores": [scores_table(study), *paper_tables(study)],
        "differences": differences_tables(study),
        "problems": problem_tables(study),
        "comparisons": list(exhibits.comparisons()),
        "confusion": exhibits.confusion(),
        "mistakes": list(exhibits.mistakes()),
        "insides": list(exhibits.insides()),
    }


def _stages(method: Method) -> list[StageRow]:
    rows = []
    for number, part in enumerate(method.representations, 1):
        of_fusion = f" {number} (weight {part.weight:g})" * (len(method.representations) > 1)
        steps = [getattr(part, stage) for stage in REPRESENTATION_STAGES]
        rows += [_stage(step, of_fusion) for step in steps if step.kind != "none"]
    return [*rows, _stage(method.classifier, "")]


def _stage(step: Step, suffix: str) -> StageRow:
    settings = ", ".join(f"{name}: {value}" for name, value in step.block.items())
    return StageRow(step.stage + suffix, step.algorithm.description, settings.replace("'", ""))
