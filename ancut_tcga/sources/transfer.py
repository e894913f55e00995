"""One HTTP transfer, with timeouts, bounded retries and progress."""

import hashlib
import logging
import re
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import requests
from rich.console import Console
from rich.progress import DownloadColumn, Progress
from urllib3.exceptions import InvalidHeader, MaxRetryError
from urllib3.util import Retry

from .. import limits
from ..errors import InputError, SourceUnavailable
from ..formats.streams import is_gzip
from ..store.cache import slug
from ..store.fingerprint import package_versions

TIMEOUT = (10.0, 60.0)
RETRY = Retry(total=4, backoff_factor=0.5, retry_after_max=120)
# With a copy in hand, a site that is down should cost seconds.
QUICK_TIMEOUT = (5.0, 15.0)
QUICK_RETRY = Retry(total=1, retry_after_max=10)
_PASSING_STATUSES = (408, 425, 429, 500, 502, 503, 504)
_LOG_EVERY_SECONDS = 5
log = logging.getLogger(__name__)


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
    md5: str = ""  # where that is the only checksum on record

    @property
    def shown_url(self) -> str:
        return re.sub(r"//[^/]*@", "//", self.url)


def request(remote: Remote, target: Path, known: dict[str, str]) -> dict[str, str]:
    """One retry budget covers connecting, the status, and a body that breaks off midway."""
    retry, timeout = (QUICK_RETRY, QUICK_TIMEOUT) if known else (RETRY, TIMEOUT)
    headers = _own_headers()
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


def stated_size(remote: Remote) -> int | None:
    """The file's size in bytes, if the site tells it at the first asking."""
    try:
        reply = requests.head(
            remote.url, headers=_own_headers(), timeout=QUICK_TIMEOUT, allow_redirects=True
        )
    except requests.RequestException:
        return None
    length = reply.headers.get("Content-Length", "")
    return int(length) if reply.status_code == 200 and length.isdigit() else None


def _own_headers() -> dict[str, str]:
    return {"User-Agent": f"ancut-tcga/{package_versions()['ancut-tcga']}"}


def _cause(error: requests.RequestException) -> str:
    causes = {
        requests.Timeout: "timed out",
        requests.exceptions.SSLError: "its certificate was not accepted",
        requests.exceptions.ChunkedEncodingError: "the transfer broke off",
        requests.ConnectionError: "the connection failed",
    }
    for kind, text in causes.items():
        if isinstance(error, kind):
            return text
    return "a bad URL"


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
    log.info("Downloading %s%s", remote.shown_url, f" ({total / 1e6:.1f} MB)" if total else "")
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
