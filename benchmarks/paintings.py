"""From the museum's files to its table of photos × references, beside three OpenCV recipes.

The recipes describe every picture. Those that go pair by pair are timed on a sample of the photos
against all references, and that part is scaled to all photos by their numbers of keypoints.
"""

import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from benchmarks.harness import Row, cpu_seconds, run
from siftlab.methods.representing import Vectoriser, describe
from siftlab.methods.resolve import resolve_one

#: A picture's keypoint positions and descriptors.
Features = tuple[np.ndarray, np.ndarray]
Scorer = Callable[[Features], Sequence[float]]

_RATIO = 0.8
_SIFTLAB = [sys.executable, "-m", "siftlab"]


def museum(data: Path) -> tuple[list[Path], list[Path]]:
    """The photos and the references, in the same order."""
    folder = data / "museum_paintings"
    return sorted(folder.glob("Query/*.jpg")), sorted(folder.glob("Reference/*.jpg"))


def measure(data: Path, quick: bool) -> list[Row]:
    photos, references = (paths[: 12 if quick else None] for paths in museum(data))
    _embed(photos[:1], references[:1])  # compiles
    ours, table = cpu_seconds(lambda: _embed(photos, references))
    task = f"`kgearsrg_geometric`, files to the {len(photos)} × {len(references)} embedding"
    right = _right(table, range(len(photos)))

    def row(
        peer: str, described: tuple[float, Any], scorer: Callable[..., Scorer], step: int
    ) -> Row:
        seconds, (of_photos, of_references) = described
        indexing, score = cpu_seconds(lambda: scorer(of_references))
        sample = range(0, len(photos), step)
        matching, scores = cpu_seconds(lambda: [score(of_photos[at]) for at in sample])
        keypoints = np.array([len(positions) for positions, _ in of_photos])
        total = seconds + indexing + matching * keypoints.sum() / keypoints[::step].sum()
        check = f"right: {right} against {_right(scores, sample)}"
        return Row(task, ours, peer, total, check + ("; matching scaled" if step > 1 else ""))

    def describe_all(recipe: Callable[[Path], Features]) -> tuple[float, Any]:
        return cpu_seconds(lambda: [list(map(recipe, paths)) for paths in (photos, references)])

    tuned = describe_all(_tuned_sift)
    return [
        row("OpenCV: tuned SIFT, BFMatcher, RANSAC", tuned, _by_inliers, step=7),
        row("OpenCV: tuned SIFT, one FLANN index, votes", tuned, _by_votes, step=1),
        row(
            "OpenCV: default SIFT, BFMatcher, RANSAC", describe_all(_default_sift), _by_inliers, 19
        ),
        _first_prediction(references[0].parent, photos[0]),
    ]


def _embed(photos: list[Path], references: list[Path]) -> list[np.ndarray]:
    stages = resolve_one("kgearsrg_geometric", {}).representations[0]
    graphs = [describe(stages.features, path) for path in references]
    vectorise = Vectoriser(stages, stages.vocabulary(graphs, seed=0, threads=1))
    return [vectorise(describe(stages.features, path)) for path in photos]


def _right(scores: Sequence[Any], truth: range) -> str:
    return f"{np.sum(np.argmax(scores, axis=1) == np.array(truth))} of {len(truth)}"


def _first_prediction(catalogue: Path, photo: Path) -> Row:
    """One photo in a new process, and the training of the model that it needs."""
    floor = "import sklearn.svm, cv2"
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "catalogue.model")
        start = time.perf_counter()
        training, _ = cpu_seconds(
            lambda: run([*_SIFTLAB, "train", catalogue, "--out", model, "--cores", 2])
        )
        elapsed = time.perf_counter() - start
        ours, _ = cpu_seconds(lambda: run([*_SIFTLAB, "predict", model, photo]), repeats=3)
    theirs, _ = cpu_seconds(lambda: run([sys.executable, "-c", floor]), repeats=3)
    check = f"training took {elapsed:.1f} s on two cores, and {training:.1f} s of CPU"
    return Row("`siftlab predict`, one photo of a catalogue", ours, f"`{floor}`", theirs, check)


def _default_sift(path: Path) -> Features:
    points, descriptors = cv2.SIFT.create().detectAndCompute(_grey(path), None)
    return _positions(points), descriptors if points else np.empty((0, 128), np.float32)


def _tuned_sift(path: Path) -> Features:
    """At 512 pixels and low contrast, the 500 with the largest response × size, as RootSIFT."""
    grey = _grey(path)
    shrink = min(1, 512 / max(grey.shape))
    small = cv2.resize(grey, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    points, descriptors = cv2.SIFT.create(contrastThreshold=0.004).detectAndCompute(small, None)
    kept = np.argsort([-point.response * point.size for point in points])[:500]
    return _positions(points)[kept], np.sqrt(descriptors[kept] / descriptors[kept].sum(1)[:, None])


def _grey(path: Path) -> Any:
    return cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)


def _positions(points: Sequence[cv2.KeyPoint]) -> np.ndarray:
    return np.array([point.pt for point in points], np.float32)


def _by_inliers(references: list[Features]) -> Scorer:
    """A reference scores the matches that one homography explains."""
    matcher = cv2.BFMatcher()

    def inliers(photo: Features, reference: Features) -> int:
        if not len(photo[1]) or len(reference[1]) < 2:
            return 0
        pairs = matcher.knnMatch(photo[1], reference[1], k=2)
        good = [best for best, second in pairs if best.distance < _RATIO * second.distance]
        if len(good) < 4:
            return 0
        here = photo[0][[match.queryIdx for match in good]]
        there = reference[0][[match.trainIdx for match in good]]
        return np.count_nonzero(cv2.findHomography(here, there, cv2.RANSAC, 5.0)[1])

    return lambda photo: [inliers(photo, reference) for reference in references]


def _by_votes(references: list[Features]) -> Scorer:
    """A reference scores the keypoints whose clearly nearest neighbour it holds."""
    owners = np.repeat(np.arange(len(references)), [len(found[1]) for found in references])
    pooled = np.concatenate([found[1] for found in references])
    index = cv2.flann.Index(pooled, {"algorithm": 1, "trees": 4})

    def votes(photo: Features) -> Any:
        nearest, squared = index.knnSearch(photo[1], 2, params={"checks": 64})
        clear = squared[:, 0] < _RATIO**2 * squared[:, 1]
        return np.bincount(owners[nearest[clear, 0]], minlength=len(references))

    return votes
