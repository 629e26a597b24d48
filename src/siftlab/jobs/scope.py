"""Which rows of a manifest a job works on."""

from siftlab.data.manifest import Manifest
from siftlab.data.protocol import Trial
from siftlab.data.splits import Split, draw_split
from siftlab.methods.items import Item, choose_views
from siftlab.methods.method import Representation
from siftlab.schema import Settings


def split_of(manifest: Manifest, trial: Settings | None) -> Split:
    """The split of a trial. Work that all trials share has none, and takes every image."""
    if trial is None:
        return Split(train=list(range(len(manifest))), test=[])
    return draw_split(manifest, Trial(**trial))


def views_of(manifest: Manifest, split: Split, views: Settings, seed: int) -> list[Item]:
    """The simulated photos that a catalogue trains on; classes have none."""
    return choose_views(split.train, manifest.digests, views, seed) if split.is_catalogue else []


def items_to_encode(
    manifest: Manifest,
    split: Split,
    representation: Representation,
    views: Settings | None,
    seed: int,
) -> list[Item]:
    """What an `encode` job's shards hold between them: either the views or the images."""
    if views:
        return views_of(manifest, split, views, seed)
    skips_references = split.is_catalogue and representation.has_prototypes
    return list(map(Item, sorted(split.test + ([] if skips_references else split.train))))
