"""The workflow's intermediate files: named arrays, pictures, stored features and vectors."""

import os
import weakref
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.files import atomic_path


def save_arrays(path: str | os.PathLike[str], arrays: Arrays) -> None:
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


def load_arrays(path: str | os.PathLike[str]) -> Arrays:
    with np.load(path, allow_pickle=False) as archive:
        return dict(archive)


def save_pictures(folder: str, pictures: Iterable[tuple[int, Array]]) -> None:
    """Store the pictures of some rows, as image files that take no decoding."""
    from PIL import Image  # the jobs that work on vectors need no Pillow

    Path(folder).mkdir(parents=True)
    for row, picture in pictures:
        Image.fromarray(picture).save(Path(folder, f"{row}.ppm"))


def picture_paths(originals: Sequence[str], folders: Iterable[str]) -> list[str]:
    """The file to read for each row: its picture in these folders, or else its original."""
    stored = {int(path.stem): str(path) for at in folders for path in Path(at).glob("*.ppm")}
    return [stored.get(row, original) for row, original in enumerate(originals)]


def save_features(path: str, features: Mapping[int, Arrays]) -> None:
    """Store the features of some rows: for each name, all values in a run and every shape."""
    packed = {"rows": np.array(list(features), np.int64)}
    for name in next(iter(features.values()), {}):
        arrays = [found[name] for found in features.values()]
        packed[f"values/{name}"] = np.concatenate([array.ravel() for array in arrays])
        packed[f"shapes/{name}"] = np.array([array.shape for array in arrays], np.int64)
    save_arrays(path, packed)


def load_features(paths: Iterable[str]) -> dict[int, Arrays]:
    """The features in these files, by row."""
    features: dict[int, Arrays] = {}
    for packed in map(load_arrays, paths):
        rows = packed["rows"].tolist()
        for name in [key.removeprefix("shapes/") for key in packed if key.startswith("shapes/")]:
            shapes = packed[f"shapes/{name}"]
            runs = np.split(packed[f"values/{name}"], np.cumsum(shapes.prod(axis=1))[:-1])
            for row, values, shape in zip(rows, runs, shapes, strict=True):
                features.setdefault(row, {})[name] = values.reshape(shape)
    return features


def save_vectors(path: str, items: Sequence[tuple[int, int]], vectors: Iterable[Array]) -> None:
    """Write a shard as its vectors arrive: an .npy of records with `row`, `view` and `vector`."""
    vectors = iter(vectors)
    first = next(vectors, np.empty(0, np.float32))
    record = np.dtype([("row", "i4"), ("view", "i4"), ("vector", first.dtype, first.shape)])
    header = {"descr": record.descr, "fortran_order": False, "shape": (len(items),)}
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        for item, vector in zip(items, chain([first], vectors), strict=bool(items)):
            file.write(np.array((*item, vector), record).tobytes())


class StoredVectors:
    """The vectors of some items, by default of all, read from their shards on demand.

    Values are read rather than mapped, since a mapped file counts towards a job's memory.
    """

    def __init__(
        self, paths: Iterable[str], items: Sequence[tuple[int, int]] | None = None
    ) -> None:
        places: dict[tuple[int, int], tuple[int, int]] = {}  # the file and offset of each vector
        for path in paths:
            records = np.load(path, mmap_mode="r")
            if not len(records):
                continue
            vector, start = records.dtype.fields["vector"]
            self.dtype, (width,) = vector.base, vector.shape
            file = os.open(path, os.O_RDONLY)
            weakref.finalize(self, os.close, file)
            for offset in range(records.offset, Path(path).stat().st_size, records.itemsize):
                row, view = np.frombuffer(os.pread(file, start, offset), np.int32).tolist()
                places[row, view] = file, offset + start
        self._places = [places[item] for item in (sorted(places) if items is None else items)]
        self.shape = (len(self._places), width)

    def __getitem__(self, index: tuple[Array, slice]) -> Array:
        rows, columns = index
        start, stop, _ = columns.indices(self.shape[1])
        values = np.empty((len(rows), stop - start), self.dtype)
        for target, row in zip(values, rows.tolist(), strict=True):
            file, offset = self._places[row]
            os.preadv(file, [target.data], offset + start * self.dtype.itemsize)
        return values
