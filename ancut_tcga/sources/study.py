"""The inputs of one analysis, read into a `Study`."""

from functools import cached_property

import pandas as pd

from ..errors import InputError
from ..formats.clinical import read_clinical
from ..formats.grid import Grid
from ..formats.hgnc import read_hgnc
from ..formats.matrix import read_assay
from ..formats.source import Source
from ..formats.streams import read_bytes
from ..formats.tables import read_table
from ..settings import Settings
from ..store.cache import Cache
from ..study.clinical import Clinical, ClinicalTable
from ..study.gene_names import GeneNames
from ..study.study import Assay, Kind, Study, regulator_kind
from .cbioportal import Profile
from .inputs import Sources
from .parsed import cached_assay, cached_files, cached_study_files, cached_table

_CLINICAL_ROLES = ("patients", "samples")


def read_gene_names(source: Source, cache: Cache) -> GeneNames:
    return GeneNames(cached_table(cache, "gene names", source, lambda: read_hgnc(source)))


def read_study(sources: Sources, names: GeneNames, settings: Settings, cache: Cache) -> Study:
    own_expression = [sources.expression] if sources.expression else []
    expression_role = "z-scores" if settings.wants_z_scores else "expression"
    wanted = {expression_role: own_expression, **dict(sorted(sources.regulators.items()))}
    roles = [*_CLINICAL_ROLES, *(role for role, files in wanted.items() if not files)]
    portal = _Portal(sources.study, roles, cache) if sources.study else None
    essential = settings.needs_survival or bool(settings.where or settings.regress_out)
    clinical = Clinical(
        own=[read_clinical(_grid(source), settings.id_column) for source in sources.clinical],
        study=portal.clinical_tables(essential) if portal else [],
    )
    known = {label for table in clinical.tables for label in (*table.ids, *table.patients) if label}

    def read(role: str) -> Assay:
        files, samples = wanted[role], sorted(known)
        kind: Kind = "expression" if role == expression_role else regulator_kind(role)

        def parse() -> Assay:
            if portal and not files:
                profile = portal.profile(role)
                grid = portal.grid(profile, portal.contents)
                values, counts = read_assay(grid, names, samples, True)
                return Assay(values, kind, counts, profile.stable_id)
            parts = [read_assay(_grid(f), names, samples, role == expression_role) for f in files]
            return Assay(pd.concat([values for values, _ in parts]), kind, parts[0][1])

        key = (files or sources.study, role, sources.gene_names, samples)
        assay = cached_assay(cache, role, key, parse)
        known.update(assay.values.index)
        return assay

    assays = {role: read(role) for role in wanted}
    about = portal.files.about if portal else {}
    identifier, title = about.get("cancer_study_identifier", ""), about.get("name", "")
    return Study(assays.pop(expression_role), assays, clinical, identifier, title)


def _grid(source: Source) -> Grid:
    return read_table(read_bytes(source.path, source.label), source.label)


class _Portal:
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

    def clinical_tables(self, essential: bool) -> list[ClinicalTable]:
        profiles = [profile for role in _CLINICAL_ROLES if (profile := self.profiles[role])]
        names = list(map(self.files.member, profiles))

        def unpack() -> dict[str, bytes]:
            return {name: self.contents[name] for name in names if name in self.contents}

        contents = cached_files(self.cache, "clinical files", self.source, unpack)
        try:
            return [read_clinical(self.grid(profile, contents)) for profile in profiles]
        except InputError:
            if essential:
                raise
            return []
