"""`fscspm` through the workflow on 100,000 images, beside a tenth of them.

The images are augmented copies of Caltech-101's at half size. Their vectors are as long as any
others, so memory and the SVM are tested in full, while coding costs a quarter.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Row, cpu_seconds, job_logs, siftlab
from benchmarks.standins import largest_classes, write_copy, write_sheet

SIDE = 150


def measure(data: Path, quick: bool) -> list[Row]:
    per_class = 100 if quick else 990
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        classes = [list(_copies(paths, per_class, folder)) for paths in largest_classes(data)]
        tenth, _ = _evaluate([row for rows in classes for row in rows[: per_class // 10]], folder)
        whole, check = _evaluate([row for rows in classes for row in rows], folder)
    task = f"`fscspm` workflow, {per_class * len(classes):,} augmented copies"
    return [Row(task, whole, "a tenth of them", tenth, check)]


def _copies(originals: list[Path], count: int, folder: Path) -> Iterator[tuple[Path, str, str]]:
    """Every tenth copy is for testing, and comes from an image that training never sees."""
    label = originals[0].parent.name
    for number in range(count):
        side, pool = ("train", originals[5:]) if number % 10 else ("test", originals[:5])
        target = folder / "images" / label / f"{number}.jpg"
        write_copy(pool[number * 7 // 9 % len(pool)], target, SIDE, seed=number)
        yield target, label, side


def _evaluate(rows: list[tuple[Path, str, str]], folder: Path) -> tuple[float, str]:
    sheet, out = write_sheet(folder / f"{len(rows)}.csv", rows), folder / f"results {len(rows)}"
    seconds, _ = cpu_seconds(lambda: siftlab("evaluate", sheet, "--cores", 1, "--out", out))
    logs = job_logs(out)
    spent = dict.fromkeys(("encode", "classify"), 0.0)
    for log in logs:
        spent[log["rule"]] = spent.get(log["rule"], 0) + log["cpu_seconds"]
    peak = max(log["peak_mb"] for log in logs)
    check = f"coding {spent['encode']:.0f} s, SVM {spent['classify']:.0f} s; {peak:,} MB a job"
    return seconds, check
