"""What a reader must know before trusting a result. It comes first wherever a result is shown."""

from collections.abc import Iterator

import pandas as pd

from ..cluster.association import PERMUTATIONS
from ..cluster.graph import MIN_CLUSTER_SIZE
from ..cluster.stability import STABLE_FROM
from ..cohort.survival import FEW_EVENTS, MIN_EVENTS
from ..formats.source import Provenance
from ..numeric.multiple_testing import FDR_LEVEL
from ..record.manifest import Fallback
from ..record.record import Record
from .account import Account
from .earlier_method import earlier_method_cautions
from .words import counted, listed, permutation_p, rounded_down

SURVIVAL_LEVEL = 0.05
_CLUSTERS_LISTED = 10
_ENDPOINTS = {"DFS": "disease-free", "PFS": "progression-free", "DSS": "disease-specific"}


def cautions(record: Record) -> list[str]:
    manifest = record.manifest
    found = list(_about_no_grouping(record))
    if manifest.fallback:
        found.append(about_fallback(manifest.fallback))
    if manifest.simulated:
        found.append("These data are simulated. They say nothing about any cancer.")
    return [
        *found,
        *earlier_method_cautions(manifest),
        *_about_clusters(record),
        *_about_survival(record),
        *_about_inputs(record),
        *Account.of(record).cautions(),
        *unreachable(manifest.inputs),
    ]


def _about_no_grouping(record: Record) -> Iterator[str]:
    if record.k > 1 or record.settings.k != "gap":
        return
    cause = "GAP chose K = 1, as it found no clusters"
    if record.by_landmarks:
        cause = "K = 1, as no split makes them more coherent in held-out patients"
    elif len(measured := record.tables["gap"].stability.dropna()):
        cause = (
            "K = 1, as no larger K has clusters that all come back in random halves of the "
            f"patients (at best {rounded_down(measured.max())}, where {STABLE_FROM} is needed)"
        )
    other_genes = "--screen none" if record.settings.screen == "variance" else "--screen variance"
    yield (
        f"No grouping of these genes is reproducible: {cause}. Try more patients, or other genes "
        f"({other_genes} or --gene-list). --k 2 forces a split, for exploration only."
    )


def about_fallback(fallback: Fallback) -> str:
    cause = (
        f"Overall survival has too few deaths for the Cox screen ({fallback.events['OS']}, where "
        f"{MIN_EVENTS} are needed)"
    )
    if endpoint := fallback.changes.get("endpoint"):
        return f"{cause}, so {_ENDPOINTS[endpoint]} survival ({endpoint}) was used instead."
    return (
        f"{cause}, and no other endpoint could be used. So there was no survival screen: the genes "
        "were chosen by their variance, and say nothing about survival."
    )


def unreachable(inputs: list[Provenance]) -> list[str]:
    return [
        f"The site of the {source.name} file is down or refused it ({source.url}). The copy "
        f"of {source.retrieved[:10]} was used, and may be out of date."
        for source in inputs
        if source.status == "unreachable"
    ]


def _about_clusters(record: Record) -> Iterator[str]:
    model, clusters = record.manifest.model, record.tables["cluster_summary"]
    if model.association_p is not None and not model.assisted:
        yield (
            "The regulators did not help: they were not shown to predict these genes (association "
            f"{permutation_p(model.association_p, PERMUTATIONS)}), so the cut was taken on "
            "expression alone."
        )
    if record.by_landmarks and model.association_p is None and record.settings.regulator_files:
        yield (
            "Among this many genes, only each gene's own copy number can assist the cut, and under "
            "half of the genes have any. So the cut was taken on expression alone."
        )
    if record.by_landmarks and not model.assisted and record.k > 1:
        yield (
            "As copy number was not taken out, a cluster may be neighbours that are gained or "
            "lost together."
        )
    if record.settings.k == 1:
        yield "K was set to 1: the genes are not split, so there is no enrichment to test."
    if record.k > 1 and not clusters.enriched_terms.any():
        yield (
            f"No cluster is enriched for any GO process at FDR < {FDR_LEVEL}, against the other "
            "clustered genes."
        )
    if model.gap_still_rising and (record.k + 1) * MIN_CLUSTER_SIZE <= len(record.clusters):
        yield f"K = {record.k} is the largest that was tried, so a higher --max-k may give more."
    if len(unstable := clusters.cluster[clusters.verdict == "unstable"]):
        yield (
            f"{_these_are(unstable, record.k)} unstable: random halves of the patients group the "
            "genes otherwise."
        )
    coreless = clusters.cluster[(clusters.core_genes == 0) & (clusters.verdict != "unstable")]
    if record.k > 1 and len(coreless):
        yield (
            f"{_these_are(coreless, record.k)} without core genes. Such a cluster may only hold "
            "what the others leave over, so do not read it as a programme."
        )


def _these_are(clusters: pd.Series, k: int) -> str:
    if len(clusters) > _CLUSTERS_LISTED:
        return f"{len(clusters)} of the {k} clusters are"
    return (
        f"Clusters {listed(clusters)} are"
        if len(clusters) > 1
        else f"Cluster {listed(clusters)} is"
    )


def _about_survival(record: Record) -> Iterator[str]:
    counts, model = record.manifest.counts, record.manifest.model
    if counts.events is None:
        return
    if not counts.genes_passing_fdr:
        yield (
            f"No gene passes the screen's FDR of {FDR_LEVEL}. The clusters describe co-expression, "
            "and are no evidence about survival."
        )
    if model.survival_p is not None and model.survival_p > SURVIVAL_LEVEL:
        yield (
            "The screened genes were not shown to predict survival in held-out patients "
            f"(permutation {permutation_p(model.survival_p, record.settings.permutations)})."
        )
    if counts.events < FEW_EVENTS:
        yield f"With only {counts.events} events, the screen's choice of genes is uncertain."
    metastatic = counts.samples_metastatic > counts.samples_used / 10
    if metastatic and "entry" not in model.survival_columns:
        yield (
            f"{counts.samples_metastatic} samples are metastases, taken after diagnosis, and "
            "delayed entry was not used. The screen has immortal-time bias."
        )


def _about_inputs(record: Record) -> Iterator[str]:
    m, settings = record.manifest, record.settings
    counts, profiles = m.counts, m.study.profiles
    if "methylation" in profiles:
        yield (
            "Firehose picked each gene's methylation probe for its anti-correlation with "
            "expression, so the R2 of methylation is inflated, even in held-out patients."
        )
    if settings.wants_z_scores and "zscores" not in profiles.get("expression", "zscores"):
        yield "The study has no z-score profile, so its expression was standardized as it is."
    if settings.gene_list and (absent := len(record.tables["prescreen"]) - counts.genes_screened):
        yield f"Left out {counted(absent, 'listed gene')} with no usable expression."
