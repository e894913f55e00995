"""The record of a run: what went in, what each stage left, and what the models found."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from ..cohort.pairing import PairingAccount
from ..formats.source import Provenance
from ..settings import Settings
from .reading import CohortCounts, Reading

FORMAT_VERSION = 2
# Rises when the same inputs and settings would give another answer by design.
METHOD_VERSION = 2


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
    own_gene_regulators: list[str]  # the assays whose features are the clustered genes
    regulator_values_imputed: dict[str, int]


class Model(BaseModel):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    k: int
    close_k: list[int]
    gap_ceiling: int | None
    gap_still_rising: bool  # K is the largest that was tried
    landmarks: int | None  # the genes that the cut was searched on, if it was by landmarks
    halves: int  # that the clusters' stability rests on
    objective: float
    # "checks": it was removed for the checks alone; "ignored": there was none, or it stayed in.
    screen_direction: Literal["removed", "checks", "ignored"]
    variance_of_logs: bool | None  # whether the variance screen took logs
    assisted: bool
    own_copy_number_first: bool  # fitted outside the elastic net's penalty
    # These four are None where no regulator, or no elastic net, was tried.
    association_p: float | None
    alpha: float | None
    penalty: float | None = Field(validation_alias="lambda", serialization_alias="lambda")
    mean_r2: float | None
    regulated_weight: float
    survival_columns: dict[str, str]
    survival_p: float | None


class Fallback(BaseModel):
    """Why the settings are not those that were asked for: overall survival had too few events."""

    events: dict[str, int]  # of each endpoint that was passed over for having too few
    changes: dict[str, str]  # the settings that were changed, and their new values


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    method_version: int = METHOD_VERSION
    cohort: str
    study: StudyIdentity
    simulated: bool
    created: str
    key: str
    settings: Settings
    fallback: Fallback | None = None
    seed: int
    inputs: list[Provenance]
    go_release: str
    packages: dict[str, str]
    code_version: str
    report_version: str = ""  # of the report in the folder; empty until one is drawn
    name_in_batch: str = ""  # of the result's folder, if a batch's index lies beside it
    reading: Reading | None = None  # format 1 did not record it
    pairing: PairingAccount | None = None
    counts: Counts
    model: Model
    timings: dict[str, float]
    reused: list[str]
    changes: list[str] = []
    tables: list[str]
    files: dict[str, str] = {}  # the SHA-256 of each other file written; empty until it is saved
