from collections import Counter
from pathlib import Path

import numpy as np
import skimage.data

from siftlab.data.demo import write_catalogue
from siftlab.data.downloads import fetch
from siftlab.data.images import read_image
from siftlab.data.manifest import build_manifest


def checked(folder):
    return build_manifest(folder, label_from="folder", skip_bad=False, threads=1)


def test_the_classes_are_tiles_that_share_no_pixel(tmp_path):
    fetch("demo_classes", tmp_path / "data")
    manifest = checked(tmp_path / "data")
    assert list(Counter(manifest.labels).values()) == [20] * 8
    assert not manifest.warnings
    picture = skimage.data.coffee()
    uses = np.zeros(picture.shape[:2], int)
    for path in Path(tmp_path / "data/coffee").iterdir():
        top, left = (int(part[1:]) for part in path.stem.split("_"))
        window = np.s_[top : top + 100, left : left + 100]
        assert np.array_equal(read_image(path, colour=True), picture[window])
        uses[window] += 1
    assert uses.max() == 1


def test_the_catalogue_is_deterministic_and_has_photos_of_other_works(tmp_path):
    fetch("demo_catalogue", tmp_path / "first")
    write_catalogue(tmp_path / "second")
    manifest = checked(tmp_path / "first")
    assert manifest.digests == checked(tmp_path / "second").digests
    assert manifest.is_catalogue
    assert Counter(manifest.sides) == {"train": 8, "test": 19}
    assert len(set(manifest.labels)) == 11
