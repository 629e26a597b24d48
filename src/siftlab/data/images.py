"""The one image reader: any file or array becomes an upright uint8 picture."""

import os
import warnings
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from siftlab.arrays import Array
from siftlab.data.pixels import as_picture, finish
from siftlab.errors import InputError

#: Larger images are refused from their header. A phone's 108-megapixel photo passes.
PIXEL_LIMIT = 120_000_000
#: The side of a SIFT patch.
SMALLEST_SIDE = 16
#: A picture whose grey levels span no more than this is flat, but for rounding.
FLAT_RANGE = 2

# Named, because Pillow would otherwise hand some files (EPS) to other programs.
_FORMATS = ("JPEG", "PNG", "BMP", "GIF", "PPM", "TIFF", "WEBP", "AVIF", "JPEG2000")
_TO_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

# PIXEL_LIMIT takes the place of Pillow's warning, which starts at 89 megapixels.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def read_image(
    path: str | os.PathLike[str], max_side: int | None = None, colour: bool = False
) -> Array:
    """Read a file as an upright uint8 array: (height, width), or (height, width, 3) in RGB.

    Transparency is flattened on white. An image whose longer side exceeds `max_side` is shrunk
    to it, antialiased. Raises InputError with the file's name and the cause.
    """
    picture, full_size = _read(path, os.fspath(path), max_side, colour)
    return finish(picture, full_size, max_side, colour)


def prepare_image(
    image: Array | Image.Image, max_side: int | None = None, colour: bool = False
) -> Array:
    """What `read_image` gives, for a PIL image or an array of grey, RGB or RGBA pixels."""
    picture = _upright(image, image) if isinstance(image, Image.Image) else as_picture(image)
    return finish(picture, picture.size, max_side, colour)


def require_content(image: Array, name: str) -> None:
    """Raise InputError for an image that is smaller than a patch, or flat."""
    height, width = image.shape[:2]
    if min(height, width) < SMALLEST_SIDE:
        raise InputError(
            f"{name}: holds nothing to describe: {width} x {height} pixels is too small "
            f"(each side needs {SMALLEST_SIDE})"
        )
    if _is_flat(image):
        raise InputError(f"{name}: holds nothing to describe: it is one flat colour")


def check_image(path: str | os.PathLike[str], name: str) -> None:
    """Raise what `read_image` and `require_content` would, at less cost.

    A JPEG decoded at an eighth of its size still has all of its data parsed. Only one that looks
    flat at that size, as a fine texture may, is decoded in full.
    """
    picture, full_size = _read(path, name, max_side=1, colour=False)
    preview = finish(picture, full_size, None, colour=False)
    if min(full_size) < SMALLEST_SIDE or _is_flat(preview):
        require_content(read_image(path), name)


def _is_flat(image: Array) -> bool:
    channels = np.moveaxis(np.atleast_3d(image), 2, 0)
    return all(np.ptp(channel) <= FLAT_RANGE for channel in channels)


def _read(
    path: str | os.PathLike[str], name: str, max_side: int | None, colour: bool
) -> tuple[Image.Image, tuple[int, int]]:
    """The upright picture, perhaps reduced towards `max_side`, and the size it has in the file."""
    try:
        # Given a path instead, Pillow maps a grey TIFF into memory and misreads a rotated one.
        with Path(path).open("rb") as file:
            return _decode(file, max_side, colour)
    except Exception as error:  # decoders raise many types on damaged data
        raise InputError(f"{name}: {_cause(error, Path(path))}") from None


def _decode(
    file: BinaryIO, max_side: int | None, colour: bool
) -> tuple[Image.Image, tuple[int, int]]:
    source = _open(file)
    width, height = source.size
    if width * height > PIXEL_LIMIT:
        raise Image.DecompressionBombError
    if max_side and max(width, height) >= 2 * max_side:
        reduction = max(width, height) // max_side
        at_least = max(1, width // reduction), max(1, height // reduction)
        source.draft(None if colour else "L", at_least)
    has_deep_colour = source.mode in ("RGB", "RGBA") and any(
        ";16" in str(tile.args) for tile in source.tile if source.format in ("PNG", "TIFF")
    )
    source.load()
    picture = _decode_deep_colour(file) if has_deep_colour else source
    return _upright(picture, source), (width, height)


def _open(file: BinaryIO) -> Image.Image:
    """Read the header. The content decides the format, never the file's extension."""
    start = file.read(32)
    if not start:
        raise InputError("the file is empty")
    if start[4:8] == b"ftyp" and (b"heic" in start or b"heix" in start):
        return _open_heic(file)
    try:
        return Image.open(file, formats=_FORMATS)
    except UnidentifiedImageError:
        if start.startswith(b"version https://git-lfs"):
            cause = "a Git LFS pointer, not an image; fetch it with `git lfs pull`"
        elif start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
            cause = "a web page or other markup, not an image"
        else:
            cause = "not an image in a known format, or cut off or damaged"
        raise InputError(cause) from None


def _open_heic(file: BinaryIO) -> Image.Image:
    try:
        import pillow_heif
    except ImportError:
        raise InputError("HEIC needs the extra `heic`: pip install 'siftlab[heic]'") from None
    pillow_heif.register_heif_opener()
    return Image.open(file, formats=["HEIF"])


def _decode_deep_colour(file: BinaryIO) -> Image.Image:
    """Pillow keeps the high byte of 16-bit colour, which would leave 12-bit data 16 levels."""
    import cv2

    file.seek(0)
    pixels = cv2.imdecode(np.frombuffer(file.read(), np.uint8), cv2.IMREAD_UNCHANGED)
    if pixels is None:
        raise InputError("its 16-bit colour cannot be decoded")
    return as_picture(pixels[..., [2, 1, 0, 3][: pixels.shape[2]]])


def _upright(picture: Image.Image, source: Image.Image) -> Image.Image:
    """`picture` in 8 bits a channel, turned as the EXIF data of `source` asks."""
    source.load()  # a TIFF is turned as it loads, and then drops its tag
    turn = _TO_UPRIGHT.get(source.getexif().get(ExifTags.Base.Orientation, 1))
    picture = as_picture(picture)
    return picture if turn is None else picture.transpose(turn)


def _cause(error: Exception, path: Path) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, Image.DecompressionBombError):
        return f"larger than the limit of {PIXEL_LIMIT // 1_000_000} megapixels"
    if isinstance(error, FileNotFoundError):
        return f"a dead link to {path.readlink()}" if path.is_symlink() else "no such file"
    if isinstance(error, OSError) and error.strerror:
        return f"cannot be read: {error.strerror.lower()}"
    return f"cut off or damaged ({str(error).strip() or type(error).__name__})"
