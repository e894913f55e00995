"""The record of a run: what went in, what each stage left, and what the models found."""

from pydantic import BaseModel, ConfigDict, Field

from ..formats.source import Provenance
from ..settings import Settings
from .reading import CohortCounts, Reading

FORMAT_VERSION = 2


class StudyIdentity(BaseModel):
    identifier: str
    title: str
    profiles: dict[str, str]  # cBioPortal's stable id, by assay


class Counts(CohortCounts):
    genes_without_estimate: int | None
    genes_passing_fdr: int | None
    genes_screened: int
    genes_clustered: int
    regulator_features: dict[str, int]
    regulator_values_imputed: dict[str, int]


class Model(BaseModel):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    k: int
    close_k: list[int]
    gap_still_rising: bool
    objective: float
    assisted: bool
    association_p: float
    alpha: float
    penalty: float = Field(validation_alias="lambda", serialization_alias="lambda")
    mean_r2: float
    regulated_weight: float
    survival_columns: dict[str, str]
    survival_p: float | None


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    cohort: str
    study: StudyIdentity
    simulated: bool
    created: str
    key: str
    settings: Settings
    seed: int
    inputs: list[Provenance]
    go_release: str
    packages: dict[str, str]
    code_version: str
    report_version: str = ""  # of the report in the folder; empty until one is drawn
    reading: Reading | None = None  # format 1 did not record it
    counts: Counts
    model: Model
    timings: dict[str, float]
    reused: list[str]
    changes: list[str] = []
    tables: list[str]
    files: dict[str, str] = {}  # the SHA-256 of each other file written; empty until it is saved
