"""Pictures made of users' images: patches, graphs, matches and votes. None holds any text."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from siftlab.arrays import Array, Arrays

SIDE = 480  # of a panel, at most
_MATCH_HEIGHT = 360  # which photos of either orientation reach
_GAP = 12
_FINER = 2  # Pillow draws jagged lines, so they are drawn larger and then shrunk
_PATCH = 32
_MOST_LINES = 60
_MOST_BOXES = 12
_FOR, _AGAINST, _LINE = (232, 89, 12), (28, 126, 214), (255, 212, 59)
_REGIONS = np.array(
    [
        (255, 107, 107), (77, 171, 247), (105, 219, 124), (255, 212, 59), (218, 119, 242),
        (59, 201, 219), (255, 146, 43), (169, 227, 75), (247, 131, 172), (145, 167, 255),
    ],
    np.uint8,
)  # fmt: skip


def side_by_side(panels: Sequence[Image.Image], gap: int = _GAP) -> Image.Image:
    height = max(panel.height for panel in panels)
    width = sum(panel.width + gap for panel in panels) - gap
    whole, left = Image.new("RGB", (width, height), "white"), 0
    for panel in panels:
        whole.paste(panel, (left, (height - panel.height) // 2))
        left += panel.width + gap
    return whole


def _panel(picture: Array, scale: int = 1, tallest: int = SIDE) -> Image.Image:
    image = Image.fromarray(picture).convert("RGB")
    factor = min(SIDE / image.width, tallest / image.height)
    width, height = (scale * max(1, round(side * factor)) for side in image.size)
    return image.resize((width, height), Image.Resampling.BICUBIC)


def cut_patch(picture: Array, x: float, y: float, side: float) -> Image.Image:
    """The square of `side` pixels whose centre lies at these fractions of the picture."""
    left, top = round(x * picture.shape[1] - side / 2), round(y * picture.shape[0] - side / 2)
    patch = Image.fromarray(picture).crop((left, top, left + round(side), top + round(side)))
    return patch.resize((_PATCH, _PATCH), Image.Resampling.BICUBIC)


def mosaic(patches: Sequence[Image.Image], columns: int = 32) -> Image.Image:
    """The patches at full contrast, as SIFT takes them, in order of their main direction."""
    pitch, columns = _PATCH + 2, min(columns, len(patches))
    rows = -(-len(patches) // columns)
    whole = Image.new("RGB", (columns * pitch - 2, rows * pitch - 2), "white")
    for at, patch in enumerate(sorted(patches, key=_direction)):
        whole.paste(_stretched(patch), (at // rows * pitch, at % rows * pitch))
    return whole


def _stretched(patch: Image.Image) -> Image.Image:
    """Stretch the brightness and leave the colour, which would otherwise burn out."""
    brightness, *colour = patch.convert("YCbCr").split()
    return Image.merge("YCbCr", [ImageOps.autocontrast(brightness), *colour]).convert("RGB")


def _direction(patch: Image.Image) -> float:
    """Twice the angle of the gradients, so that opposite ones agree."""
    down, right = np.gradient(np.asarray(patch.convert("L"), float))
    return float(np.angle(((right + 1j * down) ** 2).sum()))


def draw_graph(picture: Array, graph: Arrays, joined: Array) -> Image.Image:
    """The image, its regions with their adjacency graph, and its keypoints with their edges."""
    plain = _panel(picture, _FINER)
    panels = [plain, _draw_regions(plain, graph), _draw_leaves(plain, graph, joined)]
    return side_by_side([panel.reduce(_FINER) for panel in panels])


def _draw_regions(plain: Image.Image, graph: Arrays) -> Image.Image:
    regions = graph["region_map"]
    colours = Image.fromarray(_REGIONS[regions % len(_REGIONS)])
    panel = Image.blend(plain, colours.resize(plain.size, Image.Resampling.BILINEAR), 0.6)
    centres = {}
    for region in np.unique(regions).tolist():
        inside = np.argwhere(regions == region)[:, ::-1]
        # A ring's mean lies outside it, so take the region's own pixel that is nearest.
        nearest = inside[np.square(inside - inside.mean(axis=0)).sum(axis=1).argmin()]
        centres[region] = tuple((nearest + 0.5) / regions.shape[::-1] * plain.size)
    pen = ImageDraw.Draw(panel)
    for one, other in graph["region_edges"].tolist():
        pen.line([centres[one], centres[other]], "white", 4)
    for region, centre in centres.items():
        pen.circle(centre, 14, tuple(_REGIONS[region % len(_REGIONS)]), "white", 4)
    return panel


def _draw_leaves(plain: Image.Image, graph: Arrays, joined: Array) -> Image.Image:
    panel = plain.convert("L").point(lambda level: level * 0.45).convert("RGB")
    points = list(map(tuple, ((graph["positions"] + 0.5) / graph["size"] * plain.size).tolist()))
    colours = _REGIONS[graph["regions"] % len(_REGIONS)].tolist()
    pen = ImageDraw.Draw(panel, "RGBA")
    for one, other in np.argwhere(np.triu(joined)).tolist():
        pen.line([points[one], points[other]], (*colours[one], 110), 1)
    for point, colour in zip(points, colours, strict=True):
        pen.circle(point, 4, tuple(colour))
    return panel


def draw_matches(photo: Array, reference: Array, matches: Arrays) -> Image.Image:
    """A line for each of the matches that add most to the kernel; fainter where one adds less."""
    left, right = (_panel(picture, _FINER, _MATCH_HEIGHT) for picture in (photo, reference))
    gap = _GAP * _FINER
    whole = side_by_side([left, right], gap)
    starts = matches["photo"] * left.size + (0, (whole.height - left.height) // 2)
    ends = matches["reference"] * right.size
    ends += (left.width + gap, (whole.height - right.height) // 2)
    shares, pen = matches["shares"], ImageDraw.Draw(whole, "RGBA")
    for at in np.argsort(shares)[-_MOST_LINES:]:
        if shares[at] > 0:
            opacity = round(50 + 160 * shares[at] / shares.max())
            pen.line([tuple(starts[at]), tuple(ends[at])], (*_LINE, opacity), 3)
            for point in starts[at], ends[at]:
                pen.circle(tuple(point), 6, (*_FOR, opacity + 45), (255, 255, 255, opacity), 2)
    return whole.reduce(_FINER)


def heat_map(boxes: Array, values: Array, size: tuple[int, int]) -> Array:
    """Each value spread evenly over its box, so that the map has the same sum as the values."""
    left, top, right, bottom = np.clip(np.rint(boxes * (size * 2)), 0, size * 2).astype(int).T
    density = values / np.maximum((right - left) * (bottom - top), 1)
    corners = np.zeros((size[1] + 1, size[0] + 1))
    for rows, columns, sign in (
        (top, left, 1),
        (top, right, -1),
        (bottom, left, -1),
        (bottom, right, 1),
    ):
        np.add.at(corners, (rows, columns), sign * density)
    return corners.cumsum(axis=0).cumsum(axis=1)[:-1, :-1]


def draw_shares(picture: Array, boxes: Array, values: Array) -> Image.Image:
    """The image with its strongest parts boxed, and a map: orange for the class, blue against."""
    plain = _panel(picture)
    heat = heat_map(boxes, values, plain.size)
    strength = 0.9 * np.abs(heat)[..., None] / (np.abs(heat).max() or 1)
    faded = 130 + 0.49 * np.asarray(plain.convert("L"))[..., None]
    tinted = faded + strength * (np.where(heat[..., None] > 0, _FOR, _AGAINST) - faded)
    pen = ImageDraw.Draw(plain)
    for at in np.argsort(values)[-min(_MOST_BOXES, len(values) // 8 + 1) :]:
        if values[at] > 0:
            pen.rectangle((boxes[at] * (plain.size * 2)).tolist(), outline=_FOR, width=2)
    return side_by_side([plain, Image.fromarray(tinted.astype(np.uint8))])
