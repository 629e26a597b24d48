"""What gets a vector: images and, in a catalogue, simulated photos of them."""

from collections.abc import Sequence
from typing import NamedTuple

from siftlab.errors import InputError
from siftlab.methods.method import Method
from siftlab.schema import Settings
from siftlab.seeds import choose


class Item(NamedTuple):
    """Something to encode: the image in `row` or, from `view` 1 on, a simulated photo of it."""

    row: int
    view: int = 0


def choose_views(
    rows: Sequence[int], digests: Sequence[str], views: Settings, seed: int
) -> list[Item]:
    """The simulated photos that stand in for real ones of the catalogue's references, `rows`."""
    works = [rows[at] for at in choose([digests[row] for row in rows], views["limit"], seed)]
    per_work = views["per_work"]
    if views["limit"]:
        per_work = min(per_work, views["limit"] // len(works))
    return [Item(row, view + 1) for row in works for view in range(per_work)]


def training_items(method: Method, rows: Sequence[int], views: Sequence[Item]) -> list[Item]:
    """What the classifier is trained on. A catalogue's references that are prototypes are not."""
    items = [*([] if views and method.has_prototypes else map(Item, rows)), *views]
    if (most := method.classifier.algorithm.most_rows) and len(items) > most:
        raise InputError(
            f"{method.classifier.kind}: takes at most {most:,} training images, not "
            f"{len(items):,}{' with the simulated views' if views else ''}; use linear_svm, "
            "which takes any number"
        )
    return items
