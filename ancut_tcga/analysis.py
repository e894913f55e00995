"""The analysis: its stages, in the paper's order."""

from pathlib import Path
from typing import Any

import pandas as pd

from .cluster.gap import choose_k
from .cluster.method import Method, cluster_genes
from .cluster.regulation import fit_regulation
from .clustered import Clustered
from .cohort.merge import Cohort, Criteria, merge
from .cohort.regulators import build_matrices
from .cohort.screen import Screen, keep_listed, keep_top, rank_genes
from .cohort.transform import Expression, prepare_expression
from .describe.steps import describe_clusters
from .manifest import build_manifest
from .ontology.annotations import read_annotations
from .ontology.enrichment import annotated_genes, enrich
from .result import Result
from .settings import Settings
from .sources.gene_list import read_gene_list
from .sources.hgnc import GeneNames
from .sources.inputs import Sources, fetch_sources
from .sources.sites import Sites
from .sources.study import StudyNotes, read_gene_names, read_study
from .stages import Stages


def analyze(
    cohort: str | Path | Settings = "",
    *,
    recompute: bool = False,
    offline: bool = False,
    **settings: Any,
) -> Result:
    """Run the whole analysis, without Prefect.

    Parameters
    ----------
    cohort
        A TCGA code, a cBioPortal study id, a study folder or archive, "demo", or whole `Settings`.
    recompute
        Reuse no stage from the cache.
    offline
        Use the cached downloads without asking whether they have changed.
    settings
        Any field of `Settings`, such as `k=4`.
    """
    given = cohort if isinstance(cohort, Settings) else Settings().changed(cohort=cohort)
    chosen = given.changed(**settings).anchored(Path.cwd()).resolved()
    sites = Sites.from_environment(offline)
    run = Stages(sites.cache, reuse=not recompute)
    sources = run.always("Download the sources", fetch_sources, chosen, sites)
    return analyze_sources(chosen, sources, run)


def prepare_cohort(
    s: Settings, sources: Sources, run: Stages
) -> tuple[GeneNames, StudyNotes, Cohort, Expression]:
    names = run.always("Read the gene names", read_gene_names, sources.gene_names, run.cache)
    study = run.always("Read the study", read_study, sources, names, s, run.cache)
    # Merging is quicker than storing its result.
    cohort = run.always("Merge by sample", merge, study, Criteria.of(s))
    notes = study.notes()
    del study  # its matrices are as large as the cohort's
    expression = run("Transform and impute", prepare_expression, cohort.expression, s.transform)
    return names, notes, cohort, expression


def cluster_cohort(s: Settings, sources: Sources, run: Stages) -> Clustered:
    names, notes, cohort, expression = prepare_cohort(s, sources, run)
    go = run.always("Read the GO annotations", read_annotations, sources, names, s, run.cache)
    if sources.gene_list:
        screen, listed = None, read_gene_list(sources.gene_list, names)
        prescreen = keep_listed(expression.values.columns, listed)
    else:
        screen = Screen.of(cohort, expression.values)
        prescreen = keep_top(run("Prescreen the genes", rank_genes, screen), s.top_genes)
    screened, k = prescreen.index[prescreen.selected], 1 if s.k == "gap" else s.k
    kept = expression.values[run("Filter by GO process", annotated_genes, go, screened, k)]

    data = run("Stack the regulators", build_matrices, kept, cohort.regulators, cohort.to_remove)
    y, x, alpha = data.expression.to_numpy(), data.regulators, None if s.alpha == "cv" else s.alpha
    regulation = run("Fit the regulation", fit_regulation, y, x, alpha, s.seed, data.removed)
    method = Method.of(s)
    views, gap = method.views(y, regulation), None
    if s.k == "gap":
        gap = run("Choose K by GAP", choose_k, views, method, s.max_k, s.gap_references, s.seed)
    clusters = run("Cluster with ANCut", cluster_genes, views, method, gap.k if gap else k, s.seed)
    enrichment = run("Test GO enrichment", enrich, go, kept.columns, clusters.labels)
    inputs = names, notes, cohort, expression, go
    return Clustered(*inputs, screen, prescreen, data, regulation, views, gap, clusters, enrichment)


def analyze_sources(s: Settings, sources: Sources, run: Stages) -> Result:
    """`s` must be resolved."""
    found = cluster_cohort(s, sources, run)
    tables, survival_p = describe_clusters(found, s, run)
    expression = found.data.expression
    regulated = pd.DataFrame(found.regulation.regulated, *expression.axes)
    return Result(build_manifest(s, sources, found, survival_p, run), tables, expression, regulated)
