"""A study's files, from a folder or a tar archive. No member is ever unpacked to its own path."""

import io
import tarfile
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, TypeVar

from isal import igzip

from .. import limits
from ..errors import InputError
from ..formats.streams import (
    GZIP_ERRORS,
    check_is_data,
    check_size,
    open_unpacked,
    read_bytes,
    unpacked,
)
from .cbioportal import (
    ROLES,
    SEQUENCED_CASES,
    Profile,
    choose_platforms,
    choose_profile,
    is_meta_file,
    parse_meta,
)

Value = TypeVar("Value")

_META_BYTES = 1 << 16
_CHUNK = 1 << 20


@dataclass(frozen=True)
class StudyFiles:
    path: Path
    label: str
    meta_files: dict[str, bytes]  # by path within the folder or archive

    @classmethod
    def scan(cls, path: Path, label: str) -> "StudyFiles":
        """Find the meta files at the top of the study. They may come after its data."""
        found: dict[PurePosixPath, bytes] = {}

        def collect(name: PurePosixPath, size: int, file: IO[bytes]) -> None:
            if is_meta_file(name.name) and size <= _META_BYTES:
                found[name] = file.read()

        if path.is_dir():
            for meta in path.glob("meta_*.txt"):
                if is_inside(path, meta.name):
                    with meta.open("rb") as file:
                        collect(PurePosixPath(meta.name), meta.stat().st_size, file)
        else:
            _walk(path, label, collect)
        depth = min((len(name.parts) for name in found), default=0)
        top = sorted(name for name in found if len(name.parts) == depth)
        if len({name.parent for name in top}) != 1:
            problem = "holds several studies" if top else "has no meta_*.txt files"
            raise InputError(f"{label} {problem}. Pass one cBioPortal study, or use --expression.")
        return cls(path, label, {str(name): found[name] for name in top})

    @property
    def about(self) -> dict[str, str]:
        metas = map(parse_meta, self.meta_files.values())
        return next((meta for meta in metas if "type_of_cancer" in meta), {})

    def profile(self, role: str) -> Profile | None:
        return choose_profile(list(map(parse_meta, self.meta_files.values())), role)

    def platforms(self, role: str) -> list[Profile]:
        return choose_platforms(list(map(parse_meta, self.meta_files.values())), role)

    def member(self, profile: Profile) -> str:
        name = PurePosixPath(profile.file.replace("\\", "/"))
        if _leaves_folder(name):
            raise InputError(f"A meta file in {self.label} points outside the study: {name}")
        return str(self._top / name)

    @property
    def sequenced_cases(self) -> str:
        return str(self._top / SEQUENCED_CASES)

    @property
    def _top(self) -> PurePosixPath:
        return PurePosixPath(next(iter(self.meta_files))).parent

    def usable_members(self, requested: Collection[str] = ()) -> set[str]:
        """Every data file that some setting could ask for, less those that are kept on request."""
        profiles = [self.profile(role) for role in ROLES if role != "mutations"]
        profiles += [profile for role in requested for profile in self.platforms(role)]
        names = set()
        for profile in filter(None, profiles):
            with suppress(InputError):  # reported if the profile is ever needed
                names.add(self.member(profile))
        if "mutations" in requested and self.profile("mutations"):
            names.add(self.sequenced_cases)
        return names

    def stream(self, name: str, read: Callable[[IO[bytes]], Value]) -> Value | None:
        """What `read` makes of one file, which is never held whole. None if it is not there."""
        if self.path.is_dir():
            if not is_inside(self.path, name):
                return None
            with unpacked(self.path / name, str(self.path / name)) as file:
                return read(file)
        values = []

        def visit(member: PurePosixPath, size: int, file: IO[bytes]) -> None:
            if str(member) == name:
                values.append(read(file))

        _walk(self.path, self.label, visit)
        return values[-1] if values else None

    def read(self, names: Collection[str]) -> dict[str, bytes]:
        """Those of `names` that are plain files inside the study, in one pass."""
        if self.path.is_dir():
            inside = [name for name in names if is_inside(self.path, name)]
            return {name: read_bytes(self.path / name, str(self.path / name)) for name in inside}
        contents = {}

        def collect(name: PurePosixPath, size: int, file: IO[bytes]) -> None:
            if str(name) in names:
                check_size(size, f"{name} in {self.label}")
                contents[str(name)] = file.read()

        _walk(self.path, self.label, collect)
        return contents


def trim(archive: Path, target: Path, label: str, requested: Collection[str] = ()) -> None:
    """Write an archive of the meta files and the usable data files alone."""
    study = StudyFiles.scan(archive, label)
    wanted = study.usable_members(requested) | set(study.meta_files)
    with (
        igzip.open(target, "wb", compresslevel=1) as packed,
        tarfile.TarFile(None, "w", packed, copybufsize=_CHUNK) as trimmed,
    ):

        def copy(name: PurePosixPath, size: int, file: IO[bytes]) -> None:
            if str(name) in wanted:
                member = tarfile.TarInfo(str(name))
                member.size = size
                trimmed.addfile(member, file)

        _walk(archive, label, copy)


def is_inside(folder: Path, name: str) -> bool:
    file = folder / name
    try:
        return file.is_file() and file.resolve().is_relative_to(folder.resolve())
    except OSError:  # a name that no file could have
        return False


def _leaves_folder(name: PurePosixPath) -> bool:
    return name.is_absolute() or ".." in name.parts


def _walk(path: Path, label: str, visit: Callable[[PurePosixPath, int, IO[bytes]], None]) -> None:
    """Show each plain file of an archive to `visit`, in order."""
    with path.open("rb") as raw:
        check_is_data(raw.read(io.DEFAULT_BUFFER_SIZE), label)
    try:
        with open_unpacked(path) as stream, tarfile.TarFile(None, "r", stream) as archive:
            for count, member in enumerate(archive, 1):
                _check_limits(count, member.offset_data + member.size, label)
                name = PurePosixPath(member.name)
                plain = member.isfile() and not _leaves_folder(name)
                if plain and (file := archive.extractfile(member)):
                    visit(name, member.size, file)
            # Reading to the end verifies gzip's checksum.
            while stream.read(_CHUNK):
                _check_limits(0, stream.tell(), label)
    except (tarfile.TarError, *GZIP_ERRORS) as error:
        raise InputError(f"{label} is not a whole .tar.gz archive ({error}).") from None


def _check_limits(members: int, size: int, label: str) -> None:
    if members > limits.ARCHIVE_MEMBERS or size > limits.UNPACKED_BYTES:
        raise InputError(
            f"{label} is over the limit of {limits.UNPACKED_BYTES / 1e9:g} GB unpacked, "
            f"or of {limits.ARCHIVE_MEMBERS:,} files."
        )
