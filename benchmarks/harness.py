"""What every benchmark shares: clocks, and the row that it reports."""

import json
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Row:
    """One task, timed in seconds for siftlab and for a peer or floor in the same run."""

    task: str
    ours: float
    peer: str
    theirs: float
    check: str = ""  # what shows that both did the same job, or another measured fact


def cpu_seconds(function: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """The least CPU time of some calls, child processes included, and the last result."""

    def clock() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    times = []
    for _ in range(repeats):
        start = clock()
        result = function()
        times.append(clock() - start)
    return min(times), result


def wall_seconds(function: Callable[[], Any]) -> tuple[float, Any]:
    """The time on the clock, which needs an idle machine, and the result."""
    start = time.perf_counter()
    result = function()
    return time.perf_counter() - start, result


def run(command: Sequence[Any], **options: Any) -> str:
    """Run a command to success, and return its standard output."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stderr}")
    return done.stdout


def siftlab(*words: object, **options: Any) -> str:
    return run([sys.executable, "-m", "siftlab", *words], **options)


def job_logs(experiment: Path) -> list[dict[str, Any]]:
    """Each job's `rule`, `cpu_seconds` and `peak_mb`."""
    return [json.loads(path.read_bytes()) for path in experiment.glob("work/logs/**/*.json")]


def caltech_paths(data: Path, count: int, seed: int = 0) -> list[Path]:
    """A seeded sample of Caltech-101's images."""
    paths = sorted((data / "caltech101").glob("*/*.jpg"))
    return [paths[index] for index in np.random.default_rng(seed).permutation(len(paths))[:count]]
