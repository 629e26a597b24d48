"""Gather the graphs that other images are compared with."""

from typing import Any

from siftlab.data.manifest import Manifest
from siftlab.jobs.scope import split_of
from siftlab.methods.method import Step
from siftlab.schema import Settings
from siftlab.storage import load_features, save_arrays


def run(
    inputs: Any, outputs: Any, threads: int, *, vocabulary: Settings, trial: Settings, seed: int
) -> None:
    rows = split_of(Manifest.load(inputs.manifest[0]), trial).fitted
    graphs, step = load_features(inputs.features), Step.from_block("vocabulary", vocabulary)
    save_arrays(outputs.vocabulary, step([graphs[row] for row in rows], seed=seed, threads=threads))
