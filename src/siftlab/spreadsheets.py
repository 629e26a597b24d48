"""CSV files in which users' text stays text when a spreadsheet opens them."""

import csv
import os
from collections.abc import Iterable, Sequence

from siftlab.files import atomic_path

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_csv(
    path: str | os.PathLike[str], columns: Sequence[str], rows: Iterable[Iterable[object]]
) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    with (
        atomic_path(path) as scratch,
        scratch.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(_as_text(columns))
        writer.writerows(map(_as_text, rows))


def _as_text(cells: Iterable[object]) -> list[object]:
    return [
        f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
        for cell in cells
    ]
