import io
import struct
import sys
import zlib

import cv2
import numpy as np
import pytest
import skimage.data
import tifffile
from PIL import Image

from siftlab.data.images import check_image, prepare_image, read_image, require_content
from siftlab.errors import InputError

RGB = skimage.data.astronaut()[30:222:2, 100:356:2].copy()
GREY = np.rint(RGB @ [0.299, 0.587, 0.114]).astype(np.uint8)
PHOTO = Image.fromarray(RGB)
INK = np.dstack([np.zeros_like(GREY), 255 - GREY])  # the picture only when flattened on white
# The stored pixels of an upright picture, by EXIF orientation.
STORED = {
    1: lambda a: a,
    2: lambda a: a[:, ::-1],
    3: lambda a: a[::-1, ::-1],
    4: lambda a: a[::-1],
    5: lambda a: a.swapaxes(0, 1),
    6: lambda a: np.rot90(a),
    7: lambda a: a[::-1, ::-1].swapaxes(0, 1),
    8: lambda a: np.rot90(a, -1),
}


def encode(image, format, orientation=None, **options):
    image = image if isinstance(image, Image.Image) else Image.fromarray(image)
    if orientation is not None:
        tags = Image.Exif()
        tags[0x0112] = orientation
        options["exif"] = tags.tobytes()
    if format in ("JPEG", "WEBP", "AVIF"):
        options["quality"] = 95
    buffer = io.BytesIO()
    image.save(buffer, format, **options)
    return buffer.getvalue()


def in_bits(pixels, bits):
    return np.rint(pixels / 255 * (2**bits - 1)).astype(np.uint16)


def deep(pixels, suffix):
    return cv2.imencode(suffix, pixels[..., [2, 1, 0, 3][: pixels.shape[2]]])[1].tobytes()


def tiff(pixels, **options):
    buffer = io.BytesIO()
    tifffile.imwrite(buffer, pixels, **options)
    return buffer.getvalue()


def transparent_palette():
    image = Image.frombytes("P", PHOTO.size, GREY.tobytes())
    image.putpalette(bytes(768))
    return encode(image, "PNG", transparency=bytes(range(255, -1, -1)))


def difference(first, second):
    assert first.dtype == np.uint8
    assert first.shape == second.shape
    return np.abs(first.astype(int) - second).mean()


@pytest.fixture
def file_of(tmp_path):
    def write(data, name="picture.jpg"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return write


LOSSLESS = {
    "png": lambda: encode(RGB, "PNG"),
    "grey": lambda: encode(GREY, "PNG"),
    "bmp": lambda: encode(RGB, "BMP"),
    "pgm": lambda: encode(GREY, "PPM"),
    "gif": lambda: encode(GREY, "GIF"),
    "jpeg 2000": lambda: encode(RGB, "JPEG2000"),
    "lzw": lambda: encode(RGB, "TIFF", compression="tiff_lzw"),
    "two pages": lambda: encode(RGB, "TIFF", save_all=True, append_images=[PHOTO.reduce(4)]),
    "cmyk tiff": lambda: encode(PHOTO.convert("CMYK"), "TIFF"),
    "grey 16": lambda: encode(in_bits(GREY, 16), "PNG"),
    "grey 16 big-endian": lambda: tiff(in_bits(GREY, 16), byteorder=">"),
    "grey 12": lambda: encode(in_bits(GREY, 12), "TIFF"),
    "grey 8 in 16": lambda: encode(in_bits(GREY, 8), "PNG"),
    "colour 16": lambda: deep(in_bits(RGB, 16), ".png"),
    "colour 12 png": lambda: deep(in_bits(RGB, 12), ".png"),
    "colour 12 tiff": lambda: tiff(in_bits(RGB, 12)),
    "float": lambda: encode((GREY / 255).astype(np.float32), "TIFF"),
    "grey alpha": lambda: encode(INK, "PNG"),
    "rgba": lambda: encode(INK[..., [0, 0, 0, 1]], "PNG"),
    "rgba 16": lambda: deep(in_bits(INK[..., [0, 0, 0, 1]], 16), ".png"),
    "palette alpha": transparent_palette,
    "damaged exif": lambda: encode(RGB, "PNG", exif=b"Exif\0\0not a directory of tags"),
}
LOSSY = {
    "jpeg": lambda: encode(RGB, "JPEG"),
    "progressive": lambda: encode(RGB, "JPEG", progressive=True),
    "trailing bytes": lambda: encode(RGB, "JPEG") + bytes(500),
    "unset orientation": lambda: encode(RGB, "JPEG", orientation=0),
    "cmyk jpeg": lambda: encode(PHOTO.convert("CMYK"), "JPEG"),
    "mpo": lambda: encode(RGB, "MPO", quality=95, save_all=True, append_images=[PHOTO.reduce(4)]),
    "lab": lambda: encode(PHOTO.convert("LAB"), "TIFF"),
    "palette": lambda: encode(PHOTO.quantize(256), "PNG"),
    "webp": lambda: encode(RGB, "WEBP"),
    "avif": lambda: encode(RGB, "AVIF", speed=10, max_threads=1),
}


@pytest.mark.parametrize("kind", [*LOSSLESS, *LOSSY])
def test_every_kind_of_file_gives_the_same_picture(kind, file_of):
    path = file_of((LOSSLESS | LOSSY)[kind](), "Danaë (1) & {x}.JPG")
    check_image(path, kind)
    assert difference(read_image(path), GREY) < (0.05 if kind in LOSSLESS else 3)
    assert read_image(path, colour=True).shape == RGB.shape


@pytest.mark.parametrize("kind", ["png", "colour 16", "colour 12 png", "colour 12 tiff"])
def test_colour_is_in_rgb_order(kind, file_of):
    assert np.array_equal(read_image(file_of(LOSSLESS[kind]()), colour=True), RGB)


@pytest.mark.parametrize("orientation", STORED)
def test_every_orientation_is_turned_upright(orientation, file_of):
    colour, grey = STORED[orientation](RGB), STORED[orientation](GREY)
    tag = [(0x0112, "H", 1, orientation)]
    for data in (
        encode(colour, "JPEG", orientation),
        encode(colour, "PNG", orientation),
        encode(colour, "WEBP", orientation),
        encode(grey, "TIFF", orientation),
        encode(in_bits(grey, 16), "TIFF", orientation),
        tiff(in_bits(colour, 12), extratags=tag),
    ):
        path = file_of(data)
        assert difference(read_image(path), GREY) < 3
        assert difference(read_image(path, 32), prepare_image(GREY, 32)) < 6
    opened = Image.open(io.BytesIO(encode(grey, "PNG", orientation)))
    assert np.array_equal(prepare_image(opened), GREY)


def test_a_transparent_level_of_16_bit_grey_becomes_white(file_of):
    pixels = np.array([[0, 1000, 65535, 32896]], np.uint16)
    path = file_of(encode(pixels, "PNG", transparency=1000))
    assert read_image(path).tolist() == [[0, 255, 255, 128]]


def test_heic_is_read_with_its_extra(file_of):
    pytest.importorskip("pillow_heif").register_heif_opener()
    path = file_of(encode(STORED[6](RGB), "HEIF", 6, quality=95), "phone.HEIC")
    assert difference(read_image(path), GREY) < 3


def test_heic_without_its_extra_names_it(file_of, monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(InputError, match=r"phone\.HEIC: .*siftlab\[heic\]"):
        read_image(file_of(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "phone.HEIC"))


def test_only_larger_images_shrink_and_without_aliasing():
    assert np.array_equal(prepare_image(GREY, 500), GREY)
    assert prepare_image(GREY, 64).shape == (48, 64)
    assert prepare_image(GREY.T, 64).shape == (64, 48)
    stripes = np.tile(np.array([0, 255], np.uint8), (300, 150))
    assert np.abs(prepare_image(stripes, 100)[:, 2:-2] - 127.5).max() < 8


@pytest.mark.parametrize("size", [(1601, 1203), (801, 808)])
def test_a_large_jpeg_is_decoded_at_reduced_size_to_the_same_picture(size, file_of, monkeypatch):
    large = PHOTO.resize(size)
    path, expected = file_of(encode(large, "JPEG")), prepare_image(large, 100)
    resize, decoded = Image.Image.resize, []
    monkeypatch.setattr(
        Image.Image,
        "resize",
        lambda image, *rest: decoded.append(image.size) or resize(image, *rest),
    )
    assert difference(read_image(path, 100), expected) < 3
    assert decoded == [(-(-size[0] // 8), -(-size[1] // 8))]


@pytest.mark.parametrize("colour", [False, True])
@pytest.mark.parametrize("max_side", [None, 100])
def test_a_file_and_its_pixels_give_the_same_picture(max_side, colour, file_of):
    path = file_of(encode(RGB, "JPEG"))
    with Image.open(path) as image:
        pixels = np.asarray(image)
        opaque = np.dstack([pixels, np.full_like(GREY, 255)])
        for form in (image, pixels, pixels / 255, in_bits(pixels, 16), pixels.tolist(), opaque):
            assert np.array_equal(
                prepare_image(form, max_side, colour), read_image(path, max_side, colour)
            )


@pytest.mark.parametrize(
    "array", [np.zeros(9), np.zeros((3, 20, 20)), np.zeros((0, 4)), np.full((4, 4), np.nan), "a"]
)
def test_an_array_that_is_no_image_is_refused(array):
    with pytest.raises(InputError, match=r"shape|NaN"):
        prepare_image(array)


def half(data):
    return data[: len(data) // 2]


def png_header(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT")


UNREADABLE = {
    "empty": (b"", "empty"),
    "page": (b"\n<!DOCTYPE html><title>404</title>", "web page"),
    "pointer": (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
    "postscript": (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 20 20\n", "not an image"),
    "half zeros": (half(encode(RGB, "JPEG")) + bytes(20_000), "cut off"),
    "cut progressive": (half(encode(RGB, "JPEG", progressive=True)), "cut off"),
    **{
        f"cut {format}": (half(encode(RGB, format)), "cut off")
        for format in ("JPEG", "PNG", "TIFF", "WEBP", "BMP", "GIF")
    },
    "deep planes": (
        tiff(np.moveaxis(in_bits(RGB, 12), 2, 0), photometric="rgb", planarconfig="separate"),
        "separate planes",
    ),
    "past our limit": (png_header(12_000, 11_000), "120 megapixels"),
    "past Pillow's limit": (png_header(60_000, 60_000), "120 megapixels"),
}


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("kind", UNREADABLE)
def test_an_unreadable_file_is_named_with_its_cause(kind, file_of):
    data, cause = UNREADABLE[kind]
    path = file_of(data)
    for read in (read_image, lambda path: check_image(path, path.name)):
        with pytest.raises(InputError, match=rf"picture\.jpg: .*{cause}"):
            read(path)


def test_what_is_not_a_file_is_named(tmp_path):
    (tmp_path / "moved.jpg").symlink_to("gone.jpg")
    (tmp_path / "folder.jpg").mkdir()
    for name, cause in [("moved", "dead link to gone"), ("no", "no such"), ("folder", "directory")]:
        with pytest.raises(InputError, match=rf"{name}\.jpg: .*{cause}"):
            read_image(tmp_path / f"{name}.jpg")


@pytest.mark.parametrize("format", ["PNG", "JPEG"])
@pytest.mark.parametrize(
    ("pixels", "cause"),
    [
        (RGB[:1, :1], "1 x 1"),
        (RGB[:15], "128 x 15"),
        (np.full_like(RGB, 255), "flat"),
        (np.full_like(RGB, (200, 30, 30)), "flat"),
    ],
)
def test_tiny_and_flat_images_hold_nothing_to_describe(pixels, cause, format, file_of):
    path = file_of(encode(pixels, format))
    message = f"a: holds nothing to describe.*{cause}"
    with pytest.raises(InputError, match=message):
        check_image(path, "a")
    image = read_image(path, colour=True)
    with pytest.raises(InputError, match=message):
        require_content(image, "a")


def test_a_patch_and_a_fine_texture_hold_enough(file_of):
    check_image(file_of(encode(RGB[:16, :16], "JPEG")), "patch")
    chequers = (np.indices((64, 64)).sum(axis=0) % 2 * 255).astype(np.uint8)
    check_image(file_of(encode(chequers, "JPEG")), "texture")
