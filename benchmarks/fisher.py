"""Fisher encoding of real dense SIFT, beside VLFeat's on the same mixture and hard cells.

Both sides' times include the projection and the finding of cells, which for VLFeat are numpy's.
"""

from pathlib import Path

import numpy as np

from benchmarks.harness import Row, caltech_paths, cpu_seconds
from benchmarks.vlfeat import run_vlfeat
from siftlab.arrays import Array, Arrays
from siftlab.coding.posteriors import project
from siftlab.coding.pyramid import cell_count, pyramid_cells
from siftlab.methods.method import Representation
from siftlab.methods.representing import describe
from siftlab.methods.resolve import resolve_one

_SCRIPT = Path(__file__).with_name("vlfeat_fisher.py")
_IMPROVED = {"soft_cells": False, "temperature": 1, "normalisation": "root"}
_TEXTBOOK = {"size": 256, "dimensions": 80, "whitening": 0, "on_sphere": False}


def measure(data: Path, quick: bool) -> list[Row]:
    def fisher(**changes: dict) -> Representation:
        return resolve_one("fisher", {"fisher": changes}).representations[0]

    paths = caltech_paths(data, 10 if quick else 40)
    images = [describe(fisher().features, path) for path in paths]
    return [
        _compare("`fisher` (soft cells, temperature 2)", fisher(), images, same_job=False),
        _compare("improved Fisher vectors", fisher(encoding=_IMPROVED), images, same_job=True),
        _compare(
            "improved Fisher vectors",
            fisher(vocabulary=_TEXTBOOK, encoding=_IMPROVED),
            images,
            same_job=True,
        ),
    ]


def _compare(name: str, part: Representation, images: list[Arrays], same_job: bool) -> Row:
    sample = np.concatenate([image["descriptors"][::5] for image in images])
    mixture = part.vocabulary(sample, seed=0, threads=1)
    encoder, grids = part.encoding(mixture), part.encoding.settings["grids"]
    encoder(images[0])  # compiles
    seconds, ours = cpu_seconds(lambda: [encoder(image) for image in images], repeats=3)

    def split(image: Arrays) -> list[Array]:
        points = project(image["descriptors"], mixture)
        cells = pyramid_cells(image["positions"], grids)[:, 0]
        return [points[cells == cell] for cell in range(cell_count(grids))]

    preparing, cells = cpu_seconds(lambda: [c for image in images for c in split(image)], repeats=3)
    ends = np.cumsum([len(points) for points in cells])
    peer = run_vlfeat(_SCRIPT, points=np.concatenate(cells), ends=ends, **mixture)

    components, dimensions = mixture["means"].shape
    check = "VLFeat has only hard cells and temperature 1, which are less work"
    if same_job:
        theirs = peer["vectors"].reshape(len(images), -1, 2, components, dimensions)
        theirs = theirs.swapaxes(2, 3).reshape(len(images), -1)
        cosines = np.vecdot(np.array(ours), theirs) / np.linalg.norm(theirs, axis=1)
        check = f"mean cosine to VLFeat's vectors {cosines.mean():.3f}"
    projecting, _ = cpu_seconds(
        lambda: [len(project(image["descriptors"], mixture)) for image in images], repeats=3
    )
    check += f"; the projection is {projecting:.3f} s of each"
    task = f"{name}, K = {components}, {dimensions} dimensions, {len(images)} images"
    return Row(task, seconds, "VLFeat `fisher`", preparing + float(peer["seconds"]), check)
