"""The descriptors that are made of per-pixel maps: colour, contours, texture, self-similarity."""

import cv2
import numpy as np
import pytest
from skimage import color, data

from siftlab.features.contours import oriented_energy
from siftlab.features.maps import Canvas, cell_means
from siftlab.methods.method import Step

KINDS = ["colour", "contours", "texture", "self_similarity"]


def describe(kind, image, **settings):
    return Step.from_block("features", {"kind": kind, **settings})(image)


def rgb(grey):
    return np.repeat(np.asarray(grey, np.uint8)[..., None], 3, axis=2)


@pytest.fixture(scope="module")
def photo():
    return np.ascontiguousarray(data.astronaut()[100:340:4, 100:420:4])


def test_canvas_is_cielab(photo):
    np.testing.assert_allclose(Canvas.of(photo, 0, 1).lab, color.rgb2lab(photo) / 100, atol=0.025)


@pytest.mark.parametrize(("min_side", "shape"), [(0, (30, 40, 3)), (320, (120, 160, 3))])
def test_canvas_is_enlarged_and_then_shrunk(photo, min_side, shape):
    assert Canvas.of(photo, min_side, 2).lab.shape == shape


def test_patches_are_reported_in_the_images_own_pixels(photo):
    assert describe("colour", photo, min_side=320, patches=[24, 48])["patches"].tolist() == [6, 12]


def test_cell_means_are_weighted_by_triangles():
    maps = np.random.default_rng(0).random((11, 16, 2), np.float32)
    descriptors, centres = cell_means(maps, pitch=3, step=4, cells=2)
    padded, window = np.pad(maps, ((2, 2), (2, 2), (0, 0)), "edge"), np.array([1, 2, 3, 2, 1]) / 9
    corners = [(top, left) for top in (0, 4) for left in (1, 5, 9)]
    expected = [
        [
            np.einsum("y,x,yxc->c", window, window, padded[y : y + 5, x : x + 5])
            for y in (top + 1, top + 4)
            for x in (left + 1, left + 4)
        ]
        for top, left in corners
    ]
    np.testing.assert_allclose(descriptors, np.reshape(expected, (6, 8)), atol=1e-6)
    np.testing.assert_allclose(centres, (np.array(corners)[:, ::-1] + 3) / (16, 11), atol=1e-6)


def test_colour_gives_each_cells_mean_and_deviation():
    stripes = np.tile(np.uint8([[200, 30, 30], [20, 90, 220]]), (24, 12, 1))
    one, other = Canvas.of(stripes, 0, 1).lab[0, :2]
    found = describe("colour", stripes, min_side=0, shrink=1, patches=[24], cells=3)
    middle_cell = found["descriptors"].reshape(9, 6)[4]
    np.testing.assert_allclose(middle_cell, [*(one + other) / 2, *abs(one - other) / 2], atol=1e-4)


def test_self_similarity_compares_a_cell_with_its_rings(photo):
    settings = {"shrink": 2, "patches": [2], "step": 2, "radii": [4, 10], "directions": 4}
    found = describe("self_similarity", photo, min_side=0, cells=1, **settings)
    lab = Canvas.of(photo, 0, 2).lab
    offsets = [(0, 2), (2, 0), (0, -2), (-2, 0), (0, 5), (5, 0), (0, -5), (-5, 0)]
    for y, x in [(0, 0), (12, 17), (28, 36)]:
        others = [
            lab[np.clip(y + down, 0, 29), np.clip(x + right, 0, 39)] for down, right in offsets
        ]
        distances = np.abs(others - lab[y, x]).sum(axis=1)
        expected = np.exp(-distances / (distances.mean() + 0.03))
        np.testing.assert_allclose(found["descriptors"][y * 40 + x], expected, atol=1e-5)


def test_oriented_energy_follows_the_formula():
    maps = np.random.default_rng(0).random((9, 13, 3), np.float32)
    dy, dx = (slope[1:-1, 1:-1, :, None] for slope in np.gradient(maps, axis=(0, 1)))
    angles = np.arange(4) * np.pi / 4
    squares = np.sum((dx * np.cos(angles) + dy * np.sin(angles)) ** 2, axis=2)
    whole = np.sum(dx**2 + dy**2, axis=2)
    expected = np.sqrt(whole) * (squares / whole) ** 2
    np.testing.assert_allclose(oriented_energy(maps)[1:-1, 1:-1], expected, atol=1e-6)


def test_contours_see_an_edge_of_colour_alone_from_either_side():
    image = np.empty((40, 40, 3), np.uint8)
    image[:20], image[20:] = (200, 60, 60), (60, 130, 70)
    assert np.ptp(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)) <= 1
    for picture in image, image[::-1].copy():
        found = describe("contours", picture, min_side=0, shrink=2, patches=[40], cells=1)[
            "descriptors"
        ]
        np.testing.assert_allclose(found, np.sqrt([[0, 1 / 6, 2 / 3, 1 / 6]]), atol=1e-3)


def test_texture_sees_where_stripes_end():
    grey = np.full((64, 64), 120)
    grey[:32] += np.tile([80, 80, -80, -80], 16)
    found = describe("texture", rgb(grey), min_side=0, patches=[32], step=64, cells=1)
    # The energy at 0° changes in the direction of 90°.
    assert np.unravel_index(found["descriptors"].argmax(), (4, 4)) == (0, 2)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("min_side", [0, 300])
@pytest.mark.parametrize("shape", [(1, 1), (16, 16), (16, 300), (131, 17)])
def test_small_flat_and_grey_images_give_finite_descriptors(photo, kind, shape, min_side):
    width = describe(kind, photo, min_side=0)["descriptors"].shape[1]
    for grey in np.zeros(shape), np.full(shape, 255), np.random.default_rng(0).random(shape) * 255:
        found = describe(kind, rgb(grey), min_side=min_side)
        assert found["descriptors"].shape == (len(found["scales"]), width)
        assert found["descriptors"].dtype == found["positions"].dtype == np.float32
        assert np.isfinite(found["descriptors"]).all()
        assert 0 < found["positions"].min() <= found["positions"].max() < 1
        assert set(found["scales"]) == set(range(len(found["patches"])))
