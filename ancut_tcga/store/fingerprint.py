"""Digests of files, values and the code itself, for cache keys that cannot go stale."""

import dataclasses
import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel

_PACKAGES = (
    *("ancut-tcga", "goatools", "matplotlib", "numba", "numpy", "pandas", "pyarrow"),
    *("scikit-learn", "scipy", "statsmodels"),
)
_PARSING_PACKAGES = ("goatools", "numpy", "pandas", "pyarrow")
_PARSING = (
    *("errors.py", "limits.py", "store/*", "study/*", "formats/*", "sources/*"),
    "gene_sets/annotations.py",
)
_SCIENCE = (
    *("numeric/*", "cluster/*", "settings.py", "cohort/*", "screen/*", "gene_sets/*"),
    *("describe/*", "record/*", "analysis.py", "simulation/*"),
)
_CODE_SUFFIXES = (".py", ".html", ".css", ".js")


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def package_versions() -> dict[str, str]:
    return {name: version(name) for name in _PACKAGES}


@cache
def parsing_version() -> str:
    """Changes with the code and the libraries that turn files into tables."""
    libraries = {name: package_versions()[name] for name in _PARSING_PACKAGES}
    return fingerprint(_code(_PARSING), libraries)


@cache
def code_version() -> str:
    """Changes with the code and the libraries that shape a result's tables."""
    libraries = {name: v for name, v in package_versions().items() if name != "matplotlib"}
    return fingerprint(parsing_version(), _code(_SCIENCE), libraries)


@cache
def report_version() -> str:
    """Changes with the report's code, templates and plotting library, which shape no table."""
    return fingerprint(_code(["report/**/*"]), package_versions()["matplotlib"])


def _code(patterns: Iterable[str]) -> list[bytes]:
    root = Path(__file__).parents[1]
    files = sorted(file for pattern in patterns for file in root.glob(pattern))
    return [file.read_bytes() for file in files if file.suffix in _CODE_SUFFIXES]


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
    elif value is None or isinstance(value, str | int | float | np.generic):
        yield repr(value).encode()
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype}{value.shape}".encode()
        if value.dtype == object:
            yield repr(value.tolist()).encode()
        else:
            yield value.ravel().view(np.uint8).data
    elif isinstance(value, pd.Index):
        yield repr(value.tolist()).encode()
    elif isinstance(value, pd.Series | pd.DataFrame):
        yield from _pieces([*value.axes, value.to_numpy()])
    elif isinstance(value, dict):
        yield from _pieces(list(value.items()))
    elif isinstance(value, list | tuple):
        yield str(len(value)).encode()
        for item in value:
            yield from _pieces(item)
    elif isinstance(value, BaseModel):
        yield value.model_dump_json().encode()
    else:
        fields = [field.name for field in dataclasses.fields(value) if field.compare]
        yield from _pieces([getattr(value, name) for name in fields])
