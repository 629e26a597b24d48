import numpy as np
import pytest
from scipy.ndimage import correlate
from skimage import data

from siftlab import InputError, dense_sift
from siftlab.features.dense_sift import describe

PHOTO = data.camera()[60:190:2, 130:290:2]  # flat sky, and a head


def slow_sift(image, centres, patch):
    """The definition, one patch at a time and in double precision."""
    offsets = np.arange(-2, 3)
    gaussian = np.exp(-(offsets[:, None] ** 2 + offsets**2) / (2 * 0.8**2))
    dy, dx = (
        correlate(image / 255, -2 * slope / np.abs(slope).sum(), mode="nearest")
        for slope in np.gradient(gaussian)
    )
    cosines = np.cos(np.arctan2(dy, dx)[..., None] - np.arange(8) * np.pi / 4)
    energy = np.hypot(dx, dy)[..., None] * np.maximum(cosines, 0) ** 9
    cell = patch / 4
    distances = np.abs(np.arange(patch) + 0.5 - (np.arange(4)[:, None] + 0.5) * cell)
    weights = np.maximum(1 - distances / cell, 0)
    for left, top in (centres - (patch - 1) / 2).astype(int):
        window = energy[top : top + patch, left : left + patch]
        raw = np.einsum("ry,cx,yxo->rco", weights, weights, window).ravel()
        if np.linalg.norm(raw) < 1:
            yield np.minimum(raw, 0.2)
        else:
            capped = np.minimum(raw / np.linalg.norm(raw), 0.2)
            yield capped / np.linalg.norm(capped)


@pytest.mark.parametrize(("patch", "step"), [(16, 6), (4, 5), (13, 7), (32, 3), (1, 9), (65, 1)])
def test_descriptors_follow_the_definition(patch, step):
    descriptors, centres = dense_sift(PHOTO, patch, step)
    assert descriptors.dtype == centres.dtype == np.float32
    np.testing.assert_allclose(descriptors, list(slow_sift(PHOTO, centres, patch)), atol=1e-5)


def test_flat_patches_stay_short_and_the_rest_have_unit_length():
    lengths = np.linalg.norm(dense_sift(PHOTO)[0], axis=1)
    assert lengths.min() < 0.3
    assert np.median(lengths) == pytest.approx(1)
    assert not dense_sift(np.full((20, 20), 200, np.uint8))[0].any()


def test_the_grid_is_centred_and_runs_row_by_row():
    centres = dense_sift(np.zeros((22, 26)))[1]
    assert centres.tolist() == [[9.5, 7.5], [15.5, 7.5], [9.5, 13.5], [15.5, 13.5]]


@pytest.mark.parametrize(("dx", "dy", "orientation"), [(1, 0, 0), (1, 1, 1), (0, 1, 2), (-1, 0, 4)])
def test_orientations_turn_from_right_to_down(dx, dy, orientation):
    y, x = np.mgrid[:16, :16]
    descriptor = dense_sift(0.5 + (dx * x + dy * y) / 100)[0].reshape(16, 8)
    assert (descriptor.argmax(axis=1) == orientation).all()


@pytest.mark.parametrize("shape", [(15, 100), (100, 15), (0, 0)])
def test_an_image_smaller_than_a_patch_has_no_descriptors(shape):
    descriptors, centres = dense_sift(np.zeros(shape, np.uint8))
    assert (descriptors.shape, centres.shape) == ((0, 128), (0, 2))


def test_dtype_and_layout_do_not_matter():
    frozen = np.float32(PHOTO / 255)
    frozen.flags.writeable = False
    for image in (PHOTO / 255, np.asfortranarray(PHOTO), frozen):
        np.testing.assert_allclose(dense_sift(image)[0], dense_sift(PHOTO)[0], atol=1e-5)


def test_describe_stacks_the_scales_that_fit():
    features = describe(PHOTO, patches=[16, 70, 24], step=6, root=False)
    assert features["patches"].tolist() == [16, 70, 24]
    for scale, patch in enumerate(features["patches"]):
        descriptors, centres = dense_sift(PHOTO, patch)
        chosen = features["scales"] == scale
        np.testing.assert_array_equal(features["descriptors"][chosen], descriptors)
        np.testing.assert_allclose(features["positions"][chosen], (centres + 0.5) / (80, 65), 1e-6)


def test_rootsift_keeps_each_length():
    plain = dense_sift(PHOTO)[0]
    lengths = np.linalg.norm(plain, axis=1, keepdims=True)
    rooted = describe(PHOTO, patches=[16], step=6, root=True)["descriptors"]
    expected = np.sqrt(plain / plain.sum(axis=1, keepdims=True)) * lengths
    np.testing.assert_allclose(rooted, expected, atol=1e-6)
    assert not describe(PHOTO * 0, patches=[16], step=6, root=True)["descriptors"].any()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((np.zeros((20, 20, 3), np.uint8),), "image: expected grey"),
        ((PHOTO.astype(np.uint16),), "image: expected uint8"),
        ((PHOTO.astype(float),), r"image: floats must lie in \[0, 1\]"),
        ((np.full((20, 20), np.nan),), "image: floats must lie"),
        ((PHOTO, 0), "patch: 0"),
        ((PHOTO, 16, 2.5), "step: 2.5"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        dense_sift(*arguments)
