"""Draw the dense descriptors that dictionaries are learned from."""

from typing import Any

import numpy as np

from siftlab.data.manifest import Manifest
from siftlab.jobs.scope import split_of
from siftlab.methods.method import Step
from siftlab.methods.representing import sample_descriptors
from siftlab.schema import Settings
from siftlab.storage import picture_paths, save_arrays


def run(
    inputs: Any,
    outputs: Any,
    threads: int,
    *,
    features: Settings,
    samples: int,
    trial: Settings | None,
    seed: int,
) -> None:
    manifest = Manifest.load(inputs.manifest[0])
    rows = split_of(manifest, trial).train
    paths = picture_paths(manifest.paths, inputs.pictures)
    sample = sample_descriptors(
        Step.from_block("features", features),
        [paths[row] for row in rows],
        [manifest.digests[row] for row in rows],
        samples=samples,
        seed=seed,
        threads=threads,
    )
    images = sample["origins"][:, 0]
    images[:] = np.take(rows, images.astype(int))  # so that the report finds them in the manifest
    save_arrays(outputs.sample, sample)
