"""Changing several files of a folder together, while every other file stays where it is.

No one rename can do that. The renames are listed in a journal first, so that they can be undone:
at once after an error, or by whoever next opens the folder after a kill.
"""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from .whole import whole

_WORK = ".ancut-tcga.partial"
_LOCK = ".ancut-tcga.lock"
_JOURNAL = f"{_WORK}/renames.json"


@dataclass(frozen=True)
class Update:
    """Names are relative to the folder, with forward slashes."""

    folder: Path

    @property
    def draft(self) -> Path:
        """Where to write the new files."""
        return self.folder / _WORK / "new"

    def commit(self, delete: list[str], rename: dict[str, str], add: list[str]) -> None:
        """Carry out the three in this order. The names to rename or add to must be free by then."""
        renames = [(name, f"{_WORK}/old/{name}") for name in delete]
        renames += rename.items()
        renames += [(f"{_WORK}/new/{name}", name) for name in add]
        with whole(self.folder / _JOURNAL) as journal:
            journal.write_text(json.dumps(renames))
        for source, target in renames:
            _move(self.folder / source, self.folder / target)
        (self.folder / _JOURNAL).unlink()


@contextmanager
def updating(folder: Path) -> Iterator[Update]:
    """One update of a folder at a time. Unless it is committed, the folder stays as it was."""
    with FileLock(folder / _LOCK):
        try:
            _undo(folder)
            update = Update(folder)
            update.draft.mkdir(parents=True)
            yield update
        finally:
            _undo(folder)
            with suppress(OSError):
                (folder / _LOCK).unlink()


def settle(folder: Path) -> None:
    """Wait for an update that is renaming files, or undo one that was killed while it did."""
    if (folder / _JOURNAL).exists():
        with updating(folder):
            pass


def is_empty(folder: Path) -> bool:
    """Whether it holds nothing but what an update leaves behind, such as empty subfolders."""
    others = (path for path in folder.iterdir() if path.name not in (_WORK, _LOCK))
    return all(path.is_dir() and not any(path.iterdir()) for path in others)


def files_in(folder: Path) -> list[str]:
    return sorted(x.relative_to(folder).as_posix() for x in folder.rglob("*") if x.is_file())


def stays_inside(folder: Path, name: str) -> bool:
    """Whether `name` leads into the folder directly, through no link and no `..`."""
    path = folder.resolve() / name
    return not Path(name).is_absolute() and os.path.realpath(path) == str(path)


def _undo(folder: Path) -> None:
    journal = folder / _JOURNAL
    if journal.exists():
        for source, target in reversed(json.loads(journal.read_text())):
            inside = stays_inside(folder, source) and stays_inside(folder, target)
            if inside and (folder / target).is_file() and not (folder / source).exists():
                _move(folder / target, folder / source)
        journal.unlink()
    shutil.rmtree(folder / _WORK, ignore_errors=True)


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.rename(target)
