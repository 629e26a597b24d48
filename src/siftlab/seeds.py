"""Seeds made from names, so that one choice never depends on which others are made."""

import hashlib
from collections.abc import Sequence


def seed_from(*names: object) -> int:
    """A 63-bit seed that depends on the names alone."""
    return int.from_bytes(hashlib.sha256(repr(names).encode()).digest()[:8]) >> 1


def choose(keys: Sequence[str], count: int | None, seed: int) -> list[int]:
    """The positions of `count` random keys, or of all; the same keys, whatever their order."""
    if count is None or count >= len(keys):
        return list(range(len(keys)))
    return sorted(sorted(range(len(keys)), key=lambda at: seed_from(seed, keys[at]))[:count])
