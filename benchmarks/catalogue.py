"""The museum's photos against a catalogue of 10,000 works, with a shortlist and without.

Caltech-101's images, and mirror images once those run out, pad the museum's references.
"""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.harness import Row, caltech_paths, cpu_seconds
from benchmarks.paintings import museum
from siftlab import read_image
from siftlab.methods.pictures import Source
from siftlab.methods.representing import Vectoriser, describe
from siftlab.methods.resolve import resolve_one
from siftlab.model.examples import Examples
from siftlab.model.file import load_model, save_model
from siftlab.model.model import Model
from siftlab.model.training import train


def measure(data: Path, quick: bool) -> list[Row]:
    photos, references = museum(data)
    works = 500 if quick else 10_000
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "catalogue.model")
        save_model(_train([*references, *_padding(data, works - len(references))]), path)
        megabytes = path.stat().st_size / 1e6
        loading, model = cpu_seconds(lambda: _load(path))
    seconds, predictions = cpu_seconds(lambda: list(model.predict(photos, threads=1)))
    missed = [at for at, found in enumerate(predictions) if found.ranking[0] != at]
    accepted = sum(found.accepted for at, found in enumerate(predictions) if at not in missed)

    # Only a photo that was missed can have been lost to the shortlist.
    tried = missed or [0]
    in_full, answers = cpu_seconds(lambda: _compare_with_all(model, [photos[at] for at in tried]))
    lost = sum(answer == at for at, answer in zip(missed, answers, strict=False))
    check = (
        f"{len(photos) - len(missed)} of {len(photos)} right, {accepted} of those accepted, "
        f"{lost} lost to the shortlist; model of {megabytes:.0f} MB, loaded in {loading:.1f} s"
    )
    task = f"A photo against {works:,} works"
    return [Row(task, seconds / len(photos), "Comparing with all", in_full / len(tried), check)]


def _padding(data: Path, count: int) -> list[Source]:
    paths = caltech_paths(data, count)
    return [*paths, *(np.fliplr(read_image(at, colour=True)) for at in paths[: count - len(paths)])]


def _train(sources: list[Source]) -> Model:
    """Each work is labelled by its position."""
    numbers = range(len(sources))
    examples = Examples(sources, numbers, numbers, list(map(str, numbers)))
    return train(resolve_one("kgearsrg_geometric", {}), examples, seed=0, threads=1)[0]


def _load(path: Path) -> Model:
    model = load_model(path)
    _ = model.vectorisers  # builds the index
    return model


def _compare_with_all(model: Model, photos: list[Path]) -> list[int]:
    stages = model.method.representations[0]
    encoding = replace(stages.encoding, settings=stages.encoding.settings | {"shortlist": 0})
    vectorise = Vectoriser(replace(stages, encoding=encoding), model.vocabularies[0])
    return [int(vectorise(describe(stages.features, photo)).argmax()) for photo in photos]
