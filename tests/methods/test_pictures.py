import numpy as np
import pytest
from PIL import Image

from siftlab.methods.method import Form
from siftlab.methods.pictures import load_picture, shrink_large
from siftlab.storage import picture_paths, save_pictures


@pytest.mark.parametrize("colour", [False, True])
@pytest.mark.parametrize("shape", [(700, 900, 3), (901, 333), (40, 9001, 3), (9000, 17, 4)])
def test_a_kept_picture_reads_as_its_original_does(tmp_path, shape, colour):
    original, form = str(tmp_path / "large.png"), Form(200, colour)
    Image.fromarray(np.random.default_rng(0).integers(256, size=shape, dtype="u1")).save(original)
    expected = load_picture(form, original)
    ((row, picture),) = shrink_large(form, ["unread", original], [1], threads=1)
    save_pictures(tmp_path / "kept", [(row, picture)])
    unread, path = picture_paths(["unread", original], [tmp_path / "kept"])
    assert unread == "unread" and path != original
    for kept in (picture, path):
        np.testing.assert_array_equal(load_picture(form, kept), expected)


def test_an_image_no_larger_than_its_picture_is_not_kept():
    sources = [np.zeros((50, 50), "u1"), np.zeros((50, 51), "u1")]
    assert [row for row, _ in shrink_large(Form(50, False), sources, [0, 1], threads=1)] == [1]
