"""Unpacking zip, tar and RAR archives, with nothing written outside the folder."""

import shutil
import stat
import subprocess
import tarfile
import tempfile
import zipfile
import zlib
from pathlib import Path, PureWindowsPath
from typing import IO

from siftlab.errors import InputError

ARCHIVE_SUFFIXES = (".zip", ".rar", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, NotImplementedError)


def unpack(archive: Path, folder: Path) -> None:
    """Write an archive's files below `folder`. The content decides the format.

    Only plain files are written. Without links, a name alone shows where it leads, so an archive
    that holds a link is refused, as is one with a name that leaves the folder.
    """
    with archive.open("rb") as file:
        start = file.read(64)
    if start.lstrip().startswith(b"<"):
        raise InputError("it is a web page, not an archive")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        if start.startswith(b"PK"):
            _unpack_zip(archive, folder)
        elif start.startswith(b"Rar!"):
            _unpack_rar(archive, folder)
        else:
            with archive.open("rb") as file:
                _unpack_tar(file, folder)
    except _DAMAGE as error:
        raise InputError(f"not a zip, tar or RAR archive, or a damaged one ({error})") from None


def _unpack_zip(archive: Path, folder: Path) -> None:
    with zipfile.ZipFile(archive) as members:
        for member in members.infolist():
            is_link = stat.S_ISLNK(member.external_attr >> 16)
            target = _target(folder, member.filename, is_plain=not is_link)
            if member.flag_bits & 1:
                raise InputError("the archive needs a password")
            if not member.is_dir():
                _write(members.open(member), target)


def _unpack_tar(stream: IO[bytes], folder: Path) -> None:
    with tarfile.open(fileobj=stream, mode="r|*") as members:
        for member in members:
            target = _target(folder, member.name, is_plain=member.isfile() or member.isdir())
            if content := members.extractfile(member):
                _write(content, target)


def _unpack_rar(archive: Path, folder: Path) -> None:
    """bsdtar only translates the archive to tar, so that its names meet the same checks."""
    if shutil.which("bsdtar") is None:
        raise InputError(
            "a RAR archive needs the program bsdtar: `apt install libarchive-tools`, "
            "or `conda install libarchive`"
        )
    with tempfile.TemporaryFile(dir=folder) as translated:
        command = ["bsdtar", "-cPf", "-", "--format", "pax", f"@{archive.absolute()}"]
        done = subprocess.run(command, stdout=translated, stderr=subprocess.PIPE)
        # bsdtar reports some damage to a member without failing.
        if done.returncode or done.stderr:
            complaint = done.stderr.decode(errors="replace").partition("\n")[0]
            raise InputError(f"the RAR archive is damaged or of an unknown kind ({complaint})")
        translated.seek(0)
        _unpack_tar(translated, folder)


def _target(folder: Path, name: str, is_plain: bool) -> Path:
    path = PureWindowsPath(name)  # knows both kinds of slash, and drives
    if path.anchor or ".." in path.parts:
        raise InputError(f"the archive is refused: {name!r} would leave its folder")
    if not is_plain:
        raise InputError(f"the archive is refused: {name!r} is a link or a device")
    return folder.joinpath(*path.parts)


def _write(content: IO[bytes], target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with content, target.open("wb") as file:
        shutil.copyfileobj(content, file)
