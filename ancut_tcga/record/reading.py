"""The manifest's account of how the inputs were read, and of the cohort that they gave."""

from pydantic import BaseModel

from ..cohort.depth import DepthAccount
from ..cohort.prepared import Prepared
from ..study.accounts import (
    AssayAccount,
    AttributeAccount,
    CarrierAccount,
    ClinicalAccount,
    Endpoint,
    GeneListAccount,
    SurvivalAccount,
)


class ExpressionCounts(BaseModel):
    flat_genes_dropped: int
    values_imputed: int
    negative_values: int
    samples_scaled_as_read_counts: int


class CohortCounts(BaseModel):
    """What is known before the screen. A dict is by assay, unless it says otherwise."""

    samples_named: int
    samples_used: int
    samples_metastatic: int
    events: int | None
    genes_read: int
    genes_usable: int
    inputs: dict[str, dict[str, int]]
    samples_left_out: dict[str, int]  # by reason
    repeated_samples: dict[str, int]
    patients_lost_to_regulator: dict[str, int]  # as in samples_left_out
    sparse_features_dropped: dict[str, int]
    expression: ExpressionCounts


class Reading(BaseModel):
    depth: DepthAccount
    assays: dict[str, AssayAccount] = {}
    clinical: list[ClinicalAccount] = []
    gene_list: GeneListAccount | None = None
    survival: SurvivalAccount | None = None
    endpoint: Endpoint | None = None  # the one really used; None if the columns do not say
    attributes: list[AttributeAccount] = []
    type_columns: list[str] = []  # those that told tumours from normal tissue
    samples_matched: dict[str, int] = {}  # by regulator, its samples that have expression
    samples_by_type: dict[str, int] = {}  # of those used; "unknown" where nothing tells
    carriers: dict[str, CarrierAccount] = {}  # by 0/1 assay


def describe_reading(prepared: Prepared) -> Reading:
    study, merged, samples = prepared.study, prepared.cohort.account, prepared.cohort.samples
    types = samples.type[samples.used].replace("", "unknown")
    return Reading(
        depth=prepared.levelled.account,
        assays=study.assays,
        clinical=study.clinical,
        gene_list=study.gene_list,
        survival=merged.survival,
        endpoint=merged.survival.endpoint if merged.survival else None,
        attributes=merged.attributes,
        type_columns=merged.type_columns,
        samples_matched=merged.matched,
        samples_by_type=types.value_counts().to_dict(),
        carriers=merged.carriers,
    )


def count_cohort(prepared: Prepared) -> CohortCounts:
    cohort, expression = prepared.cohort, prepared.expression
    used = cohort.samples[cohort.samples.used]
    scaled = len(used) if prepared.levelled.account.scaled else 0
    return CohortCounts(
        samples_named=len(cohort.samples),
        samples_used=len(used),
        samples_metastatic=int((used.type == "metastatic").sum()),
        events=None if cohort.survival is None else int(cohort.survival.event.sum()),
        genes_read=prepared.study.counts["expression"]["features"],
        genes_usable=expression.values.shape[1],
        inputs=prepared.study.counts,
        **cohort.counts,
        expression=ExpressionCounts(**expression.counts, samples_scaled_as_read_counts=scaled),
    )
