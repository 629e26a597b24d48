"""Write the experiment's report."""

import html
from pathlib import Path
from typing import Any

from siftlab.schema import Settings


def run(inputs: Any, outputs: Any, threads: int, *, config: Settings, runs: list[Settings]) -> None:
    page = Path(outputs.report)
    summary = (page.parent / "tables/summary.txt").read_text(encoding="utf-8")
    Path(outputs.figures).mkdir()
    page.write_text(f"<meta charset=utf-8><pre>{html.escape(summary)}</pre>", encoding="utf-8")
