"""Which files of a folder a result wrote, and how to replace those without touching the rest."""

import base64
import json
import logging
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit
from urllib.request import url2pathname

from ..errors import InputError
from ..formats.source import Provenance
from ..store.fingerprint import file_sha256
from ..store.update import Update, files_in, stays_inside

MANIFEST = "manifest.json"
_NOT_RECORDED = ""  # in place of a checksum
_FORMAT_1_FILES = (
    "report.html",
    "clusters.gmt",
    "matrices/expression.parquet",
    "matrices/regulated.parquet",
)
_FORMAT_1_FIGURES = (
    *("enrichment", "similarity", "gap", "genome", "funnel", "volcano", "survival", "modes"),
    *("processes", "representative_processes"),
)
log = logging.getLogger(__name__)


def checksums(folder: Path) -> dict[str, str]:
    """What a manifest records of the files beside it."""
    return {name: file_sha256(folder / name) for name in files_in(folder) if name != MANIFEST}


def written_files(folder: Path) -> dict[str, str]:
    """The files that the folder's result wrote and that are still there, with their checksums."""
    if not (folder / MANIFEST).exists():
        return {}
    # As stored: a migrated manifest may name tables that were never written.
    stored = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
    files = stored.get("files") or _format_1_files(folder, stored["tables"])
    return {
        name: checksum
        for name, checksum in (files | {MANIFEST: _NOT_RECORDED}).items()
        if stays_inside(folder, name) and (folder / name).is_file()
    }


def folder_that_wrote(path: Path) -> Path | None:
    """The result that a file belongs to, if any."""
    path = path.resolve()
    for folder in path.parents[:2]:
        with suppress(OSError, ValueError, KeyError, AttributeError):  # another program's manifest
            if path.relative_to(folder).as_posix() in written_files(folder):
                return folder
    return None


def edited_files(folder: Path, written: dict[str, str]) -> list[str]:
    return [
        name
        for name, checksum in written.items()
        if checksum != _NOT_RECORDED and checksum != file_sha256(folder / name)
    ]


def check_inputs_survive(folder: Path, inputs: Sequence[Provenance]) -> None:
    ours = {folder.resolve() / name for name in written_files(folder)}
    for source in inputs:
        url = urlsplit(source.url)
        if url.scheme == "file" and (path := Path(url2pathname(url.path)).resolve()) in ours:
            raise InputError(
                f"{path} is this run's {source.name} file, and would be replaced. "
                "Use a copy of it, or choose another --out."
            )


def replace_files(update: Update, written: dict[str, str]) -> None:
    """Swap `written` for the draft's files. One that was edited is kept under another name."""
    folder, new = update.folder, files_in(update.draft)
    for name in new:
        if obstacle := _obstacle(folder, name, written):
            raise InputError(
                f"{obstacle} was not written by the earlier result, and the new one needs its "
                "name. Move it, or choose another --out."
            )
    kept = {name: _name_for_edited(folder, name) for name in edited_files(folder, written)}
    delete = [name for name in written if name not in kept]
    # The manifest leaves first and arrives last, so a mixture never passes for a result.
    update.commit(
        delete=sorted(delete, key=lambda name: name != MANIFEST),
        rename=kept,
        add=sorted(new, key=lambda name: name == MANIFEST),
    )
    for name, new_name in kept.items():
        log.warning("%s had been edited, and is kept as %s", folder / name, new_name)


def _obstacle(folder: Path, name: str, written: dict[str, str]) -> Path | None:
    """The user's file, folder or link that stands where `name` has to go."""
    for parent in PurePosixPath(name).parents[:-1]:
        if (folder / parent).is_symlink() or (folder / parent).is_file():
            return folder / parent
    return folder / name if name not in written and os.path.lexists(folder / name) else None


def _name_for_edited(folder: Path, name: str) -> str:
    path = PurePosixPath(name)
    candidate, number = path.with_stem(f"{path.stem}.edited"), 1
    while os.path.lexists(folder / candidate):
        number += 1
        candidate = path.with_stem(f"{path.stem}.edited-{number}")
    return str(candidate)


def _format_1_files(folder: Path, tables: list[str]) -> dict[str, str]:
    """Format 1 lists only its tables. The figures that it drew are those in its report."""
    names = [*_FORMAT_1_FILES, *(f"{table}.tsv" for table in tables)]
    report = (folder / "report.html").read_bytes() if (folder / "report.html").is_file() else b""
    for figure in _FORMAT_1_FIGURES:
        with suppress(OSError):
            picture = base64.b64encode((folder / "figures" / f"{figure}.png").read_bytes())
            if b'base64,%b"' % picture in report:
                names += [f"figures/{figure}.png", f"figures/{figure}.pdf"]
    return dict.fromkeys(names, _NOT_RECORDED)
