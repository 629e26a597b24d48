"""Folders of images: class folders, flat catalogues, and train and test above either."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from siftlab.data.rows import SPLIT_PARTS, Listing, Row
from siftlab.words import some

IMAGE_SUFFIXES = (
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".tif", ".tiff", ".webp", ".bmp", ".gif"),
    *(".avif", ".heic", ".heif", ".pbm", ".pgm", ".ppm", ".pnm", ".jp2"),
)
_CLUTTER = {"__macosx", "@eadir", "__pycache__", "thumbs.db", "desktop.ini", "$recycle.bin"}
_NOTE_SUFFIXES = (".txt", ".md", ".csv", ".tsv", ".xlsx", ".json", ".xml", ".yaml", ".yml", ".xmp")


def is_clutter(name: str) -> bool:
    """Whether a file or folder is hidden, or was left by an operating system."""
    return name.startswith(".") or name.lower() in _CLUTTER


def find_files(folder: Path) -> tuple[list[str], list[str]]:
    """The images below a folder, and the other files but for notes, as sorted relative names."""
    images, others = [], []
    for name in sorted(_walk(folder, "", frozenset())):
        if name.lower().endswith(IMAGE_SUFFIXES):
            images.append(name)
        elif not name.lower().endswith(_NOTE_SUFFIXES):
            others.append(name)
    return images, others


def list_folder(folder: Path, label_from: str) -> Listing:
    """A row for each image that has a label; a side is still train, val or test."""
    images, others = find_files(folder)
    listing = Listing()
    if others:
        listing.warnings.append(f"without an image's extension, so left out: {some(others)}")
    by_folder = _by_top_folder(images)
    parts = {top: SPLIT_PARTS[top.lower()] for top in by_folder if top.lower() in SPLIT_PARTS}
    if not _is_split(parts, by_folder):
        _add_rows(listing, folder, "", images, label_from, side="")
        return listing
    for top, part in parts.items():
        _add_rows(listing, folder, f"{top}/", by_folder[top], label_from, side=part)
    if outside := [name for name in images if name.partition("/")[0] not in parts]:
        listing.warnings.append(f"outside {' and '.join(parts)}, so left out: {some(outside)}")
    return listing


def _walk(folder: Path, prefix: str, ancestors: frozenset[tuple[int, int]]) -> Iterator[str]:
    """Follow links, but not one that leads back to a folder above it."""
    status = folder.stat()
    identity = status.st_dev, status.st_ino
    if identity in ancestors:
        return
    with os.scandir(folder) as scan:
        entries = [entry for entry in scan if not is_clutter(entry.name)]
    for entry in entries:
        # DirEntry.is_dir raises on a link to itself, where os.path.isdir says no.
        if os.path.isdir(entry) if entry.is_symlink() else entry.is_dir():  # noqa: PTH112
            yield from _walk(Path(entry), f"{prefix}{entry.name}/", ancestors | {identity})
        else:
            yield prefix + entry.name


def _by_top_folder(names: list[str]) -> dict[str, list[str]]:
    """Each name without its first folder, under that folder; loose files stand under ""."""
    by_folder = defaultdict(list)
    for name in names:
        top, slash, rest = name.partition("/")
        by_folder[top if slash else ""].append(rest if slash else name)
    return by_folder


def _is_split(parts: dict[str, str], by_folder: dict[str, list[str]]) -> bool:
    """`train` beside `car` and `bus` is a class; beside `test`, or alone, it is not."""
    kinds = set(parts.values())
    has_only_parts = bool(parts) and set(by_folder) - {""} == set(parts)
    return has_only_parts or ("train" in kinds and len(kinds) > 1)


def _add_rows(
    listing: Listing, root: Path, prefix: str, names: list[str], label_from: str, side: str
) -> None:
    """Label the images below `root / prefix` by their class folder, or by stem if it has none."""
    by_class = _by_top_folder(names)
    if label_from == "stem" or set(by_class) <= {""}:
        labelled = [(prefix + name, Path(name).stem) for name in names]
    else:
        labelled = [(prefix + name, name.partition("/")[0]) for name in names if "/" in name]
        if loose := [prefix + name for name in by_class.get("", [])]:
            listing.warnings.append(f"in no class folder, so left out: {some(loose)}")
        if empty := _folders_without_images(root / prefix, set(by_class)):
            listing.warnings.append(f"no images in: {some([f'{prefix}{n}/' for n in empty])}")
    listing.rows += [Row(f"{root}/{name}", name, label, side=side) for name, label in labelled]


def _folders_without_images(folder: Path, with_images: set[str]) -> list[str]:
    children = (child for child in folder.iterdir() if child.name not in with_images)
    return sorted(child.name for child in children if child.is_dir() and not is_clutter(child.name))
