"""Digests of files, values and the code itself, for cache keys that cannot go stale."""

import dataclasses
import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

_PACKAGES = (
    *("ancut-tcga", "goatools", "matplotlib", "numba", "numpy", "pandas", "pyarrow"),
    *("scikit-learn", "scipy", "statsmodels"),
)


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def package_versions() -> dict[str, str]:
    return {name: version(name) for name in _PACKAGES}


@cache
def code_version() -> str:
    """Changes with any source file of this package, and with any library that shapes a result."""
    root = Path(__file__).parent
    files = sorted([*root.rglob("*.py"), *root.glob("*/templates/*")])
    return fingerprint([file.read_bytes() for file in files], package_versions())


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
    else:
        fields = [field.name for field in dataclasses.fields(value) if field.compare]
        yield from _pieces([getattr(value, name) for name in fields])
