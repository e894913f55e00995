"""Writing whole or not at all: fill a hidden draft, then rename it into place."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """An unused hidden name beside `path`. Whatever still has it at the end is deleted."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        yield draft
    finally:
        if draft.is_dir():
            shutil.rmtree(draft, ignore_errors=True)
        else:
            with suppress(OSError):
                draft.unlink()


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """A draft to make into a file or a new folder, which takes the name `path` if all goes well."""
    with draft_of(path) as draft:
        yield draft
        draft.replace(path)
