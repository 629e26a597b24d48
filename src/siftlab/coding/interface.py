"""What the modules of a representation provide.

    features:    describe(image, **settings) -> Arrays
    vocabulary:  fit(sample, *, seed, threads, **settings) -> Arrays
    encoding:    encoder(vocabulary, **settings) -> Encoder

`image` is upright uint8, already shrunk to `max_side`. Dense features are:

    descriptors  float32, n x d
    positions    float32, n x 2: each patch's centre (x, y) as a fraction of width and height
    scales       int32, n: an index into `patches`
    patches      int32: the side of a patch in pixels, at each scale

`sample` is float32, descriptors x d. A dictionary holds `atoms` (float32, K x d) and, where atoms
are rows of the sample, their numbers as `sample_rows`.
"""

from typing import Protocol

from siftlab.arrays import Array, Arrays


class Encoder(Protocol):
    """Turns one image's features into its vector. Safe to call from several threads."""

    def __call__(self, features: Arrays) -> Array:
        """A float32 vector whose length does not depend on the image."""

    def votes(self, features: Arrays, direction: Array) -> Array:
        """Each descriptor's share of `self(features) @ direction`."""
