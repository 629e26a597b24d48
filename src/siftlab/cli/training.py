"""`siftlab check` and `siftlab train`."""

import sys

from siftlab.cli.choices import declared_methods, default_method
from siftlab.data.manifest import build_manifest, describe
from siftlab.methods.resolve import resolve_one
from siftlab.words import counted


def check(data: str, test: str | None, label_from: str, skip_bad: bool, cores: int) -> None:
    manifest = build_manifest(data, test, label_from=label_from, skip_bad=skip_bad, threads=cores)
    print(describe(manifest))


def train(
    data: str,
    method: str | None,
    methods_file: str | None,
    out: str,
    seed: int,
    label_from: str,
    skip_bad: bool,
    cores: int,
) -> None:
    from siftlab.model import training
    from siftlab.model.estimate import estimate
    from siftlab.model.examples import Examples
    from siftlab.model.file import require_replaceable, save_model

    require_replaceable(out)
    declared = declared_methods(methods_file)
    named = method and resolve_one(method, declared)
    manifest = build_manifest(data, label_from=label_from, skip_bad=skip_bad, threads=cores)
    examples = Examples.of(manifest)
    for line in manifest.notices:
        print(line, file=sys.stderr)
    if held_out := len(manifest) - len(examples.labels):
        print(f"The {held_out:,} test images are not trained on.", file=sys.stderr)

    resolved = named or resolve_one(default_method(examples.is_catalogue), declared)
    model, lesson = training.train(resolved, examples, seed=seed, threads=cores)
    save_model(model, out)
    learned = f"{len(examples.labels):,} images in {len(model.classes):,} classes"
    if examples.is_catalogue:
        learned = f"a catalogue of {counted(len(model.classes), 'work')}"
    print(f"Trained {resolved.name} on {learned}, and saved it as {out}.", flush=True)
    print(estimate(model, lesson, cores))
