"""Folders that are made from saved results: their provenance, and how they are written."""

import json
import platform
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from pydantic import BaseModel, Field

from ..errors import InputError
from ..formats.source import Provenance
from ..store.fingerprint import code_version, package_versions
from .folder import check_destination, whole_folder, write_manifest
from .manifest import Manifest
from .overwriting import MANIFEST, checksums


class Origin(BaseModel):
    """Identifies a result, wherever its folder has gone."""

    cohort: str
    created: str
    key: str
    method_version: int
    simulated: bool

    @classmethod
    def of(cls, manifest: Manifest) -> "Origin":
        return cls.model_validate(manifest, from_attributes=True)


class DerivedManifest(BaseModel):
    kind: str  # the command that wrote the folder
    created: str = Field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    packages: dict[str, str] = Field(
        default_factory=lambda: {"python": platform.python_version(), **package_versions()}
    )
    code_version: str = Field(default_factory=code_version)
    files: dict[str, str] = {}  # the SHA-256 of each other file written


def check_derived_destination(folder: Path, kind: str, overwrite: bool) -> None:
    check_destination(folder, overwrite, check_ours=partial(_check_kind, kind))


@contextmanager
def derived_folder(
    folder: Path, manifest: DerivedManifest, overwrite: bool, inputs: Sequence[Provenance] = ()
) -> Iterator[Path]:
    """A draft to fill. It gets the manifest, and only ever replaces a folder of its own kind."""
    with whole_folder(folder, overwrite, inputs, partial(_check_kind, manifest.kind)) as draft:
        yield draft
        write_manifest(manifest.model_copy(update={"files": checksums(draft)}), draft)


def _check_kind(kind: str, folder: Path) -> None:
    with suppress(OSError, ValueError, KeyError, TypeError):
        stored = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        if stored["kind"] == kind and stored["files"]:
            return
    raise InputError(f"{folder} was not written by {kind}, so it is kept. Choose another --out.")
