"""How large a job's input is, as far as that is known before the job, or any job, has run."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from pathlib import Path

from siftlab.data.listing import list_data
from siftlab.data.manifest import Manifest
from siftlab.data.sources import published_sources
from siftlab.errors import InputError
from siftlab.methods.method import Representation
from siftlab.planning.job import Job
from siftlab.schema import Settings

_WHOLE_IMAGE_WIDTH = 1536  # the longest vector of a DINOv2 network


@dataclass(frozen=True)
class Size:
    """The counts of a data set."""

    images: int = 0
    classes: int = 0
    trainable: int = 0  # the images that are not set aside for testing

    @classmethod
    def of(cls, labels: Sequence[str], sides: Sequence[str]) -> "Size":
        return cls(len(labels), len(set(labels)), len(sides) - sides.count("test"))

    @classmethod
    def of_manifest(cls, path: Path) -> "Size":
        manifest = Manifest.load(path)
        return cls.of(manifest.labels, manifest.sides)

    def training(self, trial: Settings | None) -> int:
        """The most images that a trial trains on. Work that all trials share takes every image."""
        if trial is None or trial["kind"] != "holdout":
            return self.images
        if trial["train_per_class"] == "all":
            return self.trainable
        return min(self.trainable, self.classes * trial["train_per_class"])

    def views(self, trial: Settings, views: Settings) -> int:
        """The most simulated photos that a trial trains on. Only a catalogue has any."""
        works = self.training(trial)
        count = works * views["per_work"] if works <= self.classes else 0
        return min(count, views["limit"] or count)


def expected_size(manifest: Job) -> Size:
    """What a `manifest` or `simulate` job will find. No image is opened or downloaded."""
    task = manifest.task
    if manifest.rule == "simulate":
        models = len(task["photos"])
        return Size(models + sum(task["photos"]) + task["other"], models + 1, models)
    if "download" in manifest.upstream:
        return _published_size(manifest.upstream["download"][0].task["source"])
    try:
        rows = list_data(task["path"], task["label_from"]).rows
        tests = list_data(task["test"], task["label_from"]).rows if task["test"] else []
    except InputError:
        return Size()  # the job itself will say what is wrong
    sides = [row.side for row in rows] + ["test"] * len(tests)
    return Size.of([row.label for row in rows + tests], sides)


def _published_size(name: str) -> Size:
    source = published_sources().get(name)
    if source is None:
        return Size()  # one of the demo's, which the least of every estimate covers
    images = sum(source.folders.values())
    if works := source.folders.get(source.reference):
        return Size(images, works, works)
    return Size(images, len(source.folders), images)


def vector_length(representation: Representation, prototypes: int) -> int:
    """The most values that an image's vector has."""
    if representation.has_prototypes:
        return prototypes
    if not representation.is_dense:
        return _WHOLE_IMAGE_WIDTH
    vocabulary, encoding = representation.vocabulary.settings, representation.encoding.settings
    cells = sum(grid**2 if isinstance(grid, int) else prod(grid) for grid in encoding["grids"])
    if encoding.get("scales_apart"):
        cells *= len(representation.features.settings["patches"])
    # A word gives one value; a mixture's component gives two for each dimension.
    per_word = 2 * vocabulary["dimensions"] if "dimensions" in vocabulary else 1
    return cells * vocabulary["size"] * per_word
