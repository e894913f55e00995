"""Result folders: they appear whole or not at all, and replace nothing unless asked to."""

import json
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from ..errors import InputError
from .manifest import FORMAT_VERSION, Manifest
from .migration import upgrade_manifest

MANIFEST = "manifest.json"


def read_manifest(folder: Path) -> Manifest:
    try:
        stored = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        if stored["format_version"] <= FORMAT_VERSION:
            return Manifest.model_validate(upgrade_manifest(stored))
    except (OSError, ValueError, KeyError, TypeError):
        raise InputError(f"{folder} is not a result folder: it has no usable {MANIFEST}.") from None
    raise InputError(f"{folder} was written by a later ancut-tcga. Upgrade to open it.")


def write_manifest(manifest: Manifest, folder: Path) -> None:
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")


def check_destination(folder: Path, overwrite: bool) -> None:
    if not folder.exists():
        parent = next(path for path in folder.absolute().parents if path.exists())
        if not parent.is_dir():
            raise InputError(f"Cannot make {folder}: {parent} is a file. Choose another --out.")
    elif Path.cwd().is_relative_to(folder.resolve()):
        raise InputError(f"{folder} is or holds the current folder. Choose a new one with --out.")
    elif not folder.is_dir() or any(folder.iterdir()):
        if not overwrite:
            raise InputError(
                f"{folder} already exists. Choose another --out, or pass --overwrite to replace "
                "an earlier result."
            )
        read_manifest(folder)  # only a result of ours is ever replaced


def timestamped(parent: Path) -> Path:
    """A folder named by the time, with a suffix that keeps simultaneous runs apart."""
    return parent / f"{datetime.now():%Y-%m-%dT%H-%M-%S}-{uuid.uuid4().hex[:4]}"


@contextmanager
def whole_folder(folder: Path, overwrite: bool = False) -> Iterator[Path]:
    """A hidden folder to fill, which takes the name `folder` only if all goes well."""
    check_destination(folder, overwrite)
    folder = folder.resolve()
    draft, replaced = (
        folder.with_name(f".{folder.name}.{uuid.uuid4().hex[:8]}.{state}")
        for state in ("partial", "replaced")
    )
    draft.mkdir(parents=True)
    try:
        yield draft
        check_destination(folder, overwrite)
        if overwrite and folder.exists():
            folder.rename(replaced)
        draft.replace(folder)
        shutil.rmtree(replaced, ignore_errors=True)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
