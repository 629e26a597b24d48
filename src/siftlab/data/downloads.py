"""Named data sets, from the web, a local copy or the demo's generators, laid out as a DATA."""

import hashlib
import os
import secrets
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs
from filelock import FileLock

from siftlab.data import demo
from siftlab.data.archives import ARCHIVE_SUFFIXES, unpack
from siftlab.data.images import check_image
from siftlab.data.sources import Source, arrange, find_archive, find_root, published_sources
from siftlab.data.transfer import download
from siftlab.errors import InputError
from siftlab.parallel import progress

_DEMOS = {"demo_classes": demo.write_classes, "demo_catalogue": demo.write_catalogue}
# Marks a destination as fetch's own, which it may replace.
_MARKER = ".siftlab-source"


def fetch(
    name: str,
    destination: Path,
    *,
    local: str | None = None,
    url: str | None = None,
    cache: Path | None = None,
) -> None:
    """Make the folder `destination` itself a DATA for the named set, whole or not at all.

    A published set's images are links into `local`, if that is a folder of them, or else into the
    cache: `cache`, $SIFTLAB_CACHE or the user's cache folder. `url` replaces the set's address.
    """
    sources = published_sources()
    if name not in sources and name not in _DEMOS:
        raise InputError(f"no data set is called {name!r}; choose {', '.join([*sources, *_DEMOS])}")
    with _replacing(Path(destination)) as folder:
        if name in _DEMOS:
            _DEMOS[name](folder)
            return
        store = cache or os.environ.get("SIFTLAB_CACHE") or platformdirs.user_cache_dir("siftlab")
        layout = _obtain(name, sources[name], local, url, Path(store).expanduser().absolute())
        for parent in {(folder / link).parent for link in layout}:
            parent.mkdir(parents=True, exist_ok=True)
        for link, image in layout.items():
            (folder / link).symlink_to(image)


def _obtain(
    name: str, source: Source, local: str | None, url: str | None, cache: Path
) -> dict[str, Path]:
    address = url or source.url
    try:
        if local:
            root = _local_root(source, Path(local).expanduser().resolve(), cache / name)
        else:
            root = _cached(source, cache / name, address, lambda to: _download(source, address, to))
        return arrange(source, root)
    except (InputError, OSError) as error:
        raise InputError(
            f"{name}: {local or address}: {error}",
            "Point at a complete archive or folder of this set with `--config local=PATH`, or "
            "give the data set a mirror as `url`.",
        ) from None


def _local_root(source: Source, path: Path, store: Path) -> Path:
    if not path.exists():
        raise InputError("no such archive or folder")
    if path.is_dir() and (root := find_root(source, path)):
        return root
    archive = find_archive(source, path) if path.is_dir() else path
    if archive is None:
        raise _not_found(source)
    origin = f"{archive} {archive.stat().st_size} {archive.stat().st_mtime_ns}"
    return _cached(source, store, origin, lambda to: unpack(archive, to))


def _cached(source: Source, store: Path, origin: str, fill: Callable[[Path], None]) -> Path:
    """The cache's folder of images from one origin. It appears only once its counts are right."""
    entry = store / hashlib.sha256(os.fsencode(origin)).hexdigest()[:16]
    if _is_whole(source, entry):  # without the lock, so that a read-only cache serves
        return entry
    store.mkdir(parents=True, exist_ok=True)
    with FileLock(entry.with_suffix(".lock")):
        if _is_whole(source, entry):  # another run held the lock, and did the work
            return entry
        scratch = entry.with_suffix(".partial")
        for leftover in (entry, scratch):
            shutil.rmtree(leftover, ignore_errors=True)
        try:
            fill(scratch / "outer")
            if inner := find_archive(source, scratch):
                unpack(inner, scratch / "inner")
            root = find_root(source, scratch / ("inner" if inner else "outer"))
            if root is None:
                raise _not_found(source)
            arrange(source, root)
            root.rename(entry)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
    return entry


def _is_whole(source: Source, entry: Path) -> bool:
    """Clusters purge old files from scratch space, so existing is not enough."""
    try:
        arrange(source, entry)
    except InputError:
        return False
    return True


def _download(source: Source, url: str, folder: Path) -> None:
    print(f"Downloading {url}", file=sys.stderr)
    if not source.files or urlsplit(url).path.endswith(ARCHIVE_SUFFIXES):
        archive = folder.with_name("download")
        download(url, archive, source.sha256)
        unpack(archive, folder)
        return
    names = [
        source.files.format(folder=subfolder, number=number)
        for subfolder, size in source.folders.items()
        for number in range(1, size + 1)
    ]
    for name in progress(names, "Files", len(names)):
        try:
            download(f"{url.rstrip('/')}/{name}", folder / name)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        check_image(folder / name, name)  # these files have no checksums


def _not_found(source: Source) -> InputError:
    return InputError(f"it does not hold the set's folders, such as {next(iter(source.folders))}/")


@contextmanager
def _replacing(destination: Path) -> Iterator[Path]:
    """Yield an empty folder, which takes the place of `destination` if the block succeeds."""
    if os.path.lexists(destination):
        is_folder = destination.is_dir() and not destination.is_symlink()
        if not is_folder or (any(destination.iterdir()) and not (destination / _MARKER).exists()):
            raise InputError(f"{destination}: exists and was not made by siftlab")
    scratch = destination.with_name(f".{secrets.token_hex(4)}.{destination.name}")
    scratch.mkdir(parents=True)
    try:
        yield scratch
        (scratch / _MARKER).touch()
        shutil.rmtree(destination, ignore_errors=True)
        scratch.rename(destination)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
