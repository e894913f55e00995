"""One input, a file or a table in memory, identified by its content."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from ..errors import InputError
from ..store.fingerprint import file_sha256
from .grid import Grid
from .streams import read_bytes
from .tables import read_table

Status = Literal["local", "downloaded", "unchanged", "changed", "not checked", "unreachable"]


class Provenance(BaseModel):
    """What a manifest says of an input."""

    name: str
    url: str
    sha256: str
    status: Status
    retrieved: str


@dataclass(frozen=True)
class Source:
    """One input. Only its name and content count in cache keys."""

    name: str
    sha256: str
    path: Path = field(compare=False)
    url: str = field(compare=False)
    status: Status = field(compare=False, default="local")
    retrieved: str = field(compare=False, default="")
    in_memory: Grid | None = field(compare=False, default=None, repr=False)

    @property
    def label(self) -> str:
        """What messages call it."""
        return str(self.path) if self.status == "local" else self.url

    @property
    def file_name(self) -> str:
        """What reports call it: they get passed around, so they show no folders."""
        return self.path.name if self.status == "local" else self.url.rpartition("/")[2]

    def grid(self) -> Grid:
        return self.in_memory or read_table(read_bytes(self.path, self.label), self.label)

    def provenance(self) -> Provenance:
        return Provenance.model_validate(self, from_attributes=True)


def local_source(name: str, file: str | Path) -> Source:
    path = Path(file)
    if path.is_dir():
        raise InputError(
            f"{path} is a folder, and the {name} input must be one file. "
            "A cBioPortal study's folder goes in as the cohort."
        )
    try:
        return Source(name, file_sha256(path), path, path.absolute().as_uri())
    except OSError as error:
        raise InputError(f"Cannot read the {name} file {path}: {error.strerror}.") from None
