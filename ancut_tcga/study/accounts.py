"""How each input was read. These go into the manifest, so files are named without their folders."""

from typing import Literal

from pydantic import BaseModel

Endpoint = Literal["OS", "DFS", "PFS", "DSS"]
Kind = Literal["expression", "copy number", "methylation", "miRNA", "other"]


class AssayAccount(BaseModel):
    file: str = ""
    kind: Kind
    samples_in_rows: bool
    samples: int
    features: int
    id_columns: list[str]  # those that name the rows; "" for one without a heading
    recognized: float  # the share of the features that HGNC knows
    own_names: bool  # the features are not taken as genes
    mouse_style: bool
    contradicted_ids: list[str]  # headings of IDs that disagree with the symbols, and are not used
    not_samples: list[str]  # columns or rows of numbers that are unlike the samples
    ignored: list[str]  # annotations, totals and clinical variables


class ClinicalAccount(BaseModel):
    file: str
    id_column: str
    by_patient: bool
    transposed: bool
    ids: int
    matched: int  # of the IDs, those that the matrices hold


class GeneListAccount(BaseModel):
    file: str
    genes: int
    recognized: int


class SurvivalAccount(BaseModel):
    file: str
    endpoint: Endpoint | None  # None if the columns do not say
    mixed_endpoints: bool  # the time and the status that the user named are of different ones
    time: str
    censored_time: str  # a second column, for those without an event; mostly empty
    unit: str  # empty if unknown
    event: str
    event_values: list[str]  # as the table spells them
    entry: str


class AttributeAccount(BaseModel):
    name: str  # as the user gave it
    column: str
    use: Literal["covariate", "regress_out"]
    categories: bool
    levels: int  # distinct values among the samples used
    may_be_codes: bool  # taken as numbers, though they are few, small and whole
