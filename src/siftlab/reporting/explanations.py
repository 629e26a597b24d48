"""`siftlab predict --explain`: a picture of the evidence for each image, and a page of them all.

Each file that siftlab writes here carries a mark, and only files with that mark are replaced.
"""

import hashlib
import os
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo

from siftlab.data.images import read_image
from siftlab.errors import InputError
from siftlab.files import atomic_path, safe_name
from siftlab.methods.classifying import NONE_OF_THESE
from siftlab.model.evidence import Matches, Shares, evidence
from siftlab.model.model import Model, Prediction
from siftlab.parallel import parallel_map, single_threaded_libraries
from siftlab.reporting.pages import render
from siftlab.reporting.pictures import SIDE, draw_matches, draw_shares
from siftlab.reporting.text import matches_in_words, shortened

INDEX = "index.html"
_MARK = "siftlab predict --explain"
_MARK_WITHIN = 256  # bytes from the start of a file


class Explanation(NamedTuple):
    path: Path  # of the image
    file: str  # of the picture that explains it
    answer: str
    reading: str


def claim_folder(folder: Path) -> None:
    """Make the folder. Raises InputError if it cannot be written, or holds another `index.html`."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot hold the explanations: {error.strerror}") from None
    if not os.access(folder, os.W_OK | os.X_OK):
        raise InputError(f"{folder}: cannot hold the explanations: it is read-only")
    _require_ours([folder / INDEX])


def save_explanations(
    model: Model,
    paths: Sequence[Path],
    predictions: Sequence[Prediction],
    folder: Path,
    threads: int,
) -> None:
    """Draw the evidence for each image's best class into a folder that has been claimed."""
    targets = [folder / _file_name(path) for path in paths]
    _require_ours([*targets, folder / INDEX])

    def explain(at: int) -> Explanation:
        return _explain(model, paths[at], predictions[at], targets[at])

    with single_threaded_libraries():
        explanations = list(parallel_map(explain, range(len(paths)), threads, "explaining"))
    page = render("explanations.html", mark=_MARK, method=model.method.name, found=explanations)
    with atomic_path(folder / INDEX) as scratch:
        scratch.write_text(page, encoding="utf-8")


def _file_name(path: Path) -> str:
    """The hash keeps apart images of one name in different folders."""
    digest = hashlib.sha256(os.fsencode(path.absolute())).hexdigest()[:8]
    return f"{safe_name(path.stem.lower().replace('-', '_'))}-{digest}.png"


def _require_ours(paths: Sequence[Path]) -> None:
    problems = [
        f"{path}: siftlab did not write this and would replace it; choose another folder"
        for path in paths
        if os.path.lexists(path) and not _is_ours(path)
    ]
    if problems:
        raise InputError(*problems)


def _is_ours(path: Path) -> bool:
    if not (path.is_file() and os.access(path, os.R_OK)):
        return False
    with path.open("rb") as file:
        return _MARK.encode() in file.read(_MARK_WITHIN)


def _explain(model: Model, path: Path, prediction: Prediction, target: Path) -> Explanation:
    number = int(prediction.ranking[0])
    found, picture = evidence(model, path, number), read_image(path, SIDE, colour=True)
    if isinstance(found, Matches):
        drawn, reading = draw_matches(picture, found.reference, found.matches), _of_matches(found)
    else:
        drawn, reading = draw_shares(picture, found.boxes, found.values), _of_shares(found)
    refusal = "" if prediction.accepted else f"{NONE_OF_THESE}; the nearest is "
    label, score = str(model.classes[number]), f" (score {prediction.scores[number]:.3g})"
    mark = PngInfo()
    mark.add_text("Software", _MARK)
    with atomic_path(target) as scratch:
        titled = _with_title(drawn, refusal + shortened(label, 48) + score)
        titled.save(scratch, "PNG", pnginfo=mark, compress_level=1)
    return Explanation(path, target.name, refusal + label + score, reading)


def _of_matches(found: Matches) -> str:
    whose = "of this class" if found.is_of_class else "of any class"
    return (
        f"On the right is the most similar training image {whose}. "
        f"{matches_in_words(found.matches)}"
    )


def _of_shares(found: Shares) -> str:
    if not found.values.any():
        return "No single part of the image changes this class's score."
    if found.is_exact:
        return "Orange patches voted for this class and blue ones against; the strongest are boxed."
    return (
        "This method has no votes by patch, so each tile was blurred in turn. "
        "Blurring an orange one lowers this class's score, and a blue one raises it."
    )


def _with_title(image: Image.Image, title: str) -> Image.Image:
    """So that the picture still gives the answer when it is seen by itself."""
    font = ImageFont.truetype(str(files("matplotlib") / "mpl-data/fonts/ttf/DejaVuSans.ttf"), 18)
    width = max(image.width, round(font.getlength(title)) + 12)
    titled = Image.new("RGB", (width, image.height + 34), "white")
    titled.paste(image, (0, 34))
    ImageDraw.Draw(titled).text((6, 6), title, "#212529", font)
    return titled
