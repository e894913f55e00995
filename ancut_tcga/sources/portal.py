"""The tables of a cBioPortal study."""

from functools import cached_property

from ..errors import InputError
from ..formats.clinical import ClinicalFile
from ..formats.grid import Grid
from ..formats.source import Source
from ..formats.tables import read_table
from ..store.cache import Cache
from .cbioportal import Profile
from .parsed import cached_files, cached_study_files

CLINICAL_ROLES = ("patients", "samples")


class Portal:
    """A cBioPortal study, unpacked once, and only if the cache lacks one of its tables."""

    def __init__(self, source: Source, roles: list[str], cache: Cache) -> None:
        self.source, self.cache = source, cache
        self.files = cached_study_files(cache, source)
        self.profiles = {role: self.files.profile(role) for role in roles}

    @cached_property
    def contents(self) -> dict[str, bytes]:
        profiles = filter(None, self.profiles.values())
        return self.files.read(list(map(self.files.member, profiles)))

    def profile(self, role: str) -> Profile:
        if profile := self.profiles[role]:
            return profile
        is_expression = role in ("expression", "z-scores")
        flag = "--expression FILE" if is_expression else f"--regulator {role}=FILE"
        raise InputError(
            f"{self.files.label} has no gene-level {'expression' if is_expression else role} "
            f"profile. Try another --family, or pass {flag}."
        )

    def grid(self, profile: Profile, contents: dict[str, bytes]) -> Grid:
        label = f"{profile.file} in {self.files.label}"
        if (content := contents.pop(self.files.member(profile), None)) is None:
            raise InputError(f"{label} is missing, or is a link, though a meta file names it.")
        return read_table(content, label)

    def clinical_files(self, essential: bool) -> list[ClinicalFile]:
        profiles = [profile for role in CLINICAL_ROLES if (profile := self.profiles[role])]
        names = list(map(self.files.member, profiles))

        def unpack() -> dict[str, bytes]:
            return {name: self.contents[name] for name in names if name in self.contents}

        contents = cached_files(self.cache, "clinical files", self.source, unpack)
        try:
            return [ClinicalFile(x.file_name, self.grid(x, contents)) for x in profiles]
        except InputError:
            if essential:
                raise
            return []
