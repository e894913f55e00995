"""The part of a download that has arrived, and asking safely for the rest."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import requests

from ..store.cache import Cache
from ..store.fingerprint import fingerprint

_CONTENT_RANGE = re.compile(r"bytes (\d+)-\d+/(\d+)")


def validators(reply: requests.Response) -> dict[str, str]:
    """The headers that ask whether this file has changed."""
    modified = reply.headers.get("Last-Modified", "")
    # A file written in the second of the reply could change again under the same date.
    trusted = modified != reply.headers.get("Date")
    return {
        "If-None-Match": reply.headers.get("ETag", ""),
        "If-Modified-Since": modified if trusted else "",
    }


class Partial:
    """Bytes are added only to those of the same version of the file."""

    def __init__(self, path: Path, note: Path | None = None) -> None:
        self.path, self._note = path, note  # the note lets a later run go on
        self.validators: dict[str, str] = {}
        if note and note.exists():
            try:
                self.validators = json.loads(note.read_text())
            except ValueError:
                self.discard()

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0

    def range_headers(self) -> dict[str, str]:
        """With If-Range, a site whose file has changed sends the whole new one."""
        if not (self.size and (version := _version(self.validators))):
            return {}
        return {"Range": f"bytes={self.size}-", "If-Range": version, "Accept-Encoding": "identity"}

    def start_anew(self, reply: requests.Response) -> None:
        self.discard()
        # The positions in a body that was compressed for the journey are not the file's.
        if "Content-Encoding" not in reply.headers:
            self.validators = validators(reply)
        if (
            self._note
            and _version(self.validators)
            and reply.headers.get("Accept-Ranges") == "bytes"
        ):
            self._note.write_text(json.dumps(self.validators))

    def size_if_continued_by(self, reply: requests.Response) -> int | None:
        """The whole file's size, if this reply holds just what comes next."""
        if reply.status_code != 206:
            return None
        span = _CONTENT_RANGE.fullmatch(reply.headers.get("Content-Range", ""))
        # Some sites honour Range and ignore If-Range.
        same = all(x in ("", self.validators.get(name)) for name, x in validators(reply).items())
        plain = "Content-Encoding" not in reply.headers
        return int(span[2]) if span and int(span[1]) == self.size and same and plain else None

    def discard(self) -> None:
        self.validators = {}
        for path in filter(None, (self._note, self.path)):
            path.unlink(missing_ok=True)


@contextmanager
def partial_download(cache: Cache, key: str) -> Iterator[Partial]:
    """Under the lock of `key`. What can be resumed outlasts the run, until the cache is pruned."""
    if not cache.is_writable("downloads"):
        with cache.scratch("downloads") as scratch:
            yield Partial(scratch)
        return
    folder = cache.root / "downloads"
    folder.mkdir(parents=True, exist_ok=True)
    path, note = (folder / f".scratch.{fingerprint(key, x)[:32]}.partial" for x in ("data", "note"))
    partial = Partial(path, note)
    try:
        yield partial
    finally:
        if not (note.exists() and partial.size):
            partial.discard()


def _version(known: dict[str, str]) -> str:
    """What If-Range may carry: a strong ETag, or a date where there is no ETag at all."""
    if tag := known.get("If-None-Match", ""):
        return "" if tag.startswith("W/") else tag
    return known.get("If-Modified-Since", "")
