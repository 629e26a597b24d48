"""The demo's two small data sets, made from public-domain and CC0 pictures in scikit-image."""

from importlib.resources import files
from pathlib import Path

import numpy as np
from PIL import Image

from siftlab.arrays import Array
from siftlab.data.images import read_image

# The wheel itself holds these files; scikit-image downloads some of its others on demand.
_PICTURES = {
    "astronaut": "astronaut.png",
    "brick": "brick.png",
    "cameraman": "camera.png",
    "cat": "chelsea.png",
    "coffee": "coffee.png",
    "coins": "coins.png",
    "galaxies": "hubble_deep_field.jpg",
    "grass": "grass.png",
    "gravel": "gravel.png",
    "handwriting": "text.png",
    "rocket": "rocket.jpg",
    "tissue": "ihc.png",
}
CLASSES = ("astronaut", "brick", "cameraman", "coffee", "galaxies", "grass", "gravel", "tissue")
CROP_SIDE = 100
CROPS_PER_CLASS = 20

WORKS = ("astronaut", "cameraman", "cat", "coffee", "coins", "gravel", "rocket", "tissue")
UNCATALOGUED_WORKS = ("brick", "galaxies", "handwriting")
PHOTOS_PER_WORK = 2
# Far from the small seeds that a catalogue model may draw its own training views with.
_FIRST_PHOTO_SEED = 1_000_000


def write_classes(folder: Path) -> None:
    """A class for each picture, of its most varied tiles. No two tiles share a pixel."""
    for label in CLASSES:
        picture = _picture(label)
        tiles = {
            f"y{top:03d}_x{left:03d}.png": picture[top : top + CROP_SIDE, left : left + CROP_SIDE]
            for top in range(0, picture.shape[0] - CROP_SIDE + 1, CROP_SIDE)
            for left in range(0, picture.shape[1] - CROP_SIDE + 1, CROP_SIDE)
        }
        by_contrast = sorted(tiles, key=lambda name: -np.std(tiles[name]))
        for name in by_contrast[:CROPS_PER_CLASS]:
            _save(tiles[name], folder / label / name)


def write_catalogue(folder: Path) -> None:
    """train/ holds the works; test/ holds simulated photos of them, and of a few others."""
    from siftlab.data.views import simulate_view  # only this set needs OpenCV

    for index, label in enumerate(WORKS + UNCATALOGUED_WORKS):
        picture = _picture(label)
        if label in WORKS:
            _save(picture, folder / "train" / f"{label}.jpg")
        for photo in range(PHOTOS_PER_WORK if label in WORKS else 1):
            view = simulate_view(picture, _FIRST_PHOTO_SEED + PHOTOS_PER_WORK * index + photo)
            _save(view, folder / "test" / label / f"simulated_{photo + 1}.jpg")


def _picture(label: str) -> Array:
    return read_image(str(files("skimage") / "data" / _PICTURES[label]), colour=True)


def _save(pixels: Array, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path, quality=90, compress_level=1)
