"""Which images a DATA holds. The workflow asks on every parse, so nothing heavy is imported."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from siftlab.data.folders import find_files, list_folder
from siftlab.data.rows import Listing, settle_sides
from siftlab.data.sheets import SHEET_SUFFIXES, list_sheet
from siftlab.errors import InputError


def list_data(source: str | os.PathLike[str], label_from: str = "folder") -> Listing:
    """The rows of a folder or a sheet, sorted by path. No image is opened.

    With `label_from="stem"`, a folder's images are labelled by file name at any depth.
    """
    if label_from not in ("folder", "stem"):
        raise InputError(f"label_from is {label_from!r}, not 'folder' or 'stem'")
    path = Path(source).expanduser()
    try:
        if path.is_dir():
            listing = list_folder(path.resolve(), label_from)
        elif not path.exists():
            raise InputError(f"{source}: no such folder or sheet")
        elif path.suffix.lower() in SHEET_SUFFIXES:
            listing = list_sheet(path.parent.resolve() / path.name)
        else:
            raise InputError(f"{source}: neither a folder nor a CSV, TSV or xlsx sheet")
    except OSError as error:
        raise _unreadable(error) from None
    if not listing.rows:
        raise InputError(
            f"{source}: holds no labelled images", *listing.problems, *listing.warnings
        )
    settle_sides(listing)
    listing.rows.sort()
    return listing


def fingerprint(source: str | os.PathLike[str]) -> str:
    """A digest of the path, size and modification time of every image, and of the sheet if any.

    Bad data has a fingerprint too: building the manifest is what reports it.
    """
    path = Path(source).expanduser()
    try:
        if path.is_dir():
            folder = path.resolve()
            files = [f"{folder}/{name}" for name in find_files(folder)[0]]
        else:
            files = [str(path.absolute()), *(row.path for row in list_data(path).rows)]
    except (InputError, OSError):
        files = [str(path.absolute())]
    stamps = "\n".join(map(_stamp, files))
    return hashlib.sha256(os.fsencode(stamps)).hexdigest()[:16]


def find_images(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """The files named, in that order, with each folder replaced by the sorted images below it."""
    found, problems = [], []
    for path in map(Path, paths):
        try:
            if path.is_dir():
                names, _ = find_files(path)
                found += [path / name for name in names]
                if not names:
                    problems.append(f"{path}: holds no images")
            elif os.path.lexists(path):
                found.append(path)
            else:
                problems.append(f"{path}: no such file or folder")
        except OSError as error:
            problems.append(str(_unreadable(error)))
    if problems:
        raise InputError(*problems)
    return found


def _stamp(path: str) -> str:
    try:
        status = os.stat(path)  # noqa: PTH116  (making a Path costs more than the call)
    except (OSError, ValueError):
        return f"{path} missing"
    return f"{path} {status.st_size} {status.st_mtime_ns}"


def _unreadable(error: OSError) -> InputError:
    return InputError(f"{error.filename}: cannot be read: {str(error.strerror).lower()}")
