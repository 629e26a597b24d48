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
        yield _beside_peers(data, one, cpu)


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


def _beside_peers(data: Path, folder: Path, ours: float) -> Row:
    """Each peer's stage runs on the experiment's own sample, atoms or vectors."""
    manifest = Manifest.load(next(folder.glob("work/manifest/*")))
    fits, agreements = zip(*(_linear_svc(manifest, folder, size) for size in SIZES), strict=True)
    peers = _coding(data, manifest, folder / "work") | {"LinearSVC": REPEATS * sum(fits)}
    parts = ", ".join(f"{name} {seconds:,.0f}" for name, seconds in peers.items())
    check = f"{_facts(folder)}; LinearSVC predicts the same on at least {min(agreements):.2%}"
    return Row("The whole experiment", ours, f"Scaled: {parts}", sum(peers.values()), check)


def _coding(data: Path, manifest: Manifest, work: Path) -> dict[str, float]:
    import spams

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
    }


def _linear_svc(manifest: Manifest, folder: Path, size: int) -> tuple[float, float]:
    """The time to fit the first split, and the share of its test images with siftlab's answer."""
    from sklearn.svm import LinearSVC

    split = draw_split(manifest, Trial("caltech101", 0, "holdout", size))
    vectors = StoredVectors(map(str, folder.glob("work/encode/*/*.npy")))
    train, labels = vectors[np.array(split.train), :], np.array(manifest.labels)[split.train]
    seconds, peer = cpu_seconds(lambda: LinearSVC(C=5, random_state=0).fit(train, labels))
    with (folder / "predictions.csv").open() as file:
        first = (row for row in csv.DictReader(file) if row["repeat"] == "0")
        ours = [row["predicted"] for row in first if row["train_per_class"] == str(size)]
    return seconds, np.mean(peer.predict(vectors[np.array(split.test), :].astype("f4")) == ours)
