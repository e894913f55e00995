"""A folder of files that appear whole, and are checked before each use.

An entry is `<kind>/<name>.<digest>.<extension>`. The digest of the content is part of the name, so
one rename publishes both, and a damaged file is simply made again. A read-only cache gives what it
holds, and keeps nothing new.
"""

import logging
import os
import re
import tempfile
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from ..errors import ExpectedError
from .fingerprint import file_sha256
from .places import can_write, spare_folder
from .whole import draft_of

Value = TypeVar("Value")

KINDS = ("downloads", "tables", "stages")
_ENTRY = re.compile(r"[\w-]+\.[0-9a-f]{16}\.\w+|\.?scratch\.[0-9a-f]+\.partial")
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

    @property
    def may_be_in_progress(self) -> bool:
        return self.path.suffix == ".partial" and self.idle_days < 1 / 24


@dataclass(frozen=True)
class Cache:
    root: Path

    @classmethod
    def from_environment(cls) -> "Cache":
        if chosen := os.environ.get("ANCUT_TCGA_CACHE"):
            return cls(Path(chosen).expanduser().absolute())
        usual = Path("data_cache").absolute()
        if can_write(usual) or any((usual / kind).is_dir() for kind in KINDS):
            return cls(usual)
        return cls(spare_folder() / "data_cache")

    def is_writable(self, kind: str) -> bool:
        return can_write(self.root / kind)

    def lock(self, name: str) -> AbstractContextManager[object]:
        """Keeps two runs from making one entry. Entries appear whole, so readers can do without."""
        path = self.root / "locks" / f"{name}.ancut-lock"
        if not can_write(path):
            return nullcontext()
        path.parent.mkdir(parents=True, exist_ok=True)
        return FileLock(path)

    def find(self, kind: str, name: str) -> Path | None:
        for path in self._versions(kind, name):
            if file_sha256(path)[:16] == path.name.split(".")[1]:
                with suppress(OSError):
                    os.utime(path)  # which tells `prune` that it is in use
                return path
            log.warning("The cached %s is damaged, and will be made again", path.name)
            with suppress(OSError):
                path.unlink()
        return None

    def scratch(self, kind: str) -> AbstractContextManager[Path]:
        folder = self.root / kind if self.is_writable(kind) else Path(tempfile.gettempdir())
        return draft_of(folder / "scratch")

    def store(self, kind: str, name: str, extension: str, write: Callable[[Path], object]) -> Path:
        if not self.is_writable(kind):
            raise ExpectedError(
                f"The cache {self.root} is read-only, and this run must add to it.\n"
                "Set ANCUT_TCGA_CACHE to a folder that you can write to."
            )
        with self.scratch(kind) as scratch:
            write(scratch)
            path = self.root / kind / f"{name}.{file_sha256(scratch)[:16]}.{extension}"
            scratch.replace(path)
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
            if self.is_writable(kind):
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
            if entry.idle_days >= idle_days and not entry.may_be_in_progress
        ]
        for entry in stale:
            entry.path.unlink(missing_ok=True)
        for lock in (self.root / "locks").glob("*.ancut-lock"):
            if time.time() - lock.stat().st_mtime > _DAY:
                lock.unlink(missing_ok=True)
        return stale

    def _versions(self, kind: str, name: str) -> list[Path]:
        return list((self.root / kind).glob(f"{name}.*.*"))
