"""Downloads into the cache: checked, retried, and asked for again only when they have changed."""

import hashlib
import json
import logging
import re
import shutil
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import requests
from rich.console import Console
from rich.progress import DownloadColumn, Progress
from urllib3.exceptions import InvalidHeader, MaxRetryError
from urllib3.util import Retry

from .. import limits
from ..cache import Cache, slug
from ..errors import InputError, SourceUnavailable
from ..fingerprint import file_sha256, fingerprint, package_versions
from .streams import GZIP_ERRORS, check_is_data, check_unpacked_size, is_gzip, open_unpacked

TIMEOUT = (10.0, 60.0)
RETRY = Retry(total=4, backoff_factor=0.5, retry_after_max=120)
# With a copy in hand, a site that is down should cost seconds.
QUICK_TIMEOUT = (5.0, 15.0)
QUICK_RETRY = Retry(total=1, retry_after_max=10)
_PASSING_STATUSES = (408, 425, 429, 500, 502, 503, 504)
_LOG_EVERY_SECONDS = 5
log = logging.getLogger(__name__)

Status = Literal["local", "downloaded", "unchanged", "changed", "not checked", "unreachable"]


@dataclass(frozen=True)
class Source:
    """One input. Only its name and content count in cache keys."""

    name: str
    sha256: str
    path: Path = field(compare=False)
    url: str = field(compare=False)
    status: Status = field(compare=False, default="local")
    retrieved: str = field(compare=False, default="")

    @property
    def label(self) -> str:
        """What messages call it."""
        return str(self.path) if self.status == "local" else self.url

    def record(self) -> dict[str, str]:
        return {key: getattr(self, key) for key in ("name", "url", "sha256", "status", "retrieved")}


class NotFound(SourceUnavailable):
    """The site answered that it has no such file."""


@dataclass(frozen=True)
class Remote:
    name: str
    url: str
    mend: str  # what to do when it cannot be had
    starts: bytes = b""  # a pattern for the start of the unpacked content
    sha256: str = ""  # where the publisher has fixed it
    keep: Callable[[Path, Path, str], object] | None = None  # writes the part worth caching

    @property
    def shown_url(self) -> str:
        return re.sub(r"//[^/]*@", "//", self.url)


def local_source(name: str, file: str | Path) -> Source:
    path = Path(file)
    try:
        return Source(name, file_sha256(path), path, path.absolute().as_uri())
    except OSError as error:
        raise InputError(f"Cannot read the {name} file {path}: {error.strerror}.") from None


def fetch(remote: Remote, cache: Cache, offline: bool = False) -> Source:
    """The current file, or the cached copy, marked so, if the site cannot be asked."""
    key = f"{slug(remote.name)}-{fingerprint(remote.url)[:32]}"

    def source(record: dict[str, str], path: Path, status: Status) -> Source:
        url, retrieved = remote.shown_url, record["retrieved"]
        return Source(remote.name, record["sha256"], path, url, status, retrieved)

    with cache.lock(key):
        record_path = cache.find("downloads", key)
        known = json.loads(record_path.read_text()) if record_path else {}
        copy = cache.find("downloads", known["copy"]) if known else None
        if copy and remote.sha256 == known["sha256"]:
            return source(known, copy, "unchanged")
        if offline:
            if copy:
                return source(known, copy, "not checked")
            raise SourceUnavailable(
                f"{remote.shown_url} is not in the cache. Run without --offline."
            )
        try:
            record, path = _download(remote, cache, known if copy else {})
        except SourceUnavailable as error:
            if not copy:
                raise
            cause = str(error).splitlines()[0]
            log.warning("%s Using the copy of %s.", cause, known["retrieved"][:10])
            return source(known, copy, "unreachable")
        cache.store("downloads", key, "json", lambda file: file.write_text(json.dumps(record)))
        stored = path or copy
        assert stored
        if not known:
            return source(record, stored, "downloaded")
        same = record["sha256"] == known["sha256"]
        return source(record, stored, "unchanged" if same else "changed")


def _download(
    remote: Remote, cache: Cache, known: dict[str, str]
) -> tuple[dict[str, str], Path | None]:
    """The file's record, and its new place in the cache unless it is the `known` one."""
    with cache.scratch("downloads") as scratch:
        record = _request(remote, scratch, known)
        if record["sha256"] == known.get("sha256"):
            return known | record, None
        name = f"{slug(remote.name)}-{record['sha256'][:32]}"
        try:
            _check(remote, scratch, record["sha256"])
            path = cache.store("downloads", name, "data", lambda to: _keep(remote, scratch, to))
        except (InputError, *GZIP_ERRORS) as error:
            raise SourceUnavailable(
                f"The download of {remote.shown_url} is unusable: {error}\n{remote.mend}"
            ) from None
    return record | {"copy": name, "retrieved": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"}, path


def _request(remote: Remote, target: Path, known: dict[str, str]) -> dict[str, str]:
    """One retry budget covers connecting, the status, and a body that breaks off midway."""
    retry, timeout = (QUICK_RETRY, QUICK_TIMEOUT) if known else (RETRY, TIMEOUT)
    headers = {"User-Agent": f"ancut-tcga/{package_versions()['ancut-tcga']}"}
    headers |= {h: known[h] for h in ("If-None-Match", "If-Modified-Since") if known.get(h)}
    while True:
        try:
            with requests.get(remote.url, headers=headers, timeout=timeout, stream=True) as reply:
                if reply.status_code == 304 and known:
                    return known
                if reply.status_code != 200:
                    raise requests.HTTPError(response=reply)
                return {"sha256": _receive(remote, reply, target), **_validators(reply)}
        except requests.RequestException as error:
            failed = error.response if isinstance(error, requests.HTTPError) else None
            status = failed.status_code if failed is not None else None
            cause = f"HTTP {status}" if status else _cause(error)
            message = f"Cannot download {remote.shown_url} ({cause}).\n{remote.mend}"
            if status in (403, 404):
                raise NotFound(message) from None
            if isinstance(error, ValueError) or (status and status not in _PASSING_STATUSES):
                raise SourceUnavailable(message) from None
            try:
                retry = retry.increment("GET", remote.shown_url)
                retry.sleep(failed.raw if failed is not None else None)
            except (MaxRetryError, InvalidHeader):
                raise SourceUnavailable(message) from None


def _cause(error: requests.RequestException) -> str:
    causes = {
        requests.Timeout: "timed out",
        requests.exceptions.SSLError: "its certificate was not accepted",
        requests.exceptions.ChunkedEncodingError: "the transfer broke off",
        requests.ConnectionError: "the connection failed",
    }
    return next((text for kind, text in causes.items() if isinstance(error, kind)), "a bad URL")


def _validators(reply: requests.Response) -> dict[str, str]:
    modified = reply.headers.get("Last-Modified", "")
    # A file written in the second of the reply could change again under the same date.
    trusted = modified != reply.headers.get("Date")
    return {
        "If-None-Match": reply.headers.get("ETag", ""),
        "If-Modified-Since": modified if trusted else "",
    }


def _receive(remote: Remote, reply: requests.Response, target: Path) -> str:
    length = reply.headers.get("Content-Length", "")
    total = int(length) if length.isdigit() else 0
    log.info("Downloading %s%s", remote.shown_url, f" ({total / 1e6:.0f} MB)" if total else "")
    digest, logged, chunk = hashlib.sha256(), time.monotonic(), b""
    progress = Progress(
        *Progress.get_default_columns(),
        DownloadColumn(),
        console=Console(stderr=True),
        transient=True,
        disable=not sys.stderr.isatty(),
    )
    with progress, target.open("wb") as file:
        bar = progress.add_task(slug(remote.name), total=total or None)
        _check_size(remote, total)
        for chunk in reply.iter_content(1 << 18):
            file.write(chunk)
            digest.update(chunk)
            _check_size(remote, file.tell())
            progress.advance(bar, len(chunk))
            if time.monotonic() - logged > _LOG_EVERY_SECONDS:
                logged = time.monotonic()
                log.info("%s: %.0f MB so far", remote.name, file.tell() / 1e6)
    unframed = not length and "Transfer-Encoding" not in reply.headers
    if unframed and not is_gzip(target) and not chunk.endswith(b"\n"):
        raise requests.exceptions.ChunkedEncodingError
    return digest.hexdigest()


def _check_size(remote: Remote, size: int) -> None:
    if size > limits.DOWNLOAD_BYTES:
        limit = f"{limits.DOWNLOAD_BYTES / 1e9:g} GB"
        raise InputError(f"{remote.shown_url} is over the download limit of {limit}.")


def _check(remote: Remote, path: Path, sha256: str) -> None:
    with open_unpacked(path) as file:
        head = file.read(1 << 16)
    check_is_data(head, "it")
    if not re.match(remote.starts, head):
        raise InputError(f"it does not look like the {remote.name} file.")
    if not remote.keep:  # which reads the whole file anyway
        check_unpacked_size(path, "it")
    if remote.sha256 and sha256 != remote.sha256:
        raise InputError(f"its SHA-256 is {sha256}, not the published {remote.sha256}.")


def _keep(remote: Remote, downloaded: Path, target: Path) -> None:
    if remote.keep:
        remote.keep(downloaded, target, "it")
    else:
        shutil.move(downloaded, target)
