"""The one image reader: any file or array becomes an upright uint8 picture."""

import os
import struct
import warnings
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, ImageFile, UnidentifiedImageError
from PIL.JpegImagePlugin import JpegImageFile

from siftlab.arrays import Array
from siftlab.data.pixels import as_picture, finish, shrink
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
_END_OF_JPEG = b"\xff\xd9"

# PIXEL_LIMIT takes the place of Pillow's warning, which starts at 89 megapixels.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def read_image(
    path: str | os.PathLike[str], max_side: int | None = None, colour: bool = False
) -> Array:
    """Read a file as an upright uint8 array: (height, width), or (height, width, 3) in RGB.

    Transparency is flattened on white. An image whose longer side exceeds `max_side` is shrunk
    to it, antialiased. Raises InputError with the file's name and the cause.
    """
    picture, _ = _read(path, os.fspath(path), max_side, colour)
    return finish(picture, max_side, colour)


def prepare_image(
    image: Array | Image.Image, max_side: int | None = None, colour: bool = False
) -> Array:
    """What `read_image` gives, for a PIL image or an array of grey, RGB or RGBA pixels."""
    picture = _upright(image, _orientation(image) if isinstance(image, Image.Image) else 1)
    return finish(picture, max_side, colour)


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
    preview, shorter_side = _read(path, name, max_side=SMALLEST_SIDE, colour=False)
    if shorter_side < SMALLEST_SIDE or _is_flat(finish(preview, None, colour=False)):
        require_content(read_image(path), name)


def _is_flat(image: Array) -> bool:
    channels = np.moveaxis(np.atleast_3d(image), 2, 0)
    return all(np.ptp(channel) <= FLAT_RANGE for channel in channels)


def _read(
    path: str | os.PathLike[str], name: str, max_side: int | None, colour: bool
) -> tuple[Image.Image, int]:
    """The upright picture, perhaps shrunk already, and its shorter side in the file."""
    try:
        # Given a path instead, Pillow maps a grey TIFF into memory and misreads a rotated one.
        with Path(path).open("rb") as file:
            return _decode(file, max_side, colour)
    except Exception as error:  # decoders raise many types on damaged data
        raise InputError(f"{name}: {_cause(error, Path(path))}") from None


def _decode(file: BinaryIO, max_side: int | None, colour: bool) -> tuple[Image.Image, int]:
    source = _open(file)
    width, height = source.size
    if width * height > PIXEL_LIMIT:
        raise Image.DecompressionBombError
    if isinstance(source, JpegImageFile) and _ends_in_padding(source, file):
        raise InputError("cut off: the rest of the file is zeros")
    extent = _reduce_jpeg(source, max_side, colour) if max_side else None
    has_deep_colour = _has_deep_colour(source)  # loading forgets the depth
    orientation = _orientation(source)
    if has_deep_colour:
        picture = _decode_deep_colour(file)
    else:
        picture = shrink(source, max_side, extent) if max_side and extent else source
    return _upright(picture, orientation), min(width, height)


def _reduce_jpeg(source: Image.Image, max_side: int, colour: bool) -> tuple[float, float] | None:
    """Have a large JPEG decoded at a half, quarter or eighth of its size, and return that size."""
    reduction = max(source.size) // max_side
    if reduction < 2 or not isinstance(source, JpegImageFile):
        return None
    at_least = max(1, source.width // reduction), max(1, source.height // reduction)
    draft = source.draft(None if colour else "L", at_least)
    return draft[1][2:] if draft else None


def _open(file: BinaryIO) -> ImageFile.ImageFile:
    """Read the header. The content decides the format, never the file's extension."""
    start = file.read(32)
    if not start:
        raise InputError("the file is empty")
    try:
        if start[4:8] == b"ftyp" and (b"heic" in start or b"heix" in start):
            return _open_heic(file)
        return Image.open(file, formats=_FORMATS)
    except UnidentifiedImageError:
        if start.startswith(b"version https://git-lfs"):
            cause = "a Git LFS pointer, not an image; fetch it with `git lfs pull`"
        elif start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
            cause = "a web page or other markup, not an image"
        else:
            cause = "not an image in a known format, or cut off or damaged"
        raise InputError(cause) from None


def _open_heic(file: BinaryIO) -> ImageFile.ImageFile:
    try:
        import pillow_heif
    except ImportError:
        raise InputError("HEIC needs siftlab[heic]: pip install '.[heic]' in a clone") from None
    pillow_heif.register_heif_opener()
    return Image.open(file, formats=["HEIF"])


def _ends_in_padding(source: JpegImageFile, file: BinaryIO) -> bool:
    """Whether a download reserved the file's full size and stopped. Zeros decode without error."""
    file.seek(-2, os.SEEK_END)
    if any(file.read()):
        return False
    # The metadata may hold a thumbnail, with an end marker of its own.
    file.seek(2 + sum(4 + len(segment) for _, segment in source.applist))
    return _END_OF_JPEG not in file.read()


def _has_deep_colour(source: ImageFile.ImageFile) -> bool:
    if source.mode not in ("RGB", "RGBA"):
        return False
    if source.format != "TIFF":
        return source.format == "PNG" and ";16" in str(source.tile[0].args)
    tags = source.getexif()
    is_deep = bool(np.max(tags[ExifTags.Base.BitsPerSample]) > 8)
    if is_deep and tags.get(ExifTags.Base.PlanarConfiguration) == 2:  # both decoders garble it
        raise InputError("16-bit colour in separate planes; save it interleaved, or as PNG")
    return is_deep


def _decode_deep_colour(file: BinaryIO) -> Image.Image:
    """Pillow keeps the high byte of 16-bit colour, which would leave 12-bit data 16 levels."""
    import cv2

    file.seek(0)
    pixels = cv2.imdecode(np.frombuffer(file.read(), np.uint8), cv2.IMREAD_UNCHANGED)
    if pixels is None:
        raise InputError("its 16-bit colour cannot be decoded")
    return as_picture(pixels[..., [2, 1, 0, 3][: pixels.shape[2]]])


def _orientation(source: Image.Image) -> int:
    """Load the pixels, and return the EXIF orientation that has still to be applied to them."""
    source.load()  # both decoders turn a TIFF as it loads, and Pillow then drops its tag
    try:
        return source.getexif().get(ExifTags.Base.Orientation, 1)
    except (SyntaxError, struct.error):  # damaged metadata leaves the pixels good
        return 1


def _upright(image: Array | Image.Image, orientation: int) -> Image.Image:
    picture = as_picture(image)
    return picture.transpose(_TO_UPRIGHT[orientation]) if orientation in _TO_UPRIGHT else picture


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
