"""`siftlab run` and `siftlab evaluate`: the Snakemake workflow, from any folder."""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from siftlab.bundle import BUNDLE

_SNAKEMAKE = [sys.executable, "-m", "snakemake", "--snakefile", str(BUNDLE / "workflow/Snakefile")]
_DEFAULT_PROFILE = ["--workflow-profile", str(BUNDLE / "profiles/default")]
_SAYS_WHERE_TO_RUN = ("--cores", "-c", "--jobs", "-j", "--profile", "--executor", "-e")
_IMAGES_PER_SHARD = 5000  # so that an interrupted run loses little


def run(words: list[str]) -> None:
    """Become Snakemake, on all cores unless told otherwise."""
    is_placed = "SNAKEMAKE_PROFILE" in os.environ or any(
        w.startswith(_SAYS_WHERE_TO_RUN) for w in words
    )
    cores = [] if is_placed else ["--cores", "all"]
    os.execv(sys.executable, [*_SNAKEMAKE, *_DEFAULT_PROFILE, *cores, *map(_shipped, words)])


def _shipped(word: str) -> str:
    """A config or profile that is not in the current folder is the one that siftlab ships."""
    option, equals, path = word.rpartition("=") if word.startswith("--") else ("", "", word)
    if (
        path.startswith(("config/", "profiles/"))
        and not Path(path).exists()
        and (BUNDLE / path).exists()
    ):
        return f"{option}{equals}{BUNDLE / path}"
    return word


def evaluate(
    data: str,
    test: str | None,
    method: list[str] | None,
    methods_file: str | None,
    train_per_class: list[int] | None,
    test_per_class: int | None,
    repeats: int | None,
    dictionary: str,
    out: str,
    seed: int,
    label_from: str,
    skip_bad: bool,
    cores: int,
) -> None:
    """Write a config into `out`, and run the workflow there."""
    import yaml

    from siftlab.cli.choices import declared_methods, default_method
    from siftlab.data.listing import list_data
    from siftlab.errors import InputError
    from siftlab.planning.config import load_experiment
    from siftlab.planning.folder import SUMMARY, claim

    rows = list_data(data, label_from).rows
    sizes = Counter(row.label for row in rows if test or row.side != "test")
    is_split = bool(test or rows[0].side)
    usual_size: Any = "all" if is_split else max(1, min(30, min(sizes.values()) // 2))
    source, folder = Path(data).expanduser().absolute(), Path(out).expanduser()
    name = source.resolve().name if source.is_dir() else source.stem
    dataset = {"path": str(source), "test": test and str(Path(test).expanduser().absolute())}
    config = {
        "experiment": name.replace("{", "(").replace("}", ")"),
        "output": ".",
        "seed": seed,
        "shards": 1 + len(rows) // _IMAGES_PER_SHARD,
        "datasets": {name: dataset | {"label_from": label_from, "skip_bad": skip_bad}},
        "protocol": {
            "train_per_class": train_per_class or [usual_size],
            "test_per_class": test_per_class,
            "repeats": repeats or (1 if is_split and not train_per_class else 3),
            "dictionary": dictionary,
        },
        "run": method or [default_method(max(sizes.values()) == 1)],
        "methods": declared_methods(methods_file),
    }
    load_experiment(config)
    for images in filter(None, dataset.values()):
        if folder.resolve().is_relative_to(Path(images).resolve()):
            raise InputError(f"{out}: is inside {images}, where its figures would count as images")
    claim(folder, mark=True)
    (folder / "work").mkdir(exist_ok=True)
    (folder / "work/evaluate.yaml").write_text(yaml.safe_dump(config), encoding="ascii")

    options = [
        "--cores",
        str(cores),
        "--quiet",
        "rules",
        "host",
        "--configfile",
        "work/evaluate.yaml",
    ]
    done = subprocess.run(
        [*_SNAKEMAKE, *_DEFAULT_PROFILE, *options], cwd=folder, stdout=subprocess.DEVNULL
    )
    if done.returncode:
        sys.exit(done.returncode)
    print((folder / SUMMARY).read_text(encoding="utf-8"))
    print(f"Report: {folder / 'report.html'}")
