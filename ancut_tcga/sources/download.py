"""Downloads into the cache: checked, and asked for again only when they have changed."""

import hashlib
import json
import logging
import re
import shutil
from datetime import UTC, datetime
from pathlib import Path

from ..errors import InputError, SourceUnavailable
from ..formats.source import InputFile, Status
from ..formats.streams import GZIP_ERRORS, check_is_data, check_unpacked_size, open_unpacked
from ..store.cache import Cache, slug
from ..store.fingerprint import fingerprint
from .resuming import partial_download
from .transfer import Remote, request

log = logging.getLogger(__name__)


def fetch(remote: Remote, cache: Cache, offline: bool = False) -> InputFile:
    """The current file, or the cached copy, marked so, if the site cannot be asked."""
    key = _key(remote)

    def source(record: dict[str, str], path: Path, status: Status) -> InputFile:
        url, retrieved = remote.shown_url, record["retrieved"]
        return InputFile(remote.name, record["sha256"], path, url, status, retrieved)

    with cache.lock(key):
        record_path = cache.find("downloads", key)
        known = json.loads(record_path.read_text()) if record_path else {}
        copy = cache.find("downloads", known["copy"]) if known else None
        if copy and (remote.pinned or remote.md5 or remote.sha256 == known["sha256"]):
            return source(known, copy, "unchanged")
        if offline:
            if copy:
                return source(known, copy, "not checked")
            extras = f" with its {' and '.join(remote.extras)}" if remote.extras else ""
            raise SourceUnavailable(
                f"{remote.shown_url} is not in the cache{extras}. Run without --offline."
            )
        try:
            record, path = _download(remote, cache, known if copy else {})
        except SourceUnavailable as error:
            if not copy:
                raise
            cause = str(error).splitlines()[0]
            log.warning("%s Using the copy of %s.", cause, known["retrieved"][:10])
            return source(known, copy, "unreachable")
        if cache.is_writable("downloads"):
            cache.store("downloads", key, "json", lambda file: file.write_text(json.dumps(record)))
        stored = path or copy
        assert stored
        if not known:
            return source(record, stored, "downloaded")
        same = record["sha256"] == known["sha256"]
        return source(record, stored, "unchanged" if same else "changed")


def is_cached(remote: Remote, cache: Cache) -> bool:
    """Whether it was fetched before. The copy's checksum is not verified, which would be slow."""
    if not (record := cache.find("downloads", _key(remote))):
        return False
    copy = json.loads(record.read_text())["copy"]
    return any(record.parent.glob(f"{copy}.*"))


def _key(remote: Remote) -> str:
    return f"{_stem(remote)}-{fingerprint(remote.url)[:32]}"


def _stem(remote: Remote) -> str:
    return slug(" ".join([remote.name, *remote.extras]))


def _download(
    remote: Remote, cache: Cache, known: dict[str, str]
) -> tuple[dict[str, str], Path | None]:
    """The file's record, and its new place in the cache unless it is the `known` one."""
    with partial_download(cache, _key(remote)) as partial:
        record = request(remote, partial, known)
        try:
            if record["sha256"] == known.get("sha256"):
                return known | record, None
            name, file = f"{_stem(remote)}-{record['sha256'][:32]}", partial.path
            _check(remote, file, record["sha256"])
            path = cache.store("downloads", name, "data", lambda to: _keep(remote, file, to))
        except (InputError, *GZIP_ERRORS) as error:
            raise SourceUnavailable(
                f"The download of {remote.shown_url} is unusable: {error}\n{remote.mend}"
            ) from None
        finally:
            partial.discard()
    return record | {"copy": name, "retrieved": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"}, path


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
    if remote.md5:
        md5 = hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest()
        if md5 != remote.md5:
            raise InputError(f"its MD5 is {md5}, not the published {remote.md5}.")


def _keep(remote: Remote, downloaded: Path, target: Path) -> None:
    if remote.keep:
        remote.keep(downloaded, target, "it")
    else:
        shutil.move(downloaded, target)
