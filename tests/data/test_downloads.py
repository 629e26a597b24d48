"""Downloads are tried against a server on the loopback interface, never a real address."""

import dataclasses
import hashlib
import io
import shutil
import stat
import struct
import tarfile
import threading
import zipfile
import zlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from PIL import Image

from siftlab.data import downloads, transfer
from siftlab.data.archives import unpack
from siftlab.data.downloads import fetch
from siftlab.data.listing import list_data
from siftlab.data.manifest import build_manifest
from siftlab.data.sources import published_sources
from siftlab.errors import InputError

needs_bsdtar = pytest.mark.skipif(not shutil.which("bsdtar"), reason="RAR needs bsdtar")


def jpeg(name):
    noise = np.random.default_rng(list(name.encode())).integers(0, 256, (16, 16), np.uint8)
    buffer = io.BytesIO()
    Image.fromarray(noise).save(buffer, "JPEG")
    return buffer.getvalue()


def images(root, sizes, suffix="jpg"):
    numbered = ((folder, n) for folder, size in sizes.items() for n in range(1, size + 1))
    names = [f"{root}/{folder}/{number:03d}.{suffix}" for folder, number in numbered]
    return {name: jpeg(name) for name in names}


# In the three writers, a member whose content is a string is a link to that path.
def as_zip(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = stat.S_IFLNK << 16 if isinstance(content, str) else 0
            archive.writestr(member, content)
    return buffer.getvalue()


def as_tar(members, link=tarfile.SYMTYPE):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, str):
                member.type, member.linkname = link, content
                archive.addfile(member)
            else:
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def as_rar(members):
    """RAR 4 without compression: no free program writes the format."""

    def block(kind, flags, body=b""):
        header = struct.pack("<BHH", kind, flags, len(body) + 7) + body
        return struct.pack("<H", zlib.crc32(header) & 0xFFFF) + header

    blocks = [b"Rar!\x1a\x07\0", block(0x73, 0, bytes(6))]
    for name, content in members.items():
        mode = stat.S_IFLNK if isinstance(content, str) else stat.S_IFREG
        data = content.encode() if isinstance(content, str) else content
        unix, date, version, stored = 3, 0x40210000, 20, 0x30
        fields = len(data), len(data), unix, zlib.crc32(data), date, version, stored, len(name)
        header = struct.pack("<IIBIIBBHI", *fields, mode | 0o644) + name.encode()
        blocks += [block(0x74, 0x8000, header), data]
    return b"".join([*blocks, block(0x7B, 0x4000)])


PUBLISHED = published_sources()
# The published layouts, with fewer images.
SIZES = {
    "caltech101": {"BACKGROUND_Google": 2, "Faces": 3, "ant": 2},
    "uiuc_sports": {"RockClimbing": 2, "polo": 2, "rowing": 3},
    "museum_paintings": dict.fromkeys(["Reference", "Canon", "Droid", "E63", "Palm"], 2),
}
CALTECH_FILES = images("101_ObjectCategories", SIZES["caltech101"])
CALTECH_FILES["101_ObjectCategories/BACKGROUND_Google/tmp"] = jpeg("a stray file")
CALTECH = as_zip(
    {
        "caltech-101/101_ObjectCategories.tar.gz": as_tar(CALTECH_FILES),
        "caltech-101/Annotations.tar": b"",
        "__MACOSX/caltech-101/._101_ObjectCategories.tar.gz": b"",
    }
)
SPORTS = images("event_img", {"RockClimbing": 2, "polo": 2, "Rowing": 3}, "JPG")
PAINTINGS = images("museum_paintings", SIZES["museum_paintings"])


class Handler(BaseHTTPRequestHandler):
    """Serves `server.files`, after spending one of `server.faults` on each request."""

    def do_GET(self):
        server = self.server
        server.requests.append(self.headers["Range"])
        fault = server.faults.pop(0) if server.faults else None
        body = server.files.get(self.path[1:])
        if body is None or isinstance(fault, int):
            self.send_error(fault or 404)
            return
        is_partial = self.headers["Range"] and fault != "no ranges"
        body = body[int(self.headers["Range"][6:-1]) :] if is_partial else body
        self.send_response(206 if is_partial else 200)
        self.send_header("Content-Type", "text/html" if fault == "page" else "application/x-data")
        if fault != "cut unannounced":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if str(fault).startswith("cut") else body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    """Takes the place of every published address, and moves the cache into `tmp_path`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.requests, server.faults = [], []
        server.files = {"caltech101": CALTECH, "uiuc_sports": as_rar(SPORTS)}
        server.files |= {f"museum_paintings/{name}": data for name, data in PAINTINGS.items()}
        sources = {
            name: dataclasses.replace(
                source,
                url=f"{server.url}/{name}",
                folders=SIZES[name],
                sha256=source.sha256 and hashlib.sha256(CALTECH).hexdigest(),
            )
            for name, source in PUBLISHED.items()
        }
        monkeypatch.setattr(downloads, "published_sources", lambda: sources)
        monkeypatch.setattr(transfer, "RETRY_PAUSES", (0, 0))
        monkeypatch.setenv("SIFTLAB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def class_sizes(data):
    manifest = build_manifest(data, label_from="folder", skip_bad=False, threads=1)
    assert not manifest.warnings
    return Counter(manifest.labels)


def write(root, members):
    for name, content in members.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)


def assert_fails_cleanly(name, cause, tmp_path, **options):
    with pytest.raises(InputError, match=rf"{cause}.*\n.*--config local=PATH"):
        fetch(name, tmp_path / "out/data", **options)
    assert not list((tmp_path / "out").iterdir())
    assert all(path.suffix == ".lock" for path in tmp_path.glob("cache/*/*"))


def test_the_table_holds_the_published_totals():
    totals = {name: (len(s.folders), sum(s.folders.values())) for name, s in PUBLISHED.items()}
    assert totals == {
        "caltech101": (102, 9144),
        "uiuc_sports": (8, 1579),
        "museum_paintings": (5, 455),
    }


@pytest.mark.parametrize("name", ["caltech101", pytest.param("uiuc_sports", marks=needs_bsdtar)])
def test_concurrent_and_later_runs_share_one_download(name, server, tmp_path):
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda run: fetch(name, tmp_path / run), "ab"))
    fetch(name, tmp_path / "a")
    assert class_sizes(tmp_path / "a") == class_sizes(tmp_path / "b") == SIZES[name]
    assert len(server.requests) == 1


def test_a_purged_cache_is_filled_again(tmp_path):
    fetch("caltech101", tmp_path / "data", cache=tmp_path / "own")
    next(tmp_path.glob("own/**/001.jpg")).unlink()
    fetch("caltech101", tmp_path / "data", cache=tmp_path / "own")
    assert class_sizes(tmp_path / "data") == SIZES["caltech101"]


@pytest.mark.parametrize("address", ["museum_paintings/", "mirror.zip"])
def test_the_paintings_are_a_catalogue_with_all_cameras_to_test_on(address, server, tmp_path):
    server.files["mirror.zip"] = as_zip(PAINTINGS)
    fetch("museum_paintings", tmp_path / "data", url=f"{server.url}/{address}")
    for label_from in ("folder", "stem"):
        rows = list_data(tmp_path / "data", label_from).rows
        assert Counter((row.side, row.label) for row in rows) == {
            ("train", "001"): 1,
            ("train", "002"): 1,
            ("test", "001"): 4,
            ("test", "002"): 4,
        }
    photo = tmp_path / "data/test/002/E63/002.jpg"
    assert photo.read_bytes() == PAINTINGS["museum_paintings/E63/002.jpg"]


def test_a_local_copy_of_the_paintings_may_have_other_cameras(tmp_path):
    write(tmp_path, images("copy", {"Reference": 2, "Query": 2}))
    fetch("museum_paintings", tmp_path / "data", local=str(tmp_path / "copy"))
    assert class_sizes(tmp_path / "data") == {"001": 2, "002": 2}


@pytest.mark.parametrize(
    "local",
    [
        "zipped",
        "zipped/caltech-101.zip",
        "unzipped",
        "unzipped/caltech-101/101_ObjectCategories.tar.gz",
        "plain",
        "plain/caltech-101/101_ObjectCategories",
    ],
)
def test_a_local_copy_serves_at_any_level_of_the_layout(local, server, tmp_path):
    write(tmp_path, {"zipped/caltech-101.zip": CALTECH})
    zipfile.ZipFile(io.BytesIO(CALTECH)).extractall(tmp_path / "unzipped")
    write(tmp_path / "plain/caltech-101", CALTECH_FILES)
    fetch("caltech101", tmp_path / "data", local=str(tmp_path / local))
    assert class_sizes(tmp_path / "data") == SIZES["caltech101"]
    assert not server.requests


@pytest.mark.parametrize("faults", [[503, 429], ["cut", "cut"], ["cut", "no ranges"]])
def test_a_passing_fault_is_retried_from_where_it_struck(faults, server, tmp_path):
    body = server.files["large"] = np.random.default_rng(0).bytes(3_000_000)
    server.faults = list(faults)
    transfer.download(f"{server.url}/large", tmp_path / "file", hashlib.sha256(body).hexdigest())
    assert (tmp_path / "file").read_bytes() == body
    assert server.requests[1] == ("bytes=1048576-" if "cut" in faults else None)


@pytest.mark.parametrize(
    ("name", "faults", "cause"),
    [
        ("caltech101", ["cut"] * 3, "the transfer was cut"),
        ("caltech101", [500] * 3, "answered 500"),
        ("caltech101", [404], "answered 404"),
        ("caltech101", ["page"], "web page"),
        ("caltech101", ["cut unannounced"], "wrong checksum"),
        pytest.param("uiuc_sports", ["cut unannounced"], "damaged", marks=needs_bsdtar),
        ("museum_paintings", [None, 404], "Reference/002.jpg: the server answered 404"),
        ("museum_paintings", [None, "cut unannounced"], "Reference/002.jpg: .*cut off"),
    ],
)
def test_a_failed_download_leaves_nothing_and_can_be_repeated(
    name, faults, cause, server, tmp_path
):
    server.faults = list(faults)
    assert_fails_cleanly(name, cause, tmp_path)
    assert len(server.requests) == len(faults)
    fetch(name, tmp_path / "out/data")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<html>Moved</html>", "web page"),
        (b"", "not a zip, tar or RAR"),
        (as_zip(SPORTS)[:-100], "damaged"),
        (as_tar(SPORTS)[:-500], "damaged"),
        (as_zip(PAINTINGS), "does not hold the set's folders"),
        (as_zip(dict(list(SPORTS.items())[:-1])), "rowing has 2 images instead of 3"),
    ],
    ids=["page", "empty", "cut zip", "cut tar", "other set", "incomplete"],
)
def test_a_wrong_archive_is_not_cached(content, cause, server, tmp_path):
    server.files["uiuc_sports"] = content
    assert_fails_cleanly("uiuc_sports", cause, tmp_path)


def test_a_wrong_local_path_is_named(tmp_path):
    assert_fails_cleanly("caltech101", "gone: no such", tmp_path, local=str(tmp_path / "gone"))
    assert_fails_cleanly("caltech101", "does not hold", tmp_path, local=str(tmp_path))


def test_rar_without_its_program_names_it(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert_fails_cleanly("uiuc_sports", "needs the program bsdtar", tmp_path)


@pytest.mark.parametrize(
    "pack",
    [
        as_zip,
        as_tar,
        lambda members: as_tar(members, tarfile.LNKTYPE),
        pytest.param(as_rar, marks=needs_bsdtar),
    ],
    ids=["zip", "tar", "hard links", "rar"],
)
def test_paths_and_links_that_leave_the_folder_are_refused(pack, tmp_path):
    for members in (
        {"a/../../escaped": b"x"},
        {"..\\escaped": b"x"},
        {str(tmp_path / "escaped"): b"x"},
        {"link": str(tmp_path), "link/escaped": b"x"},
    ):
        (tmp_path / "archive").write_bytes(pack(members))
        with pytest.raises(InputError, match="refused"):
            unpack(tmp_path / "archive", tmp_path / "folder")
        assert sorted(path.name for path in tmp_path.rglob("*")) == ["archive", "folder"]


def test_a_folder_of_the_user_is_never_replaced(tmp_path):
    write(tmp_path, {"mine/notes.txt": b"keep"})
    with pytest.raises(InputError, match="not made by siftlab"):
        fetch("caltech101", tmp_path / "mine")
    assert (tmp_path / "mine/notes.txt").read_bytes() == b"keep"


def test_an_unknown_name_gets_the_known_ones(tmp_path):
    with pytest.raises(InputError, match=r"'caltech'.*caltech101.*demo_classes"):
        fetch("caltech", tmp_path / "data")
