"""Bytes from a file, gzipped or not, within a limit."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

from isal import igzip, isal_zlib

from .. import limits
from ..errors import InputError

GZIP_ERRORS: tuple[Any, ...] = (EOFError, igzip.BadGzipFile, isal_zlib.error)
_CHUNK = 1 << 22


def is_gzip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def open_unpacked(path: Path) -> IO[bytes]:
    return cast(IO[bytes], igzip.open(path) if is_gzip(path) else path.open("rb"))


@contextmanager
def unpacked(path: Path, label: str) -> Iterator[IO[bytes]]:
    """As `open_unpacked`, with an InputError for damage that reading comes upon."""
    try:
        with open_unpacked(path) as file:
            yield file
    except GZIP_ERRORS as error:
        raise InputError(f"{label} is a damaged gzip file ({error}). Get it again.") from None


def read_bytes(path: Path, label: str) -> bytes:
    check_size(path.stat().st_size, label)
    with unpacked(path, label) as file:
        if is_gzip(path):
            check_unpacked_size(path, label)
        return file.read()


def check_unpacked_size(path: Path, label: str) -> None:
    """Read to the end without keeping anything, which also verifies gzip's checksum."""
    with open_unpacked(path) as file:
        while file.read(_CHUNK):
            check_size(file.tell(), label)


def check_size(size: int, label: str) -> None:
    if size > limits.TABLE_BYTES:
        limit = f"{limits.TABLE_BYTES / 1e9:g} GB"
        raise InputError(f"{label} is over the limit of {limit} for one table. Pass a subset.")


def check_is_data(content: bytes, label: str) -> None:
    """Refuse what is often found in the place of a data file."""
    head = content[:4096].removeprefix(b"\xef\xbb\xbf").lstrip()
    if not head and not content.strip(b"\xef\xbb\xbf \t\r\n"):
        raise InputError(f"{label} is empty.")
    if head.startswith(b"version https://git-lfs"):
        raise InputError(f"{label} is a Git LFS pointer, not data. Fetch it with `git lfs pull`.")
    if re.match(rb"(?i)<(!doctype|html|head|body|\?xml)", head):
        raise InputError(f"{label} is a web page, not data.")
