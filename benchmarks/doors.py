"""Training and predicting through each interface, on inputs of many shapes.

Python in a warm process is the floor for the command line and the workflow. `--quick` runs every
method on the tiny input, and `fscspm` on all. For one case: python -m benchmarks.doors DATA M INPUT
"""

import csv
import sys
import tempfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import Row, cpu_seconds, siftlab
from benchmarks.standins import largest_classes, write_copy, write_sheet
from siftlab import ImageClassifier
from siftlab.methods.resolve import built_in


class Shape(NamedTuple):
    classes: int
    train: int
    test: int
    side: int = 0  # of augmented copies; 0 takes the images as they are


INPUTS = {
    "tiny": Shape(2, 5, 2),
    "usual": Shape(10, 30, 5),
    "12 MP": Shape(2, 10, 2, side=4200),
    "many classes": Shape(300, 3, 1),
    "large classes": Shape(2, 1500, 50, side=300),
}


def measure(data: Path, quick: bool) -> Iterator[Row]:
    methods = [name for name in built_in() if name != "dinov2" or find_spec("transformers")]
    for name in INPUTS:
        for method in ["fscspm"] if quick and name != "tiny" else methods:
            yield through_each_door(data, method, name)


def through_each_door(data: Path, method: str, name: str) -> Row:
    shape = INPUTS[name]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        rows = sorted(_images(data, shape, folder / "images"))
        sheet = write_sheet(folder / "data.csv", rows)
        train, labels, _ = zip(*(row for row in rows if row[2] == "train"), strict=True)
        test = [path for path, _, side in rows if side == "test"]

        def by_python() -> list[str]:
            return ImageClassifier(method, n_jobs=1).fit(train, labels).predict(test).tolist()

        def by_commands() -> list[str]:
            siftlab("train", sheet, "--method", method, "--cores", 1, "--out", folder / "model")
            printed = siftlab("predict", folder / "model", *test, "--cores", 1)
            return [row["label"] for row in csv.DictReader(printed.splitlines())]

        def by_workflow() -> list[str]:
            siftlab("evaluate", sheet, "--method", method, "--cores", 1, "--out", folder / "out")
            with (folder / "out/predictions.csv").open() as file:
                return [row["predicted"] for row in csv.DictReader(file)]

        python, expected = cpu_seconds(by_python, repeats=2 if name == "tiny" else 1)
        commands, printed = cpu_seconds(by_commands)
        workflow, scored = cpu_seconds(by_workflow)
    agreement = "the same" if expected == printed == scored else "DIFFERENT"
    task = f"`{method}`, {name} ({shape.classes} × {shape.train}): `train` + `predict`"
    return Row(task, commands, "Python", python, f"workflow {workflow:.1f} s; {agreement} labels")


def _images(data: Path, shape: Shape, folder: Path) -> Iterator[tuple[Path, str, str]]:
    """Past Caltech-101's own classes, further ones take its later images."""
    classes, size = largest_classes(data), shape.train + shape.test
    for number in range(shape.classes):
        turn, index = divmod(number, len(classes))
        originals = classes[index][turn * size :]
        for at in range(size):
            path = originals[at % len(originals)]
            if shape.side:
                write_copy(path, path := folder / f"{number}/{at}.jpg", shape.side, seed=at)
            yield path, f"class {number}", "train" if at < shape.train else "test"


if __name__ == "__main__":
    print(through_each_door(Path(sys.argv[1]).resolve(), *sys.argv[2:]))
