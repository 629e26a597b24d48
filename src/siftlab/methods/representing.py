"""The stages from images to vectors. The workflow's jobs and a model both run these.

Work goes an image at a time and is seeded by the image's pixels, so a result depends neither on
the cores or shards nor on what a file is called.
"""

import zlib
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.errors import InputError
from siftlab.methods.items import Item
from siftlab.methods.method import Representation, Step
from siftlab.methods.pictures import Source, load_picture
from siftlab.parallel import parallel_map
from siftlab.seeds import choose, seed_from

# A dictionary's sample takes at least this many descriptors from each image that it reads, so
# that its cost stops growing with the data set.
_LEAST_PER_IMAGE = 100

# glibc gives freed memory back to the system unless it has once seen a larger block freed. Fetching
# each image's arrays anew would take a third of the time of a Fisher vector.
np.empty(30 << 20, np.uint8)


def describe(features: Step, source: Source, view: int = 0, seed: int = 0) -> Arrays:
    """The features stage, for an image or one simulated view of it."""
    picture = load_picture(features.form, source)
    if view:
        from siftlab.data.views import simulate_view

        photo = simulate_view(picture, seed_from(seed, _checksum(picture), view))
        picture = load_picture(features.form, photo)
    return features(picture)


def describe_all(
    features: Step, sources: Sequence[Source], rows: Sequence[int], threads: int
) -> dict[int, Arrays]:
    """The features of some images, to be kept."""
    found = parallel_map(lambda row: describe(features, sources[row]), rows, threads, "describing")
    return dict(zip(rows, found, strict=True))


def sample_descriptors(
    features: Step,
    sources: Sequence[Source],
    digests: Sequence[str],
    *,
    samples: int,
    seed: int,
    threads: int,
) -> Arrays:
    """Draw about `samples` dense descriptors, equally many from each image that is read.

    `origins` gives each one's image (its position in `sources`), centre (x, y) and patch side.
    """
    chosen = choose(digests, -(-samples // _LEAST_PER_IMAGE), seed)
    quota = -(-samples // len(chosen))

    def draw(position: int) -> tuple[int, Array, Array]:
        picture = load_picture(features.form, sources[position])
        found, key = features(picture), _checksum(picture)
        rng = np.random.default_rng(seed_from(seed, key))
        taken = rng.permutation(len(found["descriptors"]))[:quota]
        patches = found["patches"][found["scales"][taken]]
        origins = np.column_stack(
            [np.full(len(taken), position), found["positions"][taken], patches]
        )
        return key, found["descriptors"][taken], origins.astype(np.float32)

    drawn = sorted(parallel_map(draw, chosen, threads, "sampling"), key=lambda entry: entry[0])
    descriptors = np.concatenate([entry[1] for entry in drawn])[:samples]
    if not descriptors.any():
        raise InputError("the training images hold no patch with any texture to learn from")
    origins = np.concatenate([entry[2] for entry in drawn])[:samples]
    return {"descriptors": descriptors, "origins": origins}


def learn_dictionary(vocabulary: Step, sample: Arrays, *, seed: int, threads: int) -> Arrays:
    """The vocabulary stage for dense features. Atoms that are real patches keep their `origins`."""
    state = vocabulary(sample["descriptors"], seed=seed, threads=threads)
    if "sample_rows" in state:
        state["origins"] = sample["origins"][state.pop("sample_rows")]
    return state


class Vectoriser:
    """The encoding stage of a representation whose vocabulary has been fitted."""

    def __init__(self, representation: Representation, vocabulary: Arrays) -> None:
        self.representation = representation
        self.encoder = representation.encoding(vocabulary)
        # Pooled vectors are long, and half precision changes no prediction.
        self.dtype = np.float16 if representation.is_dense else np.float32

    def __call__(self, features: Arrays) -> Array:
        return self.encoder(features).astype(self.dtype)

    def encode_items(
        self,
        items: Sequence[Item],
        sources: Sequence[Source],
        stored: Mapping[int, Arrays],
        fitted_rows: Sequence[int],
        *,
        seed: int,
        threads: int,
    ) -> Iterator[Array]:
        """Yield the vector of each item, from its features in `stored[row]` where those are kept.

        A training image that is itself a prototype gets 0 for that one: otherwise the classifier
        would learn from a perfect match that no new image has.
        """
        representation = self.representation
        own = (
            {row: at for at, row in enumerate(fitted_rows)} if representation.has_prototypes else {}
        )

        def encode(item: Item) -> Array:
            if item.view or representation.is_dense:
                return self(describe(representation.features, sources[item.row], item.view, seed))
            vector = self(stored[item.row])
            if item.row in own:
                vector[own[item.row]] = 0
            return vector

        return parallel_map(encode, items, threads, "encoding")


def _checksum(picture: Array) -> int:
    return zlib.crc32(picture.tobytes())
