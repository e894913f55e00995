"""Result folders: they appear whole or not at all, and replace nothing unless asked to."""

import json
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel

from ..errors import InputError
from ..formats.source import Provenance
from ..store.places import can_write
from ..store.update import is_empty, settle, updating
from ..store.whole import whole
from .manifest import FORMAT_VERSION, Manifest
from .migration import upgrade_manifest
from .overwriting import MANIFEST, check_inputs_survive, replace_files, written_files


def read_manifest(folder: Path) -> Manifest:
    try:
        settle(folder)
        stored = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        if stored["format_version"] <= FORMAT_VERSION:
            return Manifest.model_validate(upgrade_manifest(stored))
    except (OSError, ValueError, KeyError, TypeError):
        raise InputError(f"{folder} is not a result folder: it has no usable {MANIFEST}.") from None
    raise InputError(f"{folder} was written by a later ancut-tcga. Upgrade to open it.")


def write_manifest(manifest: BaseModel, folder: Path) -> None:
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")


def check_destination(
    folder: Path,
    overwrite: bool,
    inputs: Sequence[Provenance] = (),
    check_ours: Callable[[Path], object] = read_manifest,
) -> None:
    """`check_ours` raises unless the folder holds what may be replaced: by default, a result."""
    if not folder.exists():
        parent = next(path for path in folder.absolute().parents if path.exists())
        if not parent.is_dir():
            raise InputError(f"Cannot make {folder}: {parent} is a file. Choose another --out.")
        if not can_write(folder.resolve()):
            raise InputError(f"Cannot make {folder}: {parent} is read-only. Choose another --out.")
        return
    if Path.cwd().is_relative_to(folder.resolve()):
        raise InputError(f"{folder} is or holds the current folder. Choose a new one with --out.")
    settle(folder)
    if folder.is_dir() and is_empty(folder):
        return
    if not overwrite:
        raise InputError(
            f"{folder} already exists. Choose another --out, or pass --overwrite to replace "
            "an earlier result."
        )
    check_ours(folder)
    check_inputs_survive(folder, inputs)


def timestamped(parent: Path) -> Path:
    """A folder named by the time, with a suffix that keeps simultaneous runs apart."""
    return parent / f"{datetime.now():%Y-%m-%dT%H-%M-%S}-{uuid.uuid4().hex[:4]}"


@contextmanager
def whole_folder(
    folder: Path,
    overwrite: bool = False,
    inputs: Sequence[Provenance] = (),
    check_ours: Callable[[Path], object] = read_manifest,
) -> Iterator[Path]:
    """A hidden folder to fill, whose files appear in `folder` only if all goes well.

    With `overwrite`, they replace those that an earlier result wrote there, and no others.
    """
    check_destination(folder, overwrite, inputs, check_ours)
    folder = folder.resolve()
    if folder.exists():
        with updating(folder) as update:
            # Another run may have had the lock.
            check_destination(folder, overwrite, inputs, check_ours)
            yield update.draft
            replace_files(update, written_files(folder))
    else:
        with whole(folder) as draft:
            draft.mkdir()
            yield draft
            check_destination(folder, overwrite=False)
