"""The manifest: the checked list of a data set's images, and the stages' only view of it."""

import hashlib
import json
import os
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from siftlab.data.copies import drop_copies, join_groups, straddling_groups
from siftlab.data.listing import list_data
from siftlab.data.rows import Listing, Row
from siftlab.errors import InputError
from siftlab.files import atomic_path
from siftlab.parallel import parallel_map, progress
from siftlab.words import counted, some

# Handing a thread one small image at a time costs as much as checking it.
_IMAGES_PER_TASK = 16


@dataclass(frozen=True)
class Manifest:
    """One entry an image in each list but the last two."""

    paths: list[str]  #: absolute
    names: list[str]  #: relative to the DATA, for display
    labels: list[str]  #: as typed
    digests: list[str]  #: of the file's bytes
    groups: list[int]  #: from 0; shared by rows of one `group` and by identical files
    sides: list[str]  #: "train" or "test", or "" throughout where no split is given
    warnings: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  #: name and cause of each bad image left out

    def __len__(self) -> int:
        return len(self.paths)

    @property
    def training_labels(self) -> list[str]:
        """The labels of the rows that may be trained on: all of them, where no split is given."""
        return [
            label for label, side in zip(self.labels, self.sides, strict=True) if side != "test"
        ]

    @property
    def is_catalogue(self) -> bool:
        """Whether there is one training image for each label."""
        labels = self.training_labels
        return len(set(labels)) == len(labels)

    @property
    def notices(self) -> list[str]:
        """The warnings and the skipped images, as lines for the user."""
        warnings = [f"Warning: {warning}" for warning in self.warnings]
        return warnings + [f"Skipped: {problem}" for problem in self.skipped]

    def save(self, path: str | os.PathLike[str]) -> None:
        with atomic_path(path) as scratch:
            scratch.write_text(json.dumps(vars(self)), encoding="ascii")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Manifest":
        return cls(**json.loads(Path(path).read_bytes()))


def build_manifest(
    source: str | os.PathLike[str],
    test: str | os.PathLike[str] | None = None,
    *,
    label_from: str,
    skip_bad: bool,
    threads: int,
) -> Manifest:
    """List and check a DATA. With `test`, train on all of `source` and test on all of `test`.

    Raises one InputError with every problem; `skip_bad` leaves bad images and rows out instead.
    """
    if test is None:
        return _check(list_data(source, label_from), skip_bad, threads)
    both = Listing()
    for side, data in (("train", source), ("test", test)):
        listing = list_data(data, label_from)
        both.rows += [row._replace(side=side) for row in listing.rows]
        both.warnings += listing.warnings
        both.problems += listing.problems
        if listing.rows[0].side:
            both.warnings.append(f"{data}: its own split is ignored; all of it is on side {side}")
    return _check(both, skip_bad, threads)


def manifest_from_rows(
    paths: Sequence[str | os.PathLike[str]],
    labels: Sequence[object],
    groups: Sequence[object] | None = None,
    *,
    skip_bad: bool,
    threads: int,
) -> Manifest:
    """Check the given images as `build_manifest` does. The rows that remain keep their order."""
    for name, values in (("labels", labels), ("groups", groups)):
        if values is not None and len(values) != len(paths):
            raise InputError(f"{len(paths)} images, but {len(values)} {name}")
    keys = [None] * len(paths) if groups is None else groups
    rows = [
        Row(
            str(Path(path).absolute()), os.fspath(path), str(label), "" if key is None else str(key)
        )
        for path, label, key in zip(paths, labels, keys, strict=True)
    ]
    return _check(Listing(rows), skip_bad, threads)


def describe(manifest: Manifest) -> str:
    """The text of `siftlab check`: kind, class sizes, imbalance, split and warnings."""
    train = Counter(manifest.training_labels)
    test = Counter(manifest.labels) - train
    if manifest.is_catalogue:
        lines = [f"A catalogue of {counted(len(train), 'work')}, with one image each."]
    else:
        lines = [f"{len(manifest):,} images in {counted(len(train), 'class', 'classes')}.", ""]
        lines += [*_size_table(train, test), "", _imbalance(train)]
    if test:
        lines.append(
            f"Split: given, {train.total():,} to train on and {test.total():,} to test on."
        )
    else:
        lines.append("Split: none given.")
    if (groups := len(set(manifest.groups))) < len(manifest):
        lines.append(f"Groups: {groups:,}; the images of one stay on one side of a split.")
    return "\n".join(lines + manifest.notices)


def _size_table(train: Counter[str], test: Counter[str]) -> list[str]:
    columns = {"train": train, "test": test} if test else {"images": train}
    table = [[*columns, "class"]]
    for label in sorted(train | test):
        table.append([*(f"{sizes[label]:,}" for sizes in columns.values()), label])
    return ["".join(f"{size:>7}" for size in sizes) + f"  {label}" for *sizes, label in table]


def _imbalance(sizes: Counter[str]) -> str:
    (largest, most), (smallest, fewest) = sizes.most_common()[0], sizes.most_common()[-1]
    if most == fewest:
        return "Imbalance: none."
    return f"Imbalance: {most / fewest:.1f} to 1 ({largest} has {most:,}, {smallest} {fewest:,})."


def _check(listing: Listing, skip_bad: bool, threads: int) -> Manifest:
    rows, digests, bad_images = _sound_rows(listing.rows, threads)
    bad = listing.problems + bad_images
    kept, copy_warnings = drop_copies(rows, digests)
    roots = join_groups(rows, digests)
    numbers: dict[int, int] = {}
    groups = [numbers.setdefault(roots[index], len(numbers)) for index in kept]
    rows = [rows[index] for index in kept]

    problems = straddling_groups(rows, groups)
    if not rows:
        problems.append("no usable image is left")
    elif lost := {row.side for row in listing.rows} - {row.side for row in rows}:
        problems.append(f"no {lost.pop()} image is left: each is bad, or also a training image")
    if problems or (bad and not skip_bad):
        raise InputError(*(bad + problems))
    return Manifest(
        paths=[row.path for row in rows],
        names=[row.name for row in rows],
        labels=[row.label for row in rows],
        digests=[digests[index] for index in kept],
        groups=groups,
        sides=[row.side for row in rows],
        warnings=_label_warnings(rows) + listing.warnings + copy_warnings,
        skipped=bad,
    )


def _sound_rows(rows: list[Row], threads: int) -> tuple[list[Row], list[str], list[str]]:
    """The rows whose image can be used, their digests, and the problems of the others."""
    tasks = [rows[at : at + _IMAGES_PER_TASK] for at in range(0, len(rows), _IMAGES_PER_TASK)]
    batches = parallel_map(lambda task: [inspect_image(row) for row in task], tasks, threads)
    outcomes = progress(chain.from_iterable(batches), "Checking images", len(rows))
    sound, digests = [], []
    problems: list[str] = []
    for outcome, row in zip(outcomes, rows, strict=True):
        if isinstance(outcome, InputError):
            problems += outcome.problems
        else:
            sound.append(row)
            digests.append(outcome)
    return sound, digests, problems


def inspect_image(row: Row) -> str | InputError:
    """The digest of a sound image, or what is wrong with it."""
    from siftlab.data.images import check_image  # loading a manifest needs no Pillow

    try:
        check_image(row.path, row.name)
    except InputError as error:
        return error
    with Path(row.path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def _label_warnings(rows: list[Row]) -> list[str]:
    """Signs that the labels are not those that the user meant."""
    labels = sorted({row.label for row in rows})
    spellings = defaultdict(list)
    for label in labels:
        spellings[unicodedata.normalize("NFKC", label).casefold().strip()].append(repr(label))
    warnings = [
        f"labels that look alike are separate classes: {some(alike)}"
        for alike in spellings.values()
        if len(alike) > 1
    ]
    trained = {row.label for row in rows if row.side != "test"}
    if unknown := [label for label in labels if label not in trained]:
        warnings.append(f"test labels with no training image: {some(unknown)}")
    if len(labels) == 1 < len(rows):
        warnings.append(f"every image has the label {labels[0]!r}; a classifier needs two or more")
    return warnings
