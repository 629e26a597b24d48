"""The linear SVM on real FScSPM vectors, beside scikit-learn's LinearSVC and as rows grow."""

from pathlib import Path

import numpy as np

from benchmarks.dictionary import SIZE, descriptor_sample
from benchmarks.harness import Row, cpu_seconds
from siftlab.arrays import Array
from siftlab.classifiers import linear_svm
from siftlab.classifiers.interface import Training
from siftlab.classifiers.vectors import Vectors
from siftlab.coding import lasso
from siftlab.data.images import read_image
from siftlab.dictionaries import kmedoids
from siftlab.features.dense_sift import describe

C = 5
TEST_PER_CLASS = 10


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


def measure(data: Path, quick: bool) -> list[Row]:
    classes, per_class = (20, 15) if quick else (102, 30)
    vectors, labels, ranks = pooled_vectors(data, classes, per_class + TEST_PER_CLASS)
    train = ranks < per_class
    return [beside_linear_svc(vectors[train], labels[train], vectors[~train])]


def beside_linear_svc(train: Array, labels: Array, test: Array) -> Row:
    from sklearn.svm import LinearSVC

    data = Training(Vectors.of(train), labels, labels.max() + 1, np.arange(len(train)))
    ours, state = cpu_seconds(
        lambda: linear_svm.fit(data, seed=0, threads=1, C=C, class_weight="none"), repeats=2
    )
    widened = train.astype(np.float64)
    theirs, peer = cpu_seconds(lambda: LinearSVC(C=C, random_state=0).fit(widened, labels))
    predicted = linear_svm.decide(state, Vectors.of(test)).scores.argmax(axis=1)
    same = np.mean(predicted == peer.predict(test))
    task = f"One-vs-all SVM, {len(train):,} x {train.shape[1]:,}, {data.n_classes} classes"
    check = f"Gram matrix included; the same prediction on {same:.2%} of {len(test)} test images"
    return Row(task, ours, "LinearSVC", theirs, check)
