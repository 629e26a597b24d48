import cv2
import numpy as np
import pytest
import skimage.data

from siftlab.data.views import simulate_view

PAINTING = skimage.data.astronaut()[::2, ::2]


def test_a_view_depends_on_its_seed_alone():
    painting = PAINTING.copy()
    first, other, again = (simulate_view(painting, seed) for seed in (5, 2**62, 5))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    assert np.array_equal(painting, PAINTING)


@pytest.mark.parametrize(
    ("shape", "side"),
    [((1, 1), 512), ((16, 3000), 800), ((600, 16, 3), 600), ((1200, 900, 3), 800)],
)
def test_any_picture_becomes_a_photo_with_its_own_channels(shape, side):
    view = simulate_view(np.random.default_rng(0).integers(0, 256, shape, np.uint8), 0)
    assert view.dtype == np.uint8
    assert sorted(view.shape[:2]) == [side * 3 // 4, side]
    assert view.shape[2:] == shape[2:]


@pytest.mark.parametrize("seed", range(4))
def test_a_view_shows_the_painting_upright_in_perspective(seed):
    view, sift = simulate_view(PAINTING, seed), cv2.SIFT.create()
    (here, ours), (there, theirs) = (
        sift.detectAndCompute(image, None) for image in (PAINTING, view)
    )
    pairs = cv2.BFMatcher(crossCheck=True).match(ours, theirs)
    ends = np.float32([(here[pair.queryIdx].pt, there[pair.trainIdx].pt) for pair in pairs])
    homography, inliers = cv2.findHomography(ends[:, 0], ends[:, 1], cv2.RANSAC)
    assert inliers.sum() >= 30
    corners = np.float32([[[0, 0], [256, 0], [256, 256], [0, 256]]])
    seen = cv2.perspectiveTransform(corners, homography)[0]
    assert 0.1 < cv2.contourArea(seen, oriented=True) / view[..., 0].size < 1.1
    x, y = seen[1] - seen[0]
    assert abs(np.degrees(np.arctan2(y, x))) < 20
    assert np.abs(seen[0] + seen[2] - seen[1] - seen[3]).max() > 3  # not a parallelogram
