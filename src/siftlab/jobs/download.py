"""Fetch a known data set, or take it from a local archive or folder."""

from pathlib import Path
from typing import Any

from siftlab.data.downloads import fetch


def run(
    inputs: Any, outputs: Any, threads: int, *, source: str, local: str | None, url: str | None
) -> None:
    fetch(source, Path(outputs.folder), local=local, url=url, cache=None)
