"""Simulated phone photos of a painting, for catalogues that hold one image a work."""

import cv2
import numpy as np

from siftlab.arrays import Array

#: The longer side of a view follows the image's, within these bounds.
SMALLEST_VIEW, LARGEST_VIEW = 512, 800


def simulate_view(image: Array, seed: int) -> Array:
    """A visitor's photo of a uint8 grey or RGB picture: framed, askew, dim, blurred and noisy.

    The view is grey or RGB like the picture, and depends on the picture and the seed alone.
    """
    random = np.random.default_rng(seed)
    side = int(np.clip(max(image.shape[:2]), SMALLEST_VIEW, LARGEST_VIEW))
    width, height = (side, side * 3 // 4) if random.random() < 0.7 else (side * 3 // 4, side)
    painting = image if image.ndim == 3 else cv2.cvtColor(image, cv2.COLOR_GRAY2RGB)
    scene = _hang(_frame(painting, random), width, height, random)
    photo = _record(_light(scene, random), random)
    return photo if image.ndim == 3 else cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY)


def _frame(painting: Array, random: np.random.Generator) -> Array:
    """Surround the painting with bands of carved moulding, which attract keypoints of their own."""
    shrink = min(1.0, LARGEST_VIEW / max(painting.shape))
    painting = _resize(painting, shrink)
    height, width = painting.shape[:2]
    band = max(1, round(random.uniform(0.015, 0.05) * np.sqrt(height * width)))
    wood = np.array([1.0, random.uniform(0.7, 0.9), random.uniform(0.3, 0.7)])
    for _ in range(3):
        height, width = height + 2 * band, width + 2 * band
        grain = random.normal(1, random.uniform(0.02, 0.35), (48, 48, 1))
        carving = np.clip(grain * wood * random.uniform(30, 190), 0, 255).astype(np.uint8)
        framed = cv2.resize(carving, (width, height), interpolation=cv2.INTER_LINEAR)
        framed[band:-band, band:-band] = painting
        painting = framed
    return painting


def _hang(framed: Array, width: int, height: int, random: np.random.Generator) -> Array:
    """Put the work on a plain wall, seen from off centre; a close view crops it."""
    fill = random.uniform(0.6, 1.15)
    scale = fill * min(width / framed.shape[1], height / framed.shape[0])
    framed = _resize(framed, scale)  # warping alone would alias
    size = np.array(framed.shape[1::-1])
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * size
    roll = random.normal(0, np.radians(4))
    turn = np.array([[np.cos(roll), np.sin(roll)], [-np.sin(roll), np.cos(roll)]])
    skewed = corners - size / 2 + random.uniform(-0.07, 0.07, (4, 2)) * size
    seen = skewed @ turn + random.uniform(0.43, 0.57, 2) * (width, height)
    homography = cv2.getPerspectiveTransform(corners.astype(np.float32), seen.astype(np.float32))
    wall = random.uniform(90, 220) * random.uniform(0.85, 1, 3)
    return cv2.warpPerspective(framed, homography, (width, height), borderValue=wall.tolist())


def _light(scene: Array, random: np.random.Generator) -> Array:
    """Gallery light: dim, warm and uneven, with a lamp's glare on the varnish."""
    tone = (np.arange(256)[:, None] / 255) ** random.uniform(0.8, 1.5)
    cast = np.array([1.0, random.uniform(0.85, 1), random.uniform(0.65, 1)])
    curve = random.uniform(0, 30) + tone * cast * random.uniform(110, 225)
    scene = cv2.LUT(scene, curve.astype(np.uint8)[:, None])

    # Both fields are smooth, so they are drawn small and enlarged.
    y, x = np.mgrid[0:1:32j, 0:1:32j]
    lamp_x, lamp_y = random.uniform(0.2, 0.8, 2)
    from_lamp = (x - lamp_x) ** 2 + (y - lamp_y) ** 2
    shade = 255 * (1 - random.uniform(0, 0.6) * from_lamp)
    glare = random.uniform(0, 110) * np.exp(-from_lamp / random.uniform(0.05, 0.2) ** 2)
    shade, glare = (
        cv2.resize(np.dstack([field] * 3).astype(np.uint8), scene.shape[1::-1])
        for field in (shade, glare)
    )
    return cv2.add(cv2.multiply(scene, shade, scale=1 / 255), glare)


def _record(scene: Array, random: np.random.Generator) -> Array:
    """A small camera: soft focus, a shaking hand and sensor noise."""
    side = max(scene.shape)
    blur_x, blur_y = random.uniform(0.001, 0.0035, 2) * side
    scene = cv2.GaussianBlur(scene, (0, 0), sigmaX=blur_x, sigmaY=blur_y)
    # A phone's denoising leaves grain that is wider than a pixel.
    grain = random.standard_normal((side // 2, side // 2), np.float32) * random.uniform(1.5, 6)
    noise = cv2.cvtColor(cv2.resize(grain, scene.shape[1::-1]), cv2.COLOR_GRAY2RGB)
    return cv2.add(scene, noise, dtype=cv2.CV_8U)


def _resize(image: Array, scale: float) -> Array:
    size = [max(1, round(length * scale)) for length in image.shape[1::-1]]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
