"""Checking and reading images, against a plain decode with Pillow."""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.harness import Row, caltech_paths, cpu_seconds
from siftlab.data.images import read_image
from siftlab.data.manifest import manifest_from_rows


def measure(data: Path, quick: bool) -> list[Row]:
    paths = caltech_paths(data, 500 if quick else 9144)
    return [_checking(paths), _large_photo(paths[0])]


def _decode(path: Path) -> Image.Image:
    with Image.open(path) as image:
        return image.convert("L")


def _checking(paths: list[Path]) -> Row:
    labels = [path.parent.name for path in paths]
    ours, manifest = cpu_seconds(
        lambda: manifest_from_rows(paths, labels, skip_bad=False, threads=1)
    )
    theirs, _ = cpu_seconds(lambda: [_decode(path).size for path in paths])
    task = f"Check and hash {len(paths):,} Caltech-101 images"
    return Row(task, ours, "Pillow, decoding only", theirs, f"{len(manifest):,} passed")


def _large_photo(source: Path) -> Row:
    with tempfile.TemporaryDirectory() as folder, Image.open(source) as image:
        path = Path(folder) / "large.jpg"
        image.convert("RGB").resize((4000, 3000)).save(path, quality=95)
        ours, found = cpu_seconds(lambda: read_image(path, 300), repeats=3)
        theirs, expected = cpu_seconds(lambda: _decode(path).resize((300, 225)), repeats=3)
    check = f"mean difference {np.abs(found - np.asarray(expected, int)).mean():.2f} of 255"
    return Row("Read a 12 MP JPEG at 300 pixels", ours, "Pillow, in full", theirs, check)
