"""Dictionary learning on real dense SIFT, beside faiss's k-means."""

import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import Row, caltech_paths, cpu_seconds
from siftlab.arrays import Array
from siftlab.data.images import read_image
from siftlab.dictionaries import kmeans, kmedoids
from siftlab.features.dense_sift import dense_sift

SIZE = 1024
PER_IMAGE = 100


def descriptor_sample(data: Path, count: int) -> Array:
    """`count` descriptors of Caltech-101, from many images and in random order."""
    random = np.random.default_rng(0)
    paths = caltech_paths(data, -(-count // PER_IMAGE))
    described = (dense_sift(read_image(path, max_side=300))[0] for path in paths)
    sample = np.vstack([random.choice(rows, PER_IMAGE, replace=False) for rows in described])
    return random.permutation(sample)[:count]


def measure(data: Path, quick: bool) -> list[Row]:
    import faiss

    sample = descriptor_sample(data, 40_000 if quick else 200_000)
    shape = f"{len(sample):,} x 128, K = {SIZE}"

    def squared_error(centres: Array) -> float:
        return float(faiss.knn(sample, centres, 1)[0].mean())

    def medoids(rows: Array, metric: str) -> None:
        kmedoids.fit(rows, seed=0, threads=1, size=SIZE, metric=metric)

    def means(rows: Array) -> Array:
        return kmeans.fit(rows, seed=0, threads=1, size=SIZE, iterations=25)["atoms"]

    peer = faiss.Kmeans(128, SIZE, niter=25, seed=0, max_points_per_centroid=len(sample))
    peer_name, (peer_time, _) = "faiss k-means", cpu_seconds(lambda: peer.train(sample))

    rows = []
    for metric in kmedoids.METRICS:
        medoids(sample[:3000], metric)  # compiles
        tracemalloc.start()
        seconds, _ = cpu_seconds(partial(medoids, sample, metric))
        megabytes = (tracemalloc.get_traced_memory()[1] + sample.nbytes) / 1e6
        tracemalloc.stop()
        check = f"to convergence; arrays peak at {megabytes:.0f} MB"
        rows.append(Row(f"k-medoids, {metric}, {shape}", seconds, peer_name, peer_time, check))

    means(sample[:3000])
    seconds, centres = cpu_seconds(lambda: means(sample))
    check = f"squared error {squared_error(centres) / squared_error(peer.centroids):.3f} of faiss's"
    return [*rows, Row(f"k-means, 25 iterations, {shape}", seconds, peer_name, peer_time, check)]
