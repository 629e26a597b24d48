"""The labelled images that a model is trained on."""

import hashlib
import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from siftlab.data.copies import drop_copies, join_groups
from siftlab.data.images import prepare_image, require_content
from siftlab.data.manifest import Manifest, inspect_image
from siftlab.data.rows import Row
from siftlab.errors import InputError
from siftlab.methods.pictures import Source
from siftlab.model.model import name_of
from siftlab.parallel import parallel_map


@dataclass(frozen=True)
class Examples:
    """Checked training images, with no copies among them."""

    sources: Sequence[Source]
    labels: Sequence[Any]
    groups: Sequence[int]
    digests: Sequence[str]

    @property
    def is_catalogue(self) -> bool:
        return len(set(self.labels)) == len(self.labels)

    @classmethod
    def of(cls, manifest: Manifest) -> "Examples":
        """All of a manifest's images but those that it sets aside for testing."""
        rows = [row for row, side in enumerate(manifest.sides) if side != "test"]
        return cls(manifest.paths, manifest.labels, manifest.groups, manifest.digests).take(rows)

    def take(self, rows: Sequence[int]) -> "Examples":
        return Examples(*([column[row] for row in rows] for column in vars(self).values()))


def check_examples(
    sources: list[Source], labels: list[Any], groups: Sequence[Any] | None, threads: int
) -> Examples:
    """Check paths and arrays as a manifest's files are checked. Labels keep their type."""
    keys = [""] * len(sources) if groups is None else list(map(str, groups))
    if not len(sources) == len(labels) == len(keys):
        given = f"{len(labels)} labels" + ("" if groups is None else f" and {len(keys)} groups")
        raise InputError(f"{len(sources)} images, but {given}")
    kinds = {type(label) for label in labels}
    if not (kinds == {str} or kinds <= {int, float, bool}) or any(x != x for x in labels):
        raise InputError("labels must be all text or all numbers, with none missing")
    names = [name_of(at, source) for at, source in enumerate(sources)]
    found = list(
        parallel_map(lambda at: _digest(sources[at], names[at]), range(len(names)), threads)
    )
    digests = [digest for digest in found if isinstance(digest, str)]
    if len(digests) < len(found):
        raise InputError(*(str(error) for error in found if isinstance(error, InputError)))

    rows = list(map(Row, names, names, map(str, labels), keys))
    kept, notes = drop_copies(rows, digests)
    if notes:
        warnings.warn("\n".join(notes), stacklevel=3)
    return Examples(sources, labels, join_groups(rows, digests), digests).take(kept)


def _digest(source: Source, name: str) -> str | InputError:
    if isinstance(source, str | os.PathLike):
        return inspect_image(Row(os.fspath(source), name, ""))
    try:
        picture = prepare_image(source, colour=True)
    except InputError as error:
        return InputError(f"{name}: {error}")
    try:
        require_content(picture, name)
    except InputError as error:
        return error
    return hashlib.sha256(picture.tobytes()).hexdigest()
