"""List and check a data set's images."""

import sys
from typing import Any

from siftlab.data.manifest import build_manifest


def run(
    inputs: Any,
    outputs: Any,
    threads: int,
    *,
    label_from: str,
    skip_bad: bool,
    path: str | None = None,
    test: str | None = None,
) -> None:
    source = path or inputs.download[0]
    manifest = build_manifest(
        source, test, label_from=label_from, skip_bad=skip_bad, threads=threads
    )
    for line in manifest.notices:
        print(line, file=sys.stderr)
    manifest.save(outputs.manifest)
