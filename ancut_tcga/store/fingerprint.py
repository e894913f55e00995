"""Digests of files, values and the code itself, for cache keys that cannot go stale."""

import dataclasses
import hashlib
from collections.abc import Iterator
from enum import Enum
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel

Part = Literal["parsing", "science", "report", "operation"]

_ROOT = Path(__file__).parents[1]
_LIBRARIES: dict[Part, tuple[str, ...]] = {
    "parsing": ("goatools", "numpy", "openpyxl", "pandas", "pyarrow"),
    "science": ("numba", "scikit-learn", "scipy", "statsmodels"),
    "report": ("jinja2", "matplotlib"),
    "operation": ("ancut-tcga",),
}
# Any file that is not named here counts as science, so a new one cannot leave a stale stage.
_PATHS: dict[Part, tuple[str, ...]] = {
    "parsing": (
        *("errors.py", "limits.py", "numeric/", "settings.py", "store/", "study/", "formats/"),
        *("sources/", "gene_sets/annotations.py"),
    ),
    "report": ("report/",),
    "operation": ("__init__.py", "py.typed", "result.py", "runs/"),  # these shape no stored file
}


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def package_versions() -> dict[str, str]:
    names = sorted(name for names in _LIBRARIES.values() for name in names)
    return {name: version(name) for name in names}


@cache
def parsing_version() -> str:
    """Changes with the code and the libraries that turn files into tables."""
    return _version_of("parsing")


@cache
def code_version() -> str:
    """Changes with the code and the libraries that shape a result's tables."""
    return fingerprint(parsing_version(), _version_of("science"))


@cache
def report_version() -> str:
    """Changes with the report's code, templates and libraries, which shape no table."""
    return _version_of("report")


def part_of(name: str) -> Part:
    """The part that a file belongs to, given its path within the package."""
    for part, paths in _PATHS.items():
        if name.startswith(paths):
            return part
    return "science"


def _version_of(part: Part) -> str:
    files = {name: (_ROOT / name).read_bytes() for name in _source_files() if part_of(name) == part}
    return fingerprint(files, {name: package_versions()[name] for name in _LIBRARIES[part]})


def _source_files() -> list[str]:
    """The package's code, templates and data, without notes or what Python and editors leave."""
    return sorted(
        path.relative_to(_ROOT).as_posix()
        for path in _ROOT.rglob("*")
        if path.parent.name != "__pycache__"
        and not path.name.startswith(".")
        and not path.name.endswith((".md", "~"))
        and path.is_file()
    )


def fingerprint(*values: Any) -> str:
    """A digest of content. Dataclass fields marked `compare=False` do not count."""
    digest = hashlib.sha256()
    for piece in _pieces(values):
        digest.update(f"<{len(piece)}>".encode())
        digest.update(piece)
    return digest.hexdigest()


def _pieces(value: Any) -> Iterator[bytes | memoryview]:
    yield type(value).__name__.encode()
    if isinstance(value, bytes):
        yield value
    elif value is None or isinstance(value, str | int | float | Enum | np.generic):
        yield repr(value).encode()
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype}{value.shape}".encode()
        if value.dtype == object:
            yield repr(value.tolist()).encode()
        else:
            yield value.ravel().view(np.uint8).data
    elif isinstance(value, pd.Index):
        yield repr([value.names, value.tolist()]).encode()
    elif isinstance(value, pd.Series):
        yield from _pieces([value.name, value.index, value.to_numpy()])
    elif isinstance(value, pd.DataFrame):
        yield from _pieces([*value.axes, value.to_numpy()])
    elif isinstance(value, dict):
        yield from _pieces(list(value.items()))
    elif isinstance(value, set | frozenset):
        yield from _pieces(sorted(map(fingerprint, value)))
    elif isinstance(value, list | tuple):
        yield str(len(value)).encode()
        for item in value:
            yield from _pieces(item)
    elif isinstance(value, BaseModel):
        yield value.model_dump_json().encode()
    else:
        fields = [field.name for field in dataclasses.fields(value) if field.compare]
        yield from _pieces([getattr(value, name) for name in fields])
