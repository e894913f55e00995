"""Somewhere to write when the usual place is read-only or missing, as in many containers."""

import os
import stat
import sys
import tempfile
from functools import cache
from pathlib import Path


def can_write(path: Path) -> bool:
    """Whether `path` can be changed, or else made."""
    # Unlike Path.exists, this does not fail inside a folder that we may not enter.
    nearest = next((x for x in (path, *path.parents) if os.path.lexists(x)), path)
    return os.access(nearest, os.W_OK) and (nearest == path or nearest.is_dir())


@cache
def spare_folder() -> Path:
    """This user's own temporary folder. It is the same in each run, to keep compiled code."""
    if sys.platform == "win32":  # where each user has a temporary folder of their own
        return Path(tempfile.gettempdir(), "ancut-tcga")
    folder = Path(tempfile.gettempdir(), f"ancut-tcga-{os.getuid()}")
    if not os.path.lexists(folder):
        folder.mkdir(0o700, exist_ok=True)
    found = folder.lstat()
    # It will hold code and pickles, so no one else may have made it or be able to write to it.
    if stat.S_ISDIR(found.st_mode) and found.st_uid == os.getuid() and not found.st_mode & 0o077:
        return folder
    return Path(tempfile.mkdtemp(prefix="ancut-tcga-"))


def in_home(name: str) -> Path | None:
    """None for a user without a home folder."""
    try:
        return Path.home() / name
    except RuntimeError:
        return None


def redirect_unless_writable(variable: str, spare_name: str, *needed: Path | None) -> None:
    """Point a library's variable at the spare folder, unless it is set or the library can write."""
    if not os.environ.get(variable) and not all(path and can_write(path) for path in needed):
        os.environ[variable] = str(spare_folder() / spare_name)


def house_the_libraries() -> None:
    """With nowhere to cache, numba refuses to compile, and matplotlib warns in every run."""
    caches = _user_folder("XDG_CACHE_HOME", ".cache")
    configuration = _user_folder("XDG_CONFIG_HOME", ".config")
    redirect_unless_writable("MPLCONFIGDIR", "matplotlib", caches, configuration)
    if not can_write(Path(__file__).parent):
        redirect_unless_writable("NUMBA_CACHE_DIR", "numba", caches)
        if numba := sys.modules.get("numba"):
            numba.config.reload_config()


def _user_folder(variable: str, default: str) -> Path | None:
    return Path(os.environ[variable]) if os.environ.get(variable) else in_home(default)
