"""How each input was read. These go into the manifest, so files are named without their folders."""

from typing import Literal

from pydantic import BaseModel

Endpoint = Literal["OS", "DFS", "PFS", "DSS"]
Kind = Literal["expression", "copy number", "methylation", "miRNA", "0/1", "other"]


class SegmentAccount(BaseModel):
    segments: int  # that were used
    value_columns: list[str]
    absolute: bool  # numbers of copies, which were turned into log2 ratios
    build: str  # empty if the positions are the user's own, and nothing states it
    positions: str = ""  # the file that placed the genes
    overlapping: int
    without_value: int
    on_other_contigs: int
    genes_not_covered: int


class MutationAccount(BaseModel):
    counted: int  # the rows that are somatic, and change a protein
    not_counted: dict[str, int]  # by class, or by status
    unknown_classes: dict[str, int]  # these are not counted either
    sequenced_listed: bool  # by a case list or a comment
    without_variants: int  # the samples that only such a list names


class CarrierAccount(BaseModel):
    """Of a 0/1 assay, among the samples that are used."""

    needed: int
    tested: dict[str, int]  # each gene's carriers, the most first
    not_tested: int
    with_own_copy_number: dict[str, float]  # the correlation, where it is beyond chance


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
    segments: SegmentAccount | None = None
    mutations: MutationAccount | None = None
    platforms: dict[str, int] = {}  # where there are several: by file, the cohort's patients on it

    @classmethod
    def of_long_form(cls, kind: Kind, shape: tuple[int, ...], sample_column: str) -> "AssayAccount":
        """For a table with a row for each segment or mutation, which gave samples x genes."""
        return cls(
            kind=kind,
            samples_in_rows=True,
            samples=shape[0],
            features=shape[1],
            id_columns=[sample_column],
            recognized=1.0,
            own_names=False,
            mouse_style=False,
            contradicted_ids=[],
            not_samples=[],
            ignored=[],
        )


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
