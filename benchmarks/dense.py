"""Dense SIFT beside VLFeat, the lasso beside SPAMS, and the other encoders beside their floor."""

import time
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.dictionary import SIZE, descriptor_sample
from benchmarks.harness import Row, caltech_paths, cpu_seconds
from benchmarks.vlfeat import run_vlfeat
from siftlab.arrays import Array, Arrays
from siftlab.coding import lasso, neighbours
from siftlab.coding.interface import Encoder
from siftlab.data.images import read_image
from siftlab.dictionaries import kmeans, kmedoids, learned
from siftlab.features.dense_sift import dense_sift, describe
from siftlab.parallel import parallel_map

ALPHA = 0.15
PYRAMID: dict[str, Any] = {"pooling": "max", "grids": [1, 2, 4], "scales_apart": False}


def measure(data: Path, quick: bool) -> list[Row]:
    images = [read_image(path, max_side=300) for path in caltech_paths(data, 200, seed=1)]
    features = [
        describe(image, patches=[16], step=6, root=False) for image in images[: 20 if quick else 60]
    ]
    descriptors = np.vstack([each["descriptors"] for each in features])
    sample = descriptor_sample(data, 30_000 if quick else 200_000)
    common = {"seed": 0, "threads": 1, "size": SIZE}
    vocabularies = {
        "medoid": kmedoids.fit(sample, metric="manhattan", **common),
        "learned": learned.fit(sample, alpha=ALPHA, iterations=3, **common),
        "k-means": kmeans.fit(sample, iterations=20, **common),
    }
    words = vocabularies["k-means"]
    encoders = {
        "LLC": neighbours.llc_encoder(words, neighbours=5, regularisation=1e-4, **PYRAMID),
        "Soft assignment": neighbours.soft_encoder(words, neighbours=5, beta=10, **PYRAMID),
        "Histograms": neighbours.histogram_encoder(words, grids=[1, 2, 4], level_weights=[1, 1, 2]),
    }
    return [
        sift_row(images),
        *(lasso_row(name, descriptors, each["atoms"]) for name, each in vocabularies.items()),
        threads_row(lasso.encoder(vocabularies["medoid"], alpha=ALPHA, **PYRAMID), features),
        *(encoder_row(name, encode, features, words["atoms"]) for name, encode in encoders.items()),
    ]


def sift_row(images: list[Array]) -> Row:
    script = Path(__file__).with_name("vlfeat_dsift.py")
    peer = run_vlfeat(script, **{f"image{number}": image for number, image in enumerate(images)})
    seconds, count = cpu_seconds(lambda: sum(len(dense_sift(image)[0]) for image in images), 3)
    check = f"{count:,} descriptors; VLFeat gives {int(peer['count']):,}"
    task = f"Dense SIFT, {len(images)} images"
    return Row(task, seconds, "VLFeat dsift, fast mode", float(peer["seconds"]), check)


def lasso_row(name: str, descriptors: Array, atoms: Array) -> Row:
    """The two take turns, so that a busy spell of the machine slows both."""
    import spams

    lasso.sparse_encode(descriptors[:100] * 5, atoms, ALPHA)  # compiles both solvers
    ours = theirs = gap = 0.0
    for piece in np.array_split(descriptors, max(len(descriptors) // 30_000, 1)):
        seconds, codes = cpu_seconds(lambda piece=piece: lasso.sparse_encode(piece, atoms, ALPHA))
        ours += seconds
        theirs += cpu_seconds(
            lambda piece=piece: spams.lasso(piece.T, D=atoms.T, lambda1=ALPHA, numThreads=1)
        )[0]
        gap = max(gap, duality_gap(piece, atoms, codes))
    task = f"Lasso, {len(descriptors):,} descriptors, {len(atoms)} {name} atoms"
    return Row(
        task, ours, "spams.lasso", theirs, f"every objective within {gap:.1e} of the optimum"
    )


def duality_gap(descriptors: Array, atoms: Array, codes: Any) -> float:
    """The largest, in double precision. No objective is further than this from its optimum."""
    atoms, codes = atoms.astype(float), codes.astype(float)
    residuals = descriptors - codes @ atoms
    strongest = np.abs(residuals @ atoms.T).max(axis=1, keepdims=True)
    dual = residuals * ALPHA / np.maximum(strongest, ALPHA)
    objectives = np.vecdot(residuals, residuals) / 2 + ALPHA * abs(codes).sum(axis=1).A1
    return float((objectives - np.vecdot(dual, descriptors - dual / 2)).max())


def threads_row(encode: Encoder, features: list[Arrays]) -> Row:
    def elapsed(threads: int) -> float:
        start = time.perf_counter()
        list(parallel_map(encode, features, threads))
        return time.perf_counter() - start

    one, two = np.min([(elapsed(1), elapsed(2)) for _ in range(3)], axis=0)
    task = f"Lasso and pooling, {len(features)} images, two threads"
    return Row(task, two, "one thread", one, "elapsed time, which needs two idle cores")


def encoder_row(name: str, encode: Encoder, features: list[Arrays], words: Array) -> Row:
    seconds, _ = cpu_seconds(lambda: [encode(each) for each in features], 2)
    floor, _ = cpu_seconds(lambda: [len(each["descriptors"] @ words.T) for each in features], 2)
    task = f"{name} and pooling, {len(features)} images, {len(words)} words"
    return Row(task, seconds, "the float32 product with the words, alone", floor)
