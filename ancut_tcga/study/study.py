"""What an analysis starts from, however it was made."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from .cells import simplified
from .clinical import Clinical

Kind = Literal["expression", "copy number", "methylation", "miRNA", "other"]

_KINDS: dict[str, Kind] = {
    "CNA": "copy number",
    "CNV": "copy number",
    "COPYNUMBER": "copy number",
    "METHYLATION": "methylation",
    "MIRNA": "miRNA",
}


def regulator_kind(name: str) -> Kind:
    """What a regulator measures, going by the name that the user gave it."""
    return _KINDS.get(simplified(name), "other")


@dataclass(frozen=True)
class Assay:
    values: pd.DataFrame  # samples, as the file spells them (maybe twice) x features, sorted
    kind: Kind
    counts: dict[str, int]
    profile: str = ""  # cBioPortal's stable id


@dataclass(frozen=True)
class StudyNotes:
    """All of a study but its values."""

    identifier: str
    title: str
    profiles: dict[str, str]
    kinds: dict[str, Kind]
    counts: dict[str, dict[str, int]]


@dataclass(frozen=True)
class Study:
    expression: Assay
    regulators: dict[str, Assay]
    clinical: Clinical
    identifier: str = ""  # of the cBioPortal study, if there is one
    title: str = ""

    def notes(self) -> StudyNotes:
        assays = {"expression": self.expression, **self.regulators}
        return StudyNotes(
            identifier=self.identifier,
            title=self.title,
            profiles={name: assay.profile for name, assay in assays.items() if assay.profile},
            kinds={name: assay.kind for name, assay in assays.items()},
            counts={name: assay.counts for name, assay in assays.items()},
        )
