"""One input file, identified by its content."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ..errors import InputError
from ..fingerprint import file_sha256

Status = Literal["local", "downloaded", "unchanged", "changed", "not checked", "unreachable"]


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

    def record(self) -> dict[str, str]:
        return {key: getattr(self, key) for key in ("name", "url", "sha256", "status", "retrieved")}


def local_source(name: str, file: str | Path) -> Source:
    path = Path(file)
    try:
        return Source(name, file_sha256(path), path, path.absolute().as_uri())
    except OSError as error:
        raise InputError(f"Cannot read the {name} file {path}: {error.strerror}.") from None
