"""Pages for browsing a folder of results: each cohort's latest and its history, and their files."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

from ..errors import InputError
from ..record.folder import read_manifest
from ..record.manifest import Manifest
from ..record.overwriting import MANIFEST
from ..settings import Settings
from ..sources.tcga import CANCERS
from .html import render

_PAGES = ("index.html", "report.html")


@dataclass(frozen=True)
class _Entry:
    """A file or a folder; for a result, with its manifest."""

    name: str
    href: str
    modified: str
    page: str = ""
    size: int | None = None
    manifest: Manifest | None = None


def is_offered(root: Path, path: Path) -> bool:
    """Whether it is a readable file or folder that really lies in `root`, and is not hidden."""
    try:
        real = Path(os.path.realpath(path, strict=True))
        parts = (*path.relative_to(root).parts, *real.relative_to(root).parts)
    except (OSError, ValueError):
        return False
    is_plain = (real.is_file() or real.is_dir()) and os.access(real, os.R_OK)
    return is_plain and not any(part.startswith(".") for part in parts)


def front_page(root: Path) -> str:
    """`root` must be resolved."""
    histories = defaultdict(list)
    others = [_entry(root, path) for path in _contents(root, root) if path.is_file()]
    for entry in _folders(root, root):
        if entry.manifest:
            histories[entry.manifest.cohort].append((entry.manifest.created, entry.name, entry))
        else:
            others.append(entry)
    return render(
        "front.html",
        cohorts={x: [e for *_, e in sorted(histories[x], reverse=True)] for x in sorted(histories)},
        others=sorted(others, key=lambda entry: entry.modified, reverse=True),
        cancers=CANCERS,
        chosen=_chosen,
    )


def folder_page(root: Path, folder: Path) -> str:
    return render(
        "folder.html",
        name=folder.relative_to(root).as_posix(),
        front="../" * len(folder.relative_to(root).parts),
        entries=[_entry(folder, path) for path in _contents(root, folder)],
    )


def _contents(root: Path, folder: Path) -> list[Path]:
    # A name that is not valid text could be neither shown nor asked for.
    return [x for x in sorted(folder.glob("*")) if x.name.isprintable() and is_offered(root, x)]


def _folders(root: Path, parent: Path) -> Iterator[_Entry]:
    """Every result, and every other folder that holds files, such as a batch's."""
    for folder in _contents(root, parent):
        if folder.is_symlink() or not folder.is_dir():
            continue
        files = {path.name for path in _contents(root, folder) if path.is_file()}
        manifest = None
        if MANIFEST in files:
            with suppress(InputError):
                manifest = read_manifest(folder)
        if files:
            yield _entry(root, folder, next((x for x in _PAGES if x in files), ""), manifest)
        if MANIFEST not in files:
            yield from _folders(root, folder)


def _entry(base: Path, path: Path, page: str = "", manifest: Manifest | None = None) -> _Entry:
    name, status = path.relative_to(base).as_posix() + "/" * path.is_dir(), path.stat()
    modified = f"{datetime.fromtimestamp(status.st_mtime, UTC):%Y-%m-%d %H:%M}"
    size = status.st_size if path.is_file() else None
    return _Entry(name, f"./{quote(name)}", modified, page, size, manifest)


def _chosen(settings: Settings) -> str:
    """The settings that differ from the defaults, which is what tells a cohort's results apart."""
    usual = Settings(cohort=settings.cohort, preset=settings.preset).resolved()
    changed = {name: value for name, value in settings if value != getattr(usual, name)}
    if settings.preset != "default":
        changed["preset"] = settings.preset
    return "; ".join(f"{name} = {_shown(value)}" for name, value in changed.items()) or "defaults"


def _shown(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_shown, value))
    return Path(str(value)).name if Path(str(value)).is_absolute() else str(value)
