"""Keep a run's scores, tables and provenance where they can be committed.

python -m siftlab.reporting.reference results/caltech101 results/reference/caltech101
python -m siftlab.reporting.reference --not-run uiuc_sports results/reference/uiuc_sports
"""

import argparse
import shutil
import sys
from pathlib import Path
from typing import Any

import yaml

from siftlab.errors import InputError
from siftlab.planning.folder import MARK, SUMMARY
from siftlab.reporting.formats import write_tables
from siftlab.reporting.published import published, unrun_tables
from siftlab.schema import read_yaml

_COPIED = ("scores.csv", "timings.csv")
_CONFIG = "config.yaml"


def keep_run(results: Path, target: Path) -> None:
    """Copy what holds neither a picture nor a path of this machine."""
    if missing := [name for name in (*_COPIED, _CONFIG, SUMMARY) if not (results / name).is_file()]:
        raise InputError(f"{results}: is not a finished experiment: it lacks {', '.join(missing)}")
    if results.resolve() == target.resolve():
        raise InputError(f"{target}: is the folder to copy from")
    _clear(target)
    shutil.copytree(results / "tables", target / "tables", ignore=shutil.ignore_patterns(".*"))
    for name in _COPIED:
        shutil.copyfile(results / name, target / name)
    config = _without_paths(read_yaml(results / _CONFIG) | {"output": None})
    text = yaml.safe_dump(config, sort_keys=False, allow_unicode=True, default_flow_style=None)
    (target / _CONFIG).write_text(text, encoding="utf-8")


def keep_unrun(name: str, target: Path) -> None:
    """Write a paper's tables with every measured cell "not run"."""
    tables = unrun_tables(name)
    _clear(target)
    write_tables(tables, tables, target / "tables")


def _clear(target: Path) -> None:
    """Remove an earlier reference, so that two runs never mix."""
    taken = [name for name in (*_COPIED, _CONFIG, "tables") if (target / name).exists()]
    if (target / MARK).exists() or (taken and not (target / SUMMARY).is_file()):
        raise InputError(f"{target}: holds files that are not an earlier reference")
    if taken:
        shutil.rmtree(target / "tables")
    for name in (*_COPIED, _CONFIG):
        (target / name).unlink(missing_ok=True)


def _without_paths(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_paths(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_without_paths, value))
    if isinstance(value, str) and value.startswith(("/", "~", "file:")):
        return f"path/to/{Path(value).name}"
    return value


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    origin = parser.add_mutually_exclusive_group(required=True)
    origin.add_argument("results", nargs="?", type=Path, help="a finished experiment's folder")
    origin.add_argument("--not-run", choices=[*published()["fscspm"]["sources"], "kgearsrg"])
    parser.add_argument("target", type=Path)
    given = parser.parse_args()
    try:
        if given.not_run:
            keep_unrun(given.not_run, given.target)
        else:
            keep_run(given.results, given.target)
    except InputError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
