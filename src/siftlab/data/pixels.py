"""Pixels of any depth, colour space and size, brought to 8-bit grey or RGB."""

import numpy as np
from PIL import Image

from siftlab.arrays import Array
from siftlab.errors import InputError

# Cameras and microscopes store these depths in 16-bit files, without saying which.
_SENSOR_BITS = (8, 10, 12, 14, 16)


def as_picture(image: Array | Image.Image) -> Image.Image:
    """A PIL image of at most 8 bits a channel."""
    if not isinstance(image, Image.Image):
        return _from_array(np.asarray(image))
    if not image.mode.startswith(("I", "F")):
        return image
    pixels = np.asarray(image)
    levels = _to_uint8(pixels)
    if "transparency" in image.info:
        levels[pixels == image.info["transparency"]] = 255
    return Image.fromarray(levels)


def finish(picture: Image.Image, max_side: int | None, colour: bool) -> Array:
    """Flatten on white, convert and shrink."""
    if max_side is not None and max_side < 1:
        raise InputError(f"max_side must be at least 1, not {max_side}")
    if picture.has_transparency_data:
        white = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(white, picture.convert("RGBA"))
    elif picture.mode == "LAB":
        picture = picture.convert("RGB")  # Pillow has no direct way from Lab to grey
    mode = "RGB" if colour else "L"
    if picture.mode != mode:
        picture = picture.convert(mode)
    if max_side is not None and max(picture.size) > max_side:
        picture = shrink(picture, max_side, picture.size)
    return np.array(picture)


def shrink(picture: Image.Image, max_side: int, extent: tuple[float, float]) -> Image.Image:
    """Antialiased. `extent` is the size before a decoder rounded it up to whole pixels."""
    width, height = (max(1, round(side * max_side / max(extent))) for side in extent)
    return picture.resize((width, height), Image.Resampling.BICUBIC, (0, 0, *extent))


def _from_array(pixels: Array) -> Image.Image:
    is_shaped = pixels.ndim == 2 or (pixels.ndim == 3 and pixels.shape[2] <= 4)
    if not is_shaped or pixels.size == 0 or pixels.dtype.kind not in "buif":
        raise InputError(
            "an image is an array of numbers of shape (height, width) or (height, width, 1 to 4), "
            f"not {pixels.dtype} of shape {pixels.shape}"
        )
    if pixels.ndim == 3 and pixels.shape[2] == 1:
        pixels = pixels[..., 0]
    if pixels.ndim == 3 and pixels.shape[2] in (2, 4):
        # Opacity may fill 16 bits where the colours fill 12.
        return Image.fromarray(np.dstack([_to_uint8(pixels[..., :-1]), _to_uint8(pixels[..., -1])]))
    return Image.fromarray(_to_uint8(pixels))


def _to_uint8(pixels: Array) -> Array:
    """Map black..white to 0..255.

    White is 1 for floats, and for integers the top of the smallest sensor depth that holds them.
    Values beyond that range widen it.
    """
    if pixels.dtype == np.uint8:
        return pixels
    lowest, highest = float(pixels.min()), float(pixels.max())
    if not np.isfinite([lowest, highest]).all():
        raise InputError("the image holds NaN or infinite values")
    tops = [2**bits - 1 for bits in _SENSOR_BITS] if pixels.dtype.kind in "ui" else [1]
    white = next((top for top in tops if top >= highest), highest)
    black = min(lowest, 0.0)
    return np.rint((pixels.astype(np.float32) - black) * (255 / (white - black))).astype(np.uint8)
