"""Digests of code, so that an edit reruns the jobs and recompiles the kernels that it affects."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from siftlab.bundle import PACKAGE

# Every parse of the Snakefile comes here, and `ast` would take ten times as long.
_IMPORT = re.compile(r"^\s*from (siftlab[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def code_digest(modules: Iterable[str]) -> str:
    """A digest of these modules, the siftlab modules that they import, and their data files."""
    pending, reached = list(modules), set()
    while pending:
        if (module := pending.pop()) not in reached and _path(module).is_file():
            reached.add(module)
            pending += _imports(module)
    return hashlib.sha256(b"".join(map(_digest, sorted(reached)))).hexdigest()[:12]


def _path(module: str) -> Path:
    return PACKAGE.parent / f"{module.replace('.', '/')}.py"


@cache
def _source(module: str) -> str:
    return _path(module).read_text(encoding="utf-8")


@cache
def _imports(module: str) -> list[str]:
    """Every name that might be a module; those that are functions have no file."""
    return [
        candidate
        for parent, names in _IMPORT.findall(_source(module))
        for candidate in (parent, *(f"{parent}.{name}" for name in re.findall(r"\w+", names)))
    ]


@cache
def _digest(module: str) -> bytes:
    """Reporting reads templates and published figures. Other tables reach jobs as settings."""
    digest = hashlib.sha256(_source(module).encode())
    if module.startswith("siftlab.reporting."):
        digest.update(_reporting_data())
    return digest.digest()


@cache
def _reporting_data() -> bytes:
    files = sorted((PACKAGE / "reporting").rglob("*.*"))
    return b"".join(file.read_bytes() for file in files if ".py" not in file.suffix)
