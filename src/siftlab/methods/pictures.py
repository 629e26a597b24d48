"""Images at the size and in the colours that a method's features want."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np

from siftlab.arrays import Array
from siftlab.data.images import SMALLEST_SIDE, prepare_image, read_image
from siftlab.methods.method import Form
from siftlab.parallel import parallel_map

#: A path, or the pixels themselves.
Source: TypeAlias = str | os.PathLike[str] | Array


def open_picture(source: Source, max_side: int | None, colour: bool) -> Array:
    if isinstance(source, str | os.PathLike):
        return read_image(source, max_side, colour)
    return prepare_image(source, max_side, colour)


def load_picture(form: Form, source: Source) -> Array:
    """A picture that is in this form already comes back as it is.

    A long strip is shrunk only as far as leaves room for a patch.
    """
    picture = open_picture(source, *form)
    if min(picture.shape[:2]) >= SMALLEST_SIDE:
        return picture
    whole = open_picture(source, None, form.colour)
    shorter, longer = sorted(whole.shape[:2])
    return prepare_image(whole, -(-longer * SMALLEST_SIDE // shorter), form.colour)


def shrink_large(
    form: Form, sources: Sequence[Source], rows: Sequence[int], threads: int
) -> Iterator[tuple[int, Array]]:
    """Yield (row, picture) for the images that take more room than their pictures will.

    These are worth keeping. Decoding a phone's photo costs several times as much as encoding its
    picture, which dense features read for every sample and every dictionary.
    """
    large = [row for row in rows if _bytes(sources[row]) > form.most_bytes]
    return parallel_map(
        lambda row: (row, load_picture(form, sources[row])), large, threads, "shrinking"
    )


def _bytes(source: Source) -> int:
    if isinstance(source, str | os.PathLike):
        return Path(source).stat().st_size
    return np.asarray(source).nbytes
