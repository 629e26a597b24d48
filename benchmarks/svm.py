"""The linear SVM on real FScSPM vectors, beside scikit-learn's LinearSVC and as rows grow."""

import tempfile
import tracemalloc
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.svm import LinearSVC

from benchmarks.dictionary import SIZE, descriptor_sample
from benchmarks.harness import Row, cpu_seconds
from siftlab.arrays import Array, Arrays
from siftlab.classifiers import linear_svm
from siftlab.classifiers.interface import Training
from siftlab.classifiers.vectors import Part, Vectors
from siftlab.coding import lasso
from siftlab.data.images import read_image
from siftlab.dictionaries import kmedoids
from siftlab.features.dense_sift import describe
from siftlab.storage import StoredVectors, save_vectors

C = 5
TRAIN_PER_CLASS, TEST_PER_CLASS = 30, 7
CLASS_STEP = 17  # a quick run times LinearSVC on every so many classes


def measure(data: Path, quick: bool) -> list[Row]:
    vectors, labels, ranks = pooled_vectors(data, 102, TRAIN_PER_CLASS + TEST_PER_CLASS)
    train, few_classes = ranks < TRAIN_PER_CLASS, labels < 10
    return [
        beside_linear_svc(vectors[train], labels[train], vectors[~train], quick),
        ten_times_the_rows(vectors, labels, 12_000),
        *(
            []
            if quick
            else [ten_times_the_rows(vectors[few_classes], labels[few_classes], 100_000)]
        ),
    ]


def pooled_vectors(data: Path, classes: int, per_class: int) -> tuple[Array, Array, Array]:
    """float16 vectors of Caltech-101 images, their labels, and each one's rank in its class."""
    sample = descriptor_sample(data, 50_000)
    dictionary = kmedoids.fit(sample, seed=0, threads=1, size=SIZE, metric="manhattan")
    encode = lasso.encoder(
        dictionary, alpha=0.15, pooling="max", grids=[1, 2, 4], scales_apart=False
    )
    random = np.random.default_rng(0)
    vectors, labels, ranks = [], [], []
    folders = sorted(path for path in (data / "caltech101").iterdir() if path.is_dir())
    for label, folder in enumerate(folders[:classes]):
        paths = sorted(folder.glob("*.jpg"))
        for rank, index in enumerate(random.permutation(len(paths))[:per_class]):
            image = read_image(paths[index], max_side=300)
            vector = encode(describe(image, patches=[16], step=6, root=False))
            vectors.append(vector.astype(np.float16))
            labels.append(label)
            ranks.append(rank)
    return np.array(vectors), np.array(labels), np.array(ranks)


def fit(vectors: Vectors, labels: Array) -> Arrays:
    data = Training(vectors, labels, labels.max() + 1, np.arange(len(labels)))
    return linear_svm.fit(data, seed=0, threads=1, C=C, class_weight="none")


def beside_linear_svc(train: Array, labels: Array, test: Array, quick: bool) -> Row:
    ours, state = cpu_seconds(lambda: fit(Vectors.of(train), labels), repeats=2)
    scores = linear_svm.decide(state, Vectors.of(test)).scores
    compare = _some_classes_of_peer if quick else _all_classes_of_peer
    peer, theirs, agreement = compare(train.astype(np.float64), labels, test, scores)
    task = f"One-vs-all SVM, {len(train):,} x {train.shape[1]:,}, {labels.max() + 1} classes"
    return Row(task, ours, peer, theirs, f"Gram matrix included; {agreement}")


def _all_classes_of_peer(
    train: Array, labels: Array, test: Array, scores: Array
) -> tuple[str, float, str]:
    seconds, peer = cpu_seconds(lambda: LinearSVC(C=C, random_state=0).fit(train, labels))
    same = np.mean(scores.argmax(axis=1) == peer.predict(test))
    return "LinearSVC", seconds, f"the same prediction on {same:.2%} of {len(test)} test images"


def _some_classes_of_peer(
    train: Array, labels: Array, test: Array, scores: Array
) -> tuple[str, float, str]:
    """A fit of all classes copies the vectors once, so that cost is counted once."""
    sampled = range(0, scores.shape[1], CLASS_STEP)
    peer = LinearSVC(C=C, random_state=0)
    # With a vanishing C the solver stops at once, which leaves the copying.
    copying, _ = cpu_seconds(lambda: LinearSVC(C=1e-12, tol=10).fit(train, labels == 0))
    solving, gap = 0.0, 0.0
    for label in sampled:
        solving += cpu_seconds(partial(peer.fit, train, labels == label))[0] - copying
        gap = max(gap, np.abs(peer.decision_function(test) - scores[:, label]).max())
    seconds = copying + solving / len(sampled) * scores.shape[1]
    agreement = f"their responses on {len(test)} test images differ by at most {gap:.0e}"
    return f"LinearSVC, scaled from {len(sampled)} classes", seconds, agreement


def blends(vectors: Array, labels: Array, wanted: Array) -> Iterator[Array]:
    """Stand-ins for more images: an image of each wanted label, a third of it from any other."""
    random = np.random.default_rng(0)
    members = [np.flatnonzero(labels == label) for label in range(labels.max() + 1)]
    for label in wanted:
        own, other = vectors[random.choice(members[label])], vectors[random.integers(len(vectors))]
        yield np.where(random.integers(3, size=len(own), dtype=np.uint8), own, other)


def ten_times_the_rows(vectors: Array, labels: Array, count: int) -> Row:
    wanted = np.arange(count) % (labels.max() + 1)
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/vectors.npy"
        save_vectors(path, [(row, 0) for row in range(count)], blends(vectors, labels, wanted))
        stored = Vectors([Part(StoredVectors([path]))], np.arange(count))
        tenth = slice(count // 10)
        few, _ = cpu_seconds(lambda: fit(stored.take(tenth), wanted[tenth]))
        tracemalloc.start()
        many, _ = cpu_seconds(lambda: fit(stored, wanted))
        megabytes = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
    task = f"One-vs-all SVM, {count:,} rows from disk, {labels.max() + 1} classes"
    check = f"blends of real vectors; arrays peak at {megabytes:.0f} MB"
    return Row(task, many, f"10 x its own time on {count // 10:,} rows", 10 * few, check)
