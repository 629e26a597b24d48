"""A table as data. `formats.py` and the report's template lay it out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from statistics import fmean, stdev
from typing import NamedTuple, TypeAlias

NOT_RUN = "not run"


@dataclass(frozen=True)
class Number:
    """A value, and its standard deviation if it is the mean of several."""

    value: float
    digits: int
    spread: float | None = None

    @classmethod
    def mean(cls, values: Sequence[float], digits: int) -> "Number":
        return cls(fmean(values), digits, stdev(values) if len(values) > 1 else None)

    def __str__(self) -> str:
        spread = "" if self.spread is None else f" ± {self.spread:.{self.digits}f}"
        return f"{self.value:z.{self.digits}f}{spread}"


#: None stands where there is nothing to give.
Cell: TypeAlias = Number | str | None


class Column(NamedTuple):
    """Neighbours with one `group` share a heading above their own."""

    name: str
    group: str = ""
    is_text: bool = False

    @property
    def heading(self) -> str:
        return f"{self.group}: {self.name}" if self.group else self.name


@dataclass(frozen=True)
class Table:
    """All its text is plain; each format escapes it."""

    name: str  # of its files
    title: str
    columns: list[Column]
    rows: list[list[Cell]]
    notes: list[str]
    facts: dict[str, str] = field(default_factory=dict)  # columns for CSV, which has no notes

    @property
    def groups(self) -> list[tuple[str, int]]:
        """Each upper heading and the number of columns under it; empty if there is none."""
        runs = groupby(column.group for column in self.columns)
        spans = [(group, len(list(members))) for group, members in runs]
        return spans if any(group for group, _ in spans) else []


def text_columns(*names: str) -> list[Column]:
    return [Column(name, is_text=True) for name in names]


def cell_text(cell: Cell) -> str:
    return "–" if cell is None else str(cell)
