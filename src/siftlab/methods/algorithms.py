"""The table of algorithms in `algorithms.yaml`."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from siftlab.schema import Settings, read_yaml


@dataclass(frozen=True)
class Algorithm:
    """One way to do one stage. `algorithms.yaml` explains the fields."""

    code: str
    description: str
    settings: Settings = field(default_factory=dict)
    takes: str = ""
    gives: str = ""
    colour: bool = False
    kernel: str = ""
    most_rows: int | None = None
    milliseconds: float = 0.0
    views: Settings = field(default_factory=dict)

    @property
    def module(self) -> str:
        return self.code.partition(":")[0]

    @property
    def defaults(self) -> Settings:
        return {name: rule["default"] for name, rule in self.settings.items()}

    def load(self) -> Any:
        """Import the function, or a classifier's module."""
        return resolve_name(self.code if ":" in self.code else f"{self.code}:")


@cache
def algorithms() -> dict[str, dict[str, Algorithm]]:
    """Every algorithm, by stage and kind."""
    table = read_yaml(Path(__file__).with_suffix(".yaml"))
    return {
        stage: {kind: Algorithm(**entry) for kind, entry in entries.items()}
        for stage, entries in table.items()
    }
