"""Turn one shard of the images, or of a catalogue's simulated views, into vectors."""

from typing import Any

from siftlab.data.manifest import Manifest
from siftlab.jobs.scope import items_to_encode, split_of
from siftlab.methods.method import Representation
from siftlab.methods.representing import Vectoriser
from siftlab.schema import Settings
from siftlab.storage import load_arrays, load_features, picture_paths, save_vectors


def run(
    inputs: Any,
    outputs: Any,
    threads: int,
    *,
    representation: Settings,
    trial: Settings | None,
    seed: int,
    shard: list[int],
    views: Settings | None = None,
) -> None:
    manifest, part = Manifest.load(inputs.manifest[0]), Representation.from_block(representation)
    split, (number, count) = split_of(manifest, trial), shard
    # By row, as the pictures and the stored features are sharded.
    items = [
        item
        for item in items_to_encode(manifest, split, part, views, seed)
        if item.row % count == number
    ]
    if not items:
        save_vectors(outputs.vectors, [], [])
        return
    vectoriser = Vectoriser(part, load_arrays(inputs.vocabulary[0]) if inputs.vocabulary else {})
    paths, stored = picture_paths(manifest.paths, inputs.pictures), load_features(inputs.features)
    vectors = vectoriser.encode_items(
        items, paths, stored, split.fitted, seed=seed, threads=threads
    )
    save_vectors(outputs.vectors, items, vectors)
