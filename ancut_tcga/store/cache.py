"""A folder of files that appear whole, and are checked before each use.

An entry is `<kind>/<name>.<digest>.<extension>`. The digest of the content is part of the name, so
one rename publishes both, and a damaged file is simply made again.
"""

import logging
import os
import re
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from .fingerprint import file_sha256

Value = TypeVar("Value")

KINDS = ("downloads", "tables", "stages")
_ENTRY = re.compile(r"[\w-]+\.([0-9a-f]{16}\.\w+|[0-9a-f]{32}\.partial)")
_DAY = 86_400
log = logging.getLogger(__name__)


def slug(text: str) -> str:
    """Lower-case letters, digits and dashes: safe as a file name and as an artifact key."""
    return re.sub(r"[^a-z0-9]+", "-", text.lower())[:60].strip("-") or "cohort"


@dataclass(frozen=True)
class Entry:
    path: Path
    size: int
    idle_days: float


@dataclass(frozen=True)
class Cache:
    root: Path

    @classmethod
    def from_environment(cls) -> "Cache":
        return cls(Path(os.environ.get("ANCUT_TCGA_CACHE") or "data_cache").expanduser().absolute())

    def lock(self, name: str) -> FileLock:
        return FileLock(self._folder("locks") / f"{name}.ancut-lock")

    def find(self, kind: str, name: str) -> Path | None:
        for path in self._versions(kind, name):
            if file_sha256(path)[:16] == path.name.split(".")[1]:
                path.touch()
                return path
            log.warning("The cached %s is damaged, and will be made again", path.name)
            path.unlink(missing_ok=True)
        return None

    @contextmanager
    def scratch(self, kind: str) -> Iterator[Path]:
        path = self._folder(kind) / f"scratch.{uuid.uuid4().hex}.partial"
        try:
            yield path
        finally:
            path.unlink(missing_ok=True)

    def store(self, kind: str, name: str, extension: str, write: Callable[[Path], object]) -> Path:
        with self.scratch(kind) as scratch:
            write(scratch)
            path = scratch.replace(
                scratch.with_name(f"{name}.{file_sha256(scratch)[:16]}.{extension}")
            )
        for older in self._versions(kind, name):
            if older != path:
                older.unlink(missing_ok=True)
        return path

    def remember(
        self,
        kind: str,
        name: str,
        extension: str,
        compute: Callable[[], Value],
        write: Callable[[Value, Path], object],
        read: Callable[[Path], Value],
        reuse: bool = True,
    ) -> tuple[Value, bool]:
        """The stored value, or a fresh one that is then stored; and whether it was reused."""
        with self.lock(name):
            if reuse and (path := self.find(kind, name)):
                return read(path), True
            value = compute()
            self.store(kind, name, extension, lambda scratch: write(value, scratch))
            return value, False

    def entries(self) -> list[Entry]:
        """Our own files only: the folder may be one that holds other things too."""
        paths = [path for kind in KINDS for path in sorted((self.root / kind).glob("*"))]
        found = [(path, path.stat()) for path in paths if _ENTRY.fullmatch(path.name)]
        return [Entry(path, s.st_size, (time.time() - s.st_mtime) / _DAY) for path, s in found]

    def prune(self, idle_days: float) -> list[Entry]:
        """Delete entries unused for that long, sparing files that a run may still be writing."""
        stale = [
            entry
            for entry in self.entries()
            if entry.idle_days >= max(idle_days, 1 / 24 if entry.path.suffix == ".partial" else 0)
        ]
        for entry in stale:
            entry.path.unlink(missing_ok=True)
        for lock in (self.root / "locks").glob("*.ancut-lock"):
            if time.time() - lock.stat().st_mtime > _DAY:
                lock.unlink(missing_ok=True)
        return stale

    def _versions(self, kind: str, name: str) -> list[Path]:
        return list((self.root / kind).glob(f"{name}.*.*"))

    def _folder(self, kind: str) -> Path:
        (self.root / kind).mkdir(parents=True, exist_ok=True)
        return self.root / kind
