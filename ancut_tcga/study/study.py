"""What an analysis starts from, however it was made."""

from dataclasses import dataclass, field

import pandas as pd

from .accounts import AssayAccount, ClinicalAccount, GeneListAccount, Kind
from .cells import simplified
from .clinical import Clinical

_KINDS: dict[str, Kind] = {
    "CNA": "copy number",
    "CNV": "copy number",
    "CN": "copy number",
    "SCNA": "copy number",
    "GISTIC": "copy number",
    "COPYNUMBER": "copy number",
    "METHYLATION": "methylation",
    "MIRNA": "miRNA",
}


def regulator_kind(name: str) -> Kind:
    """What a regulator measures, going by the name that the user gave it."""
    return _KINDS.get(simplified(name), "other")


def names_mutations(name: str) -> bool:
    return simplified(name) in ("MUTATIONS", "MUTATION", "MUT", "MAF", "SNV")


def long_forms(name: str) -> tuple[str, ...]:
    """What a regulator of this name may be given as, other than a matrix."""
    if names_mutations(name):
        return ("mutations",)
    forms = {"copy number": ("segments",), "other": ("segments", "mutations")}
    return forms.get(regulator_kind(name), ())


@dataclass(frozen=True)
class Assay:
    values: pd.DataFrame  # samples, as the file spells them (maybe twice) x features, sorted
    counts: dict[str, int]
    account: AssayAccount
    types: dict[str, str] = field(default_factory=dict)  # by sample, where the matrix itself tells
    profile: str = ""  # cBioPortal's stable id

    @property
    def kind(self) -> Kind:
        return self.account.kind


@dataclass(frozen=True)
class StudyNotes:
    """All of a study but its values."""

    identifier: str
    title: str
    profiles: dict[str, str]
    kinds: dict[str, Kind]
    counts: dict[str, dict[str, int]]
    assays: dict[str, AssayAccount]
    clinical: list[ClinicalAccount]
    gene_list: GeneListAccount | None


@dataclass(frozen=True)
class Study:
    expression: Assay
    regulators: dict[str, Assay]
    clinical: Clinical
    identifier: str = ""  # of the cBioPortal study, if there is one
    title: str = ""
    gene_list: GeneListAccount | None = None

    @property
    def assays(self) -> dict[str, Assay]:
        return {"expression": self.expression, **self.regulators}

    def notes(self) -> StudyNotes:
        assays = self.assays
        return StudyNotes(
            identifier=self.identifier,
            title=self.title,
            profiles={name: assay.profile for name, assay in assays.items() if assay.profile},
            kinds={name: assay.kind for name, assay in assays.items()},
            counts={name: assay.counts for name, assay in assays.items()},
            assays={name: assay.account for name, assay in assays.items()},
            clinical=[table.account for table in self.clinical.tables],
            gene_list=self.gene_list,
        )
