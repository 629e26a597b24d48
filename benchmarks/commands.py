"""What a user waits for: start-up, checking, training and warm prediction."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Row, caltech_paths, cpu_seconds, run, siftlab, wall_seconds
from benchmarks.standins import largest_classes, write_sheet
from siftlab import ImageClassifier, read_image

_IMPORTS = "import sklearn.svm, cv2"


def measure(data: Path, quick: bool) -> Iterator[Row]:
    shown, _ = cpu_seconds(lambda: siftlab("--help"), 5)
    yield Row("`siftlab --help`", shown, "Python's start-up", _python("pass"))
    with tempfile.TemporaryDirectory() as scratch:
        folder, paintings = Path(scratch), data / "museum_paintings"
        images = [path for paths in largest_classes(data)[10:20] for path in paths[:30]]
        sheet = write_sheet(folder / "ten.csv", [(path, path.parent.name, "") for path in images])
        yield _on_two_cores("`check`, 9,144 images", "check", data / "caltech101")
        models = {"10 classes × 30": sheet, "91 works": paintings / "Reference"}
        for name, source in models.items():
            yield _on_two_cores(f"`train`, {name}", "train", source, "--out", folder / name)
            yield _one_photo(folder / name, paintings / "Query/001.jpg")
        model = ImageClassifier.load(folder / "10 classes × 30")
    yield from _warm_prediction(model, caltech_paths(data, 100 if quick else 500, seed=1))


def _python(code: str) -> float:
    return cpu_seconds(lambda: run([sys.executable, "-c", code]), 5)[0]


def _on_two_cores(task: str, *words: object) -> Row:
    one, _ = wall_seconds(lambda: siftlab(*words, "--cores", 1))
    two, _ = wall_seconds(lambda: siftlab(*words, "--cores", 2))
    return Row(f"{task}, two cores", two, "one core", one, "wall time")


def _one_photo(model: Path, photo: Path) -> Row:
    ours, _ = cpu_seconds(lambda: siftlab("predict", model, photo), 5)
    task = f"`predict`, one photo in a new process, {model.name}"
    return Row(task, ours, f"`{_IMPORTS}`", _python(_IMPORTS))


def _warm_prediction(model: ImageClassifier, paths: list[Path]) -> Iterator[Row]:
    (vectoriser,), weights = model.model_.vectorisers, model.model_.states["classifier"]["weights"]

    def stages() -> None:
        for path in paths:
            weights @ vectoriser.encoder(vectoriser.representation.features(read_image(path, 300)))

    task = f"`fscspm` prediction, warm, {len(paths)} images"
    ours, _ = cpu_seconds(lambda: model.set_params(n_jobs=1).predict(paths), 2)
    yield Row(task, ours, "its stages, bare", cpu_seconds(stages, 2)[0])
    one, _ = wall_seconds(lambda: model.set_params(n_jobs=1).predict(paths))
    two, _ = wall_seconds(lambda: model.set_params(n_jobs=2).predict(paths))
    yield Row(f"{task}, two cores", two, "one core", one, "wall time")
