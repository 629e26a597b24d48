"""The whole Caltech-101 experiment, beside the same work on VLFeat, SPAMS and LinearSVC."""

import csv
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.dense import ALPHA, lasso_row, sift_row
from benchmarks.harness import (
    Row,
    caltech_paths,
    cpu_seconds,
    job_logs,
    run,
    siftlab,
    wall_seconds,
)
from siftlab import dense_sift, read_image
from siftlab.data.manifest import Manifest
from siftlab.data.protocol import Trial
from siftlab.data.splits import draw_split
from siftlab.methods.items import Item
from siftlab.storage import StoredVectors, load_arrays

REPEATS = 10
SIZES = (15, 30)
SAMPLED_IMAGES = 200  # for dense SIFT; SPAMS codes a third of them
LEARNING_SHARE = 4  # SPAMS learns from one in this many of the sample


def measure(data: Path, quick: bool) -> Iterator[Row]:
    """`--quick` leaves out the run on two cores."""
    with tempfile.TemporaryDirectory() as scratch:
        one, two = Path(scratch, "one"), Path(scratch, "two")
        cpu, (wall, _) = cpu_seconds(lambda: wall_seconds(lambda: _experiment(data, one, 1)))
        if not quick:
            halved, _ = wall_seconds(lambda: _experiment(data, two, 2))
            same = (one / "scores.csv").read_text() == (two / "scores.csv").read_text()
            check = f"wall time; {'the same' if same else 'DIFFERENT'} scores"
            yield Row("The whole experiment, two cores", halved, "one core", wall, check)
        yield _run_again(data, one)
        peers = _peers(data, one / "work")
        parts = ", ".join(f"{name} {seconds:,.0f}" for name, seconds in peers.items())
        task = "The whole experiment, 20 splits"
        yield Row(task, cpu, f"scaled from samples: {parts}", sum(peers.values()), _facts(one))


def _experiment(data: Path, output: Path, cores: int) -> None:
    config = "--config", f"local={data / 'caltech101'}", f"output={output}"
    options = "--cores", cores, "--configfile", "config/caltech101.yaml"
    siftlab("run", *options, *config, cwd=output.parent)


def _facts(folder: Path) -> str:
    peak = max(log["peak_mb"] for log in job_logs(folder))
    disk = sum(path.lstat().st_size for path in folder.rglob("*")) >> 20
    with (folder / "scores.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["metric"] == "mean_class_accuracy"]
    means = np.reshape([float(row["value"]) for row in rows], (len(SIZES), -1)).mean(axis=1)
    return f"{peak:,} MB a job, {disk:,} MB of disk; {means[0]:.1%} and {means[1]:.1%} per class"


def _run_again(data: Path, folder: Path) -> Row:
    ours, _ = cpu_seconds(lambda: _experiment(data, folder, 1), 3)
    with tempfile.TemporaryDirectory() as empty:
        Path(empty, "Snakefile").write_text("rule all:\n    input: []\n")
        bare = [sys.executable, "-m", "snakemake", "--cores", "1"]
        theirs, _ = cpu_seconds(lambda: run(bare, cwd=empty), 3)
    return Row("The finished experiment, run again", ours, "Snakemake with no jobs", theirs)


def _peers(data: Path, work: Path) -> dict[str, float]:
    """CPU seconds of each peer's stage, on the experiment's own sample, atoms and vectors."""
    import spams

    manifest = Manifest.load(next(work.glob("manifest/*")))
    images = [read_image(path, 300) for path in caltech_paths(data, SAMPLED_IMAGES)]
    descriptors = np.vstack([dense_sift(image)[0] for image in images[::3]])
    atoms = load_arrays(next(work.glob("dictionary/*")))["atoms"]
    sample = load_arrays(next(work.glob("sample/*")))["descriptors"][::LEARNING_SHARE]
    one_pass = {"batchsize": 512, "iter": len(sample) // 512, "numThreads": 1, "verbose": False}
    learning, _ = cpu_seconds(
        lambda: spams.trainDL(np.asfortranarray(sample.T), K=len(atoms), lambda1=ALPHA, **one_pass)
    )
    return {
        "VLFeat": sift_row(images).theirs * len(manifest) / len(images),
        "SPAMS's dictionary": learning * LEARNING_SHARE,
        "its codes": lasso_row("", descriptors, atoms).theirs * len(manifest) / len(images[::3]),
        "LinearSVC": REPEATS * sum(_linear_svc(manifest, work, size) for size in SIZES),
    }


def _linear_svc(manifest: Manifest, work: Path, size: int) -> float:
    from sklearn.svm import LinearSVC

    rows = draw_split(manifest, Trial("caltech101", 0, "holdout", size)).train
    stored = StoredVectors(map(str, work.glob("encode/*/*.npy")), list(map(Item, rows)))
    vectors, labels = stored[np.arange(len(rows)), :], np.array(manifest.labels)[rows]
    return cpu_seconds(lambda: LinearSVC(C=5, random_state=0).fit(vectors, labels))[0]
