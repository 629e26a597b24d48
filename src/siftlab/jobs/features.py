"""Describe one shard of the images, for features that cost more to compute than to store."""

from typing import Any

from siftlab.data.manifest import Manifest
from siftlab.methods.method import Step
from siftlab.methods.representing import describe_all
from siftlab.schema import Settings
from siftlab.storage import save_features


def run(inputs: Any, outputs: Any, threads: int, *, features: Settings, shard: list[int]) -> None:
    paths, (number, count) = Manifest.load(inputs.manifest[0]).paths, shard
    rows = range(number, len(paths), count)
    described = describe_all(Step.from_block("features", features), paths, rows, threads)
    save_features(outputs.features, described)
