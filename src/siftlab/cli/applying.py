"""`siftlab predict`, and the commands that look into a model or an image."""

import csv
import sys
from pathlib import Path
from typing import Any

from siftlab.data.listing import find_images
from siftlab.errors import InputError
from siftlab.model.file import load_model


def predict(
    model: str, images: list[str], top: int, explain: str | None, skip_bad: bool, cores: int
) -> None:
    loaded, paths = load_model(model), find_images(images)
    if explain:
        from siftlab.reporting.explanations import claim_folder, save_explanations

        claim_folder(Path(explain))
    skipped: dict[int, str] = {}
    predictions = list(loaded.predict(paths, cores, skipped if skip_bad else None))
    if not predictions:
        raise InputError(*skipped.values())
    for problem in skipped.values():
        print(f"Skipped: {problem}", file=sys.stderr)
    paths = [path for at, path in enumerate(paths) if at not in skipped]
    writer = _csv_output(["path", "rank", "label", "score", "accepted"])
    for path, prediction in zip(paths, predictions, strict=True):
        accepted = str(prediction.accepted).lower()
        for rank, number in enumerate(prediction.ranking[:top].tolist(), 1):
            writer.writerow(
                [path, rank, loaded.classes[number], f"{prediction.scores[number]:.6g}", accepted]
            )
    if explain:
        save_explanations(loaded, paths, predictions, Path(explain), cores)


def embed(model: str, images: list[str], cores: int) -> None:
    loaded, paths = load_model(model), find_images(images)
    vectors = loaded.vectors(list(loaded.encode_all(paths, cores))).array()
    writer = _csv_output(["path", *range(vectors.shape[1])])
    writer.writerows([path, *vector] for path, vector in zip(paths, vectors, strict=True))


def graph(image: str, method: str) -> None:
    import networkx

    from siftlab.model.inspection import image_graph

    networkx.write_graphml(image_graph(image, method), sys.stdout.buffer)


def describe(model: str) -> None:
    from siftlab.model.inspection import describe_model

    print(describe_model(load_model(model)))


def _csv_output(columns: list[Any]) -> Any:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(columns)
    return writer
