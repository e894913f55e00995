"""One HTTP transfer, with timeouts, bounded retries and progress. It resumes where it can."""

import logging
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import requests
from requests.exceptions import ChunkedEncodingError as BrokeOff
from urllib3.exceptions import InvalidHeader, MaxRetryError
from urllib3.util import Retry

from .. import limits
from ..errors import InputError, SourceUnavailable
from ..formats.streams import GZIP_ERRORS, is_gzip, open_unpacked
from ..store.fingerprint import file_sha256, package_versions
from ..store.progress import progress
from .resuming import Partial, validators

TIMEOUT = (10.0, 60.0)
RETRY = Retry(total=4, backoff_factor=0.5, retry_after_max=120)
# With a copy in hand, a site that is down should cost seconds.
QUICK_TIMEOUT = (5.0, 15.0)
QUICK_RETRY = Retry(total=1, retry_after_max=10)
_PASSING_STATUSES = (408, 425, 429, 500, 502, 503, 504)
_CHUNK = 1 << 18
log = logging.getLogger(__name__)


class NotFound(SourceUnavailable):
    """The site answered 404, or 403, which some give for a file that they lack."""

    status = 404


@dataclass(frozen=True)
class Remote:
    name: str
    url: str
    mend: str  # what to do when it cannot be had
    starts: bytes = b""  # a pattern for the start of the unpacked content
    sha256: str = ""  # where the publisher has fixed it
    keep: Callable[[Path, Path, str], object] | None = None  # writes the part worth caching
    md5: str = ""  # where that is the only checksum on record
    pinned: bool = False  # its address names one release, so a copy is never out of date
    extras: tuple[str, ...] = ()  # what `keep` keeps beyond the usual; such a copy is stored apart

    @property
    def shown_url(self) -> str:
        return re.sub(r"//[^/]*@", "//", self.url)


def request(remote: Remote, partial: Partial, known: dict[str, str]) -> dict[str, str]:
    """One retry budget covers connecting, the status, and a body that breaks off midway."""
    budget, timeout = (QUICK_RETRY, QUICK_TIMEOUT) if known else (RETRY, TIMEOUT)
    headers = _own_headers()
    headers |= {h: known[h] for h in ("If-None-Match", "If-Modified-Since") if known.get(h)}
    retry = budget
    while True:
        rest, resumed_at = partial.range_headers(), 0
        try:
            with requests.get(
                remote.url, headers=headers | rest, timeout=timeout, stream=True
            ) as reply:
                if reply.status_code == 304 and known:
                    return known
                if rest and reply.status_code in (206, 416):
                    if not (size := partial.size_if_continued_by(reply)):
                        partial.discard()
                        raise BrokeOff
                    resumed_at = partial.size
                    _receive(remote, reply, partial, size)
                    return {"sha256": file_sha256(partial.path), **partial.validators}
                if reply.status_code != 200:
                    raise requests.HTTPError(response=reply)
                partial.start_anew(reply)
                _receive(remote, reply, partial, _stated_length(reply))
                return {"sha256": file_sha256(partial.path), **validators(reply)}
        except requests.RequestException as error:
            failed = error.response if isinstance(error, requests.HTTPError) else None
            status = failed.status_code if failed is not None else None
            cause = f"HTTP {status}" if status else _cause(error)
            message = f"Cannot download {remote.shown_url} ({cause}).\n{remote.mend}"
            if status in (403, 404):
                absent = NotFound(message)
                absent.status = status
                raise absent from None
            if isinstance(error, ValueError) or (status and status not in _PASSING_STATUSES):
                raise SourceUnavailable(message) from None
            if 0 < resumed_at < partial.size:  # a transfer that gets further each time will end
                retry = budget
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
    return (_stated_length(reply) or None) if reply.status_code == 200 else None


def _stated_length(reply: requests.Response) -> int:
    """Of the file itself; 0 if unknown."""
    length = reply.headers.get("Content-Length", "")
    return int(length) if length.isdecimal() and "Content-Encoding" not in reply.headers else 0


def _own_headers() -> dict[str, str]:
    return {"User-Agent": f"ancut-tcga/{package_versions()['ancut-tcga']}"}


def _cause(error: requests.RequestException) -> str:
    causes = {
        requests.Timeout: "timed out",
        requests.exceptions.SSLError: "its certificate was not accepted",
        BrokeOff: "the transfer broke off",
        requests.ConnectionError: "the connection failed",
    }
    for kind, text in causes.items():
        if isinstance(error, kind):
            return text
    return "a bad URL"


def _receive(remote: Remote, reply: requests.Response, partial: Partial, size: int) -> None:
    """Add the body to what has arrived. `size` is the whole file's, or 0 if it is not stated."""
    _check_size(remote, size)
    done, name = partial.size, remote.shown_url.rpartition("/")[2]
    about = f" ({size / 1e6:.1f} MB)" if size else ""
    if done:
        log.info("Resuming %s%s at %.1f MB", remote.shown_url, about, done / 1e6)
    else:
        log.info("Downloading %s%s", remote.shown_url, about)
    # The length is checked below, as urllib3's own check drops the last bytes that did arrive.
    reply.raw.enforce_content_length = not size
    chunk = b""
    with progress(name, size, done=done, in_bytes=True) as bar, partial.path.open("ab") as file:
        for chunk in reply.iter_content(_CHUNK):
            file.write(chunk)
            bar.advance(len(chunk))
            _check_size(remote, bar.done)
    is_framed = "Content-Length" in reply.headers or "Transfer-Encoding" in reply.headers
    if partial.size != size if size else not (is_framed or _ends_whole(partial.path, chunk)):
        raise BrokeOff


def _ends_whole(path: Path, last_bytes: bytes) -> bool:
    """Where no length is stated, only the content tells a closed connection from the file's end."""
    if not is_gzip(path):
        return last_bytes.endswith(b"\n")
    try:
        with open_unpacked(path) as file:
            while file.read(_CHUNK) and file.tell() <= limits.UNPACKED_BYTES:
                pass
    except GZIP_ERRORS:
        return False
    return True


def _check_size(remote: Remote, size: int) -> None:
    if size > limits.DOWNLOAD_BYTES:
        limit = f"{limits.DOWNLOAD_BYTES / 1e9:g} GB"
        raise InputError(f"{remote.shown_url} is over the download limit of {limit}.")
