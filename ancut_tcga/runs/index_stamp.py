"""Whether a batch's index still shows its folder, so that a batch with nothing new can leave it."""

from pathlib import Path

from ..store.cache import Cache
from ..store.fingerprint import code_version, fingerprint, report_version
from ..store.update import files_in


def note_current_index(folder: Path, cohorts: list[str], cache: Cache) -> None:
    if cache.is_writable("stages"):
        stamp = _stamp(folder, cohorts)
        cache.store("stages", _entry(folder), "txt", lambda path: path.write_text(stamp))


def index_is_current(folder: Path, cohorts: list[str], cache: Cache) -> bool:
    noted = cache.find("stages", _entry(folder))
    return noted is not None and noted.read_text() == _stamp(folder, cohorts)


def _entry(folder: Path) -> str:
    return f"batch-index-{fingerprint(str(folder))[:32]}"


def _stamp(folder: Path, cohorts: list[str]) -> str:
    """Changes with any file in the folder, with the cohorts asked for, and with the code."""
    statuses = {name: (folder / name).stat() for name in files_in(folder)}
    files = {name: (status.st_size, status.st_mtime_ns) for name, status in statuses.items()}
    return fingerprint(files, cohorts, code_version(), report_version())
