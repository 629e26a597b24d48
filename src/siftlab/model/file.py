"""The model file: a zip of `siftlab.json` and .npy arrays. docs/model_format.md describes it."""

import json
import os
import zipfile
from collections import defaultdict
from pathlib import Path

import numpy as np

from siftlab import __version__
from siftlab.arrays import Arrays
from siftlab.errors import InputError
from siftlab.files import atomic_path
from siftlab.methods.method import Method
from siftlab.model.model import Model

FORMAT = 1
_HEADER = "siftlab.json"


def require_replaceable(path: str | os.PathLike[str]) -> None:
    """Raise InputError unless a model can be written to `path` with nothing of the user's lost."""
    target = Path(path)
    if os.path.lexists(target) and not _is_model(target):
        raise InputError(f"{path}: exists and is not a siftlab model; choose another name")
    folder = next(parent for parent in target.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"{path}: cannot be written, since {folder} is not a writable folder")


def save_model(model: Model, path: str | os.PathLike[str]) -> None:
    """Write the file whole or not at all. The same model gives the same bytes."""
    require_replaceable(path)
    header = {
        "format": FORMAT,
        "siftlab": __version__,
        "name": model.method.name,
        "method": model.method.block,
        "classes": model.classes,
        "seed": model.seed,
    }
    stages = {f"vocabulary{number}": state for number, state in enumerate(model.vocabularies)}
    stages |= model.states | {"thumbnails": model.thumbnails}
    header["arrays"] = {stage: list(state) for stage, state in stages.items()}
    with atomic_path(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_HEADER), json.dumps(header, indent=1))
        for stage, state in stages.items():
            for name, array in state.items():
                with archive.open(
                    zipfile.ZipInfo(f"{stage}/{name}.npy"), "w", force_zip64=True
                ) as file:
                    np.save(file, array, allow_pickle=False)


def load_model(path: str | os.PathLike[str]) -> Model:
    """Raises InputError for a file that is missing, damaged, foreign or newer. Runs no code."""
    try:
        with zipfile.ZipFile(path) as archive:
            return _read(archive)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise InputError(f"{path}: cannot be read: {str(error.strerror).lower()}") from None
    except Exception as error:  # zipfile, json and numpy raise many types on damaged data
        raise InputError(f"{path}: is not a siftlab model, or is damaged ({error})") from None


def _read(archive: zipfile.ZipFile) -> Model:
    header = json.loads(archive.read(_HEADER))
    if header["format"] > FORMAT:
        raise InputError(
            f"has format {header['format']}, newer than this version's {FORMAT}; upgrade siftlab"
        )
    method = Method.from_block(header["name"], header["method"])
    stages: dict[str, Arrays] = defaultdict(dict)
    for stage, names in header["arrays"].items():
        for name in names:
            with archive.open(f"{stage}/{name}.npy") as file:
                stages[stage][name] = np.lib.format.read_array(file, allow_pickle=False)
                file.read()  # reaching the end is what checks the CRC
    vocabularies = [stages.pop(f"vocabulary{at}", {}) for at in range(len(method.representations))]
    thumbnails = stages.pop("thumbnails", {})
    return Model(method, header["classes"], vocabularies, dict(stages), thumbnails, header["seed"])


def _is_model(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return _HEADER in archive.namelist()
