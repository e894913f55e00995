"""One input file, identified by its content."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from ..errors import InputError
from ..store.fingerprint import file_sha256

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

    @property
    def label(self) -> str:
        """What messages call it."""
        return str(self.path) if self.status == "local" else self.url

    def provenance(self) -> Provenance:
        return Provenance.model_validate(self, from_attributes=True)


def local_source(name: str, file: str | Path) -> Source:
    path = Path(file)
    try:
        return Source(name, file_sha256(path), path, path.absolute().as_uri())
    except OSError as error:
        raise InputError(f"Cannot read the {name} file {path}: {error.strerror}.") from None
