"""What a result says, in plain sentences. The report, the terminal and the UI all show these."""

from collections.abc import Iterator

from ..cohort.survival import FEW_EVENTS
from ..formats.source import Provenance
from ..numeric.multiple_testing import FDR_LEVEL
from ..record.record import Record
from .reading import reading_cautions
from .words import ENDPOINTS, assay_name, counted, listed, percent


def summary_lines(record: Record) -> list[str]:
    clusters = [
        f"  Cluster {row.cluster}: {row.name} ({row.size} genes"
        + (f", FDR {row.best_fdr:.1g}" if row.enriched_terms else "")
        + (f", {row.verdict})" if row.verdict != "not assessed" else ")")
        for row in record.tables["cluster_summary"].itertuples()
    ]
    return [*(f"Note: {text}" for text in cautions(record)), *findings(record), *clusters]


def findings(record: Record) -> list[str]:
    m, settings = record.manifest, record.settings
    counts, model = m.counts, m.model
    chosen = "chosen by GAP" if settings.k == "gap" else "as set"
    close = f"; K = {' or '.join(map(str, model.close_k))} was close" if model.close_k else ""
    lines = [
        f"{m.cohort}: {counts.genes_clustered:,} genes from {counts.samples_used:,} "
        f"samples form {counted(record.k, 'cluster')} ({chosen}{close})."
    ]
    if counts.genes_passing_fdr:
        lines.append(
            f"{counts.genes_passing_fdr:,} of {counts.genes_usable:,} genes are linked to "
            f"{ENDPOINTS[settings.endpoint]} at FDR < {FDR_LEVEL} ({counts.events} events)."
        )
    if model.survival_p is not None and model.survival_p < 0.05:
        lines.append(
            "The screened genes predict survival in held-out patients "
            f"(permutation p = {model.survival_p:.2g})."
        )
    if model.assisted:
        lines.append(
            f"The regulators ({listed(map(assay_name, settings.regulator_files))}) predict "
            f"{percent(model.mean_r2)} of these genes' variance in held-out patients."
        )
    if len(costs := counts.patients_lost_to_regulator) > 1 or any(costs.values()):
        each = (f"{lost} for {assay_name(name)}" for name, lost in costs.items())
        lines.append(f"Patients left out for lack of a regulator: {listed(each)}.")
    return lines


def cautions(record: Record) -> list[str]:
    """What a reader must know before trusting the clusters."""
    manifest = record.manifest
    return [
        *(
            ["These data are simulated. They say nothing about any cancer."]
            * record.manifest.simulated
        ),
        *_about_clusters(record),
        *_about_survival(record),
        *_about_inputs(record),
        *reading_cautions(
            manifest.reading, manifest.counts, record.tables["samples"], record.settings
        ),
        *unreachable(record.manifest.inputs),
    ]


def unreachable(inputs: list[Provenance]) -> list[str]:
    return [
        f"The site of the {source.name} file is down or refused it ({source.url}). The copy "
        f"of {source.retrieved[:10]} was used, and may be out of date."
        for source in inputs
        if source.status == "unreachable"
    ]


def _about_clusters(record: Record) -> Iterator[str]:
    model, clusters = record.manifest.model, record.tables["cluster_summary"]
    if not model.assisted:
        yield (
            "The regulators did not help: they predict nothing about these genes (association "
            f"p = {model.association_p:.2g}), so the clusters are plain NCut, "
            "on expression alone."
        )
    if record.k == 1:
        cause = "GAP chose K = 1" if record.settings.k == "gap" else "K was set to 1"
        yield f"{cause}: the genes are not split, so there is no enrichment to test."
    elif not clusters.enriched_terms.any():
        yield f"No cluster is enriched for any GO process at FDR < {FDR_LEVEL}."
    if model.gap_still_rising:
        yield f"The gap curve still rises at K = {record.k}, the largest tried; K is not settled."
    if len(unstable := clusters.cluster[clusters.verdict == "unstable"]):
        subject = (
            f"Clusters {listed(unstable)} are"
            if len(unstable) > 1
            else f"Cluster {listed(unstable)} is"
        )
        yield f"{subject} unstable: random halves of the patients group the genes otherwise."


def _about_survival(record: Record) -> Iterator[str]:
    counts, model = record.manifest.counts, record.manifest.model
    if counts.events is None:
        return
    if not counts.genes_passing_fdr:
        yield (
            f"No gene passes the screen's FDR of {FDR_LEVEL}. The clusters describe co-expression, "
            "and are no evidence about survival."
        )
    if model.survival_p is not None and model.survival_p >= 0.05:
        yield (
            "The screened genes were not shown to predict survival in held-out patients "
            f"(permutation p = {model.survival_p:.2g})."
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
