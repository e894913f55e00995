"""The tables of a cBioPortal study."""

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from itertools import chain
from typing import IO

import pandas as pd

from ..errors import InputError
from ..formats.clinical import ClinicalFile
from ..formats.grid import Grid
from ..formats.maf import Batch, stream_batches
from ..formats.source import InputFile
from ..formats.tables import read_table
from ..store.cache import Cache
from ..study.study import Assay
from .cbioportal import Profile, parse_meta
from .parsed import cached_files, cached_study_files

CLINICAL_ROLES = ("patients", "samples")


class Portal:
    """A cBioPortal study, unpacked once, and only if the cache lacks one of its tables."""

    def __init__(self, source: InputFile, roles: list[str], cache: Cache) -> None:
        self.source, self.cache = source, cache
        self.files = cached_study_files(cache, source)
        self.profiles = {role: self.files.platforms(role) for role in roles}

    @cached_property
    def contents(self) -> dict[str, bytes]:
        """All that is wanted but the MAF, which is streamed."""
        roles = [role for role in self.profiles if role != "mutations"]
        names = [self.files.member(profile) for role in roles for profile in self.profiles[role]]
        if "mutations" in self.profiles:
            names.append(self.files.sequenced_cases)
        return self.files.read(names)

    def platforms(self, role: str) -> list[Profile]:
        if profiles := self.profiles[role]:
            return profiles
        if role == "mutations":
            raise InputError(
                f"{self.files.label} has no mutations. Pass a MAF: --regulator mutations=FILE."
            )
        is_expression = role in ("expression", "z-scores")
        flag = "--expression FILE" if is_expression else f"--regulator {role}=FILE"
        raise InputError(
            f"{self.files.label} has no gene-level {'expression' if is_expression else role} "
            f"profile. Try another --family, or pass {flag}."
        )

    def label_of(self, profile: Profile) -> str:
        return f"{profile.file} in {self.files.label}"

    def grid(self, profile: Profile, contents: dict[str, bytes]) -> Grid:
        if (content := contents.pop(self.files.member(profile), None)) is None:
            raise self._missing(profile)
        return read_table(content, self.label_of(profile))

    def mutations(self, profile: Profile, read: Callable[[Iterable[Batch]], Assay]) -> Assay:
        """The study's case list tells who was sequenced and had no variant."""
        cases = parse_meta(self.contents.get(self.files.sequenced_cases, b""))
        listed = Batch(pd.DataFrame(), {}, cases.get("case_list_ids", "").split())
        member = self.files.member(profile)

        def read_file(file: IO[bytes]) -> Assay:
            anew = partial(self.files.stream, member)
            return read(chain([listed], stream_batches(file, self.label_of(profile), anew)))

        if (assay := self.files.stream(member, read_file)) is None:
            raise self._missing(profile)
        return assay

    def _missing(self, profile: Profile) -> InputError:
        return InputError(
            f"{self.label_of(profile)} is missing, or is a link, though a meta file names it."
        )

    def clinical_files(self, essential: bool) -> list[ClinicalFile]:
        profiles = [profile for role in CLINICAL_ROLES for profile in self.profiles[role]]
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
