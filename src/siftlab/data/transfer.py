"""One file over HTTP, with progress, retries and a checksum."""

import hashlib
import math
import sys
import time
from http import HTTPStatus
from pathlib import Path

import requests

from siftlab.errors import InputError
from siftlab.files import atomic_path
from siftlab.parallel import progress

#: Seconds to wait before each further attempt.
RETRY_PAUSES = (1, 4, 15)
_SILENCE_SECONDS = 60
_MEGABYTE = 2**20
_PASSING_REFUSALS = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)


def download(url: str, target: Path, sha256: str = "") -> None:
    """Leave the whole file at `target`, or raise InputError and leave nothing."""
    with atomic_path(target) as scratch:
        for pause in (*RETRY_PAUSES, None):
            try:
                _receive(url, scratch)
                break
            except requests.RequestException as error:
                if pause is None or not _may_pass(error):
                    raise InputError(_cause(error)) from None
                print(f"{url}: {_cause(error)}; trying again in {pause} s", file=sys.stderr)
                time.sleep(pause)
        if sha256:
            with scratch.open("rb") as file:
                found = hashlib.file_digest(file, "sha256").hexdigest()
            if found != sha256:
                raise InputError(f"wrong checksum: sha256 is {found}, not {sha256}")


def _receive(url: str, scratch: Path) -> None:
    """Go on from where an earlier attempt was cut, if the server is able to."""
    headers = {"Accept-Encoding": "identity"}
    if scratch.exists():
        headers["Range"] = f"bytes={scratch.stat().st_size}-"
    with requests.get(url, headers=headers, stream=True, timeout=_SILENCE_SECONDS) as response:
        response.raise_for_status()
        if response.headers.get("Content-Type", "").startswith("text/html"):
            raise InputError("the server sent a web page instead of the file")
        megabytes = math.ceil(int(response.headers.get("Content-Length", 0)) / _MEGABYTE)
        is_rest = response.status_code == HTTPStatus.PARTIAL_CONTENT
        with scratch.open("ab" if is_rest else "wb") as file:
            file.writelines(progress(response.iter_content(_MEGABYTE), "Megabytes", megabytes))


def _may_pass(error: requests.RequestException) -> bool:
    """Whether another attempt could fare better: not with a malformed or a dead address."""
    if error.response is None:
        return not isinstance(error, ValueError)
    return error.response.status_code >= 500 or error.response.status_code in _PASSING_REFUSALS


def _cause(error: requests.RequestException) -> str:
    if error.response is not None:
        return f"the server answered {error.response.status_code} {error.response.reason}"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the transfer was cut"
    if isinstance(error, requests.exceptions.SSLError):
        return "no secure connection to the server"
    if isinstance(error, requests.ConnectionError | requests.Timeout):
        return "no answer from the server"
    return str(error)
