"""Naming files, and writing one whole or not at all."""

import hashlib
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomic_path(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path beside `path`, which takes its place if the block succeeds."""
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{secrets.token_hex(4)}.{target.name}")
    try:
        yield scratch
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def safe_name(*words: object) -> str:
    """A file name from users' text. Where characters had to go, a hash keeps names apart."""
    text = "-".join(map(str, words))
    name = re.sub(r"[^a-z0-9_-]+", "_", text.lower())[:120]
    if name == text and not any("-" in str(word) for word in words):
        return name
    return f"{name.strip('_-')}-{hashlib.sha256(repr(words).encode()).hexdigest()[:6]}"
