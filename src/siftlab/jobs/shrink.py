"""Decode one shard's large images once, for all the jobs that read them."""

from typing import Any

from siftlab.data.manifest import Manifest
from siftlab.methods.method import Form
from siftlab.methods.pictures import shrink_large
from siftlab.storage import save_pictures


def run(
    inputs: Any, outputs: Any, threads: int, *, max_side: int, colour: bool, shard: list[int]
) -> None:
    paths, (number, count) = Manifest.load(inputs.manifest[0]).paths, shard
    rows = range(number, len(paths), count)
    save_pictures(outputs.pictures, shrink_large(Form(max_side, colour), paths, rows, threads))
