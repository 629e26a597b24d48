"""Data sets of any shape, made from Caltech-101's images."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps


def largest_classes(data: Path) -> list[list[Path]]:
    """The images of each class, the largest class first."""
    folders = sorted((data / "caltech101").glob("*/"))
    return sorted((sorted(folder.glob("*.jpg")) for folder in folders), key=len, reverse=True)


def write_copy(source: Path, target: Path, side: int, seed: int) -> None:
    """An augmented copy: a random crop, mirrored or not, resized to this longer side."""
    rng = np.random.default_rng(seed)
    with Image.open(source) as image:
        margins = rng.uniform(0, 0.15, 4) * (*image.size, *image.size)
        crop = ImageOps.crop(image.convert("RGB"), tuple(margins.astype(int)))
    crop = ImageOps.mirror(crop) if rng.random() < 0.5 else crop
    target.parent.mkdir(parents=True, exist_ok=True)
    ImageOps.contain(crop, (side, side), Image.Resampling.BILINEAR).save(target, quality=90)


def write_sheet(path: Path, rows: Iterable[Sequence[object]]) -> Path:
    """Each row is a path, a label, and train or test."""
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("path", "label", "split"), *rows])
    return path
