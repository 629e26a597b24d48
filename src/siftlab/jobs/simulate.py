"""Stand in for photos that are not at hand: simulate them from a catalogue, in given numbers."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from siftlab.data.images import read_image
from siftlab.data.manifest import Manifest, manifest_from_rows
from siftlab.data.views import simulate_view
from siftlab.errors import InputError
from siftlab.seeds import seed_from

OTHER = "Other"
_SIDE = 640


def run(
    inputs: Any, outputs: Any, threads: int, *, photos: list[int], other: int, seed: int
) -> None:
    """Draw a model for each entry of `photos`, and `other` works with one photo and no model."""
    catalogue = Manifest.load(inputs.manifest[0])
    works = [row for row, side in enumerate(catalogue.sides) if side != "test"]
    if not catalogue.is_catalogue or len(works) < len(photos) + other:
        raise InputError(f"simulate: needs a catalogue of at least {len(photos) + other} works")
    drawn = np.random.default_rng(seed_from(seed, "simulate")).permutation(works).tolist()
    models, strangers = sorted(drawn[: len(photos)]), drawn[len(photos) :][:other]
    targets = [
        (row, catalogue.labels[row])
        for row, n in zip(models, photos, strict=True)
        for _ in range(n)
    ]
    targets += [(row, OTHER) for row in strangers]

    folder = Path(outputs.photos)
    folder.mkdir(parents=True)
    paths = [catalogue.paths[row] for row in models]
    for number, (row, _) in enumerate(targets):
        reference = read_image(catalogue.paths[row], _SIDE, colour=True)
        paths.append(str(folder / f"simulated_{number:04d}.jpg"))
        photo = simulate_view(reference, seed_from(seed, "photo", number))
        Image.fromarray(photo).save(paths[-1], quality=90)
    labels = [catalogue.labels[row] for row in models] + [label for _, label in targets]
    manifest = manifest_from_rows(paths, labels, skip_bad=False, threads=threads)
    sides = ["train"] * len(models) + ["test"] * len(targets)
    replace(manifest, names=[Path(path).name for path in paths], sides=sides).save(outputs.manifest)
