"""The table of published data sets, and how to recognise each in a folder."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from siftlab.data.folders import find_files, is_clutter
from siftlab.errors import InputError
from siftlab.words import some

# Deep enough for a download folder > caltech-101 > 101_ObjectCategories, and one to spare.
_SEARCH_DEPTH = 3


@dataclass(frozen=True)
class Source:
    """An entry of sources.yaml, which explains the fields."""

    url: str
    folders: dict[str, int]
    files: str = ""
    sha256: str = ""
    archives: list[str] = field(default_factory=list)
    reference: str = ""


def published_sources() -> dict[str, Source]:
    table = yaml.safe_load(Path(__file__).with_name("sources.yaml").read_bytes())
    return {name: Source(**entry) for name, entry in table.items()}


def find_root(source: Source, folder: Path) -> Path | None:
    """The highest folder, at or below `folder`, that holds most of the set's folders."""
    wanted = {name.lower() for name in ([source.reference] if source.reference else source.folders)}
    for candidate in _levels(folder):
        if 2 * len(wanted & set(_subfolders(candidate))) > len(wanted):
            return candidate
    return None


def find_archive(source: Source, folder: Path) -> Path | None:
    """An archive of the set, by its published name, at or below `folder`."""
    candidates = (level / name for level in _levels(folder) for name in source.archives)
    return next(filter(Path.is_file, candidates), None)


def arrange(source: Source, root: Path) -> dict[str, Path]:
    """Each image under its name in the DATA. Raises InputError unless the counts are right."""
    if source.reference:
        return _arrange_catalogue(source, root)
    images = _counted_images(root, source.folders)
    return {f"{label}/{name}": path for label in images for name, path in images[label].items()}


def _arrange_catalogue(source: Source, root: Path) -> dict[str, Path]:
    """Any other folder counts as a camera, so that a copy with fewer of them serves too.

    A photo is test/<work>/<camera>/<work>.jpg, which has the same label by folder and by stem.
    """
    cameras = [
        path.name for key, path in _subfolders(root).items() if key != source.reference.lower()
    ]
    if not cameras:
        raise InputError(f"there is no folder of photos beside {source.reference}")
    sizes = dict.fromkeys([source.reference, *cameras], source.folders[source.reference])
    images = _counted_images(root, sizes)
    layout = {f"train/{name}": path for name, path in images[source.reference].items()}
    for camera in cameras:
        layout |= {
            f"test/{path.stem}/{camera}/{name}": path for name, path in images[camera].items()
        }
    return layout


def _counted_images(root: Path, sizes: dict[str, int]) -> dict[str, dict[str, Path]]:
    present = _subfolders(root)
    images, wrong = {}, []
    for label, size in sizes.items():
        folder = present.get(label.lower())
        images[label] = {name: folder / name for name in find_files(folder)[0]} if folder else {}
        if len(images[label]) != size:
            wrong.append(f"{label} has {len(images[label])} images instead of {size}")
    if wrong:
        raise InputError(f"not the whole published set: {some(wrong)}")
    return images


def _levels(folder: Path) -> Iterator[Path]:
    level = [folder]
    for _ in range(_SEARCH_DEPTH):
        yield from level
        level = [child for parent in level for child in _subfolders(parent).values()]
    yield from level


def _subfolders(folder: Path) -> dict[str, Path]:
    """By name in lower case."""
    children = (child for child in sorted(folder.glob("*/")) if not is_clutter(child.name))
    return {child.name.lower(): child for child in children if child.is_dir()}
