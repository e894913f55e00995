"""The analysis: its stages, in the paper's order."""

from pathlib import Path
from typing import Any

import pandas as pd

from .cluster.gap import choose_k
from .cluster.method import Method, cluster_genes
from .cluster.regulation import fit_regulation
from .cluster.stability import KMEANS, OURS, assess_stability, draw_subsamples, rival_labels
from .cohort.merge import Cohort, Criteria, merge
from .cohort.regulators import build_matrices
from .cohort.screen import Screen, keep_listed, keep_top, rank_genes, selection_frequency
from .cohort.transform import Expression, prepare_expression
from .cohort.validation import validate
from .describe.comparison import compare_methods
from .describe.profiles import profile_clusters
from .describe.tables import cluster_table, gene_table
from .manifest import build_manifest, model_summary, stage_counts
from .ontology.annotations import read_annotations
from .ontology.enrichment import annotated_genes, enrich
from .ontology.processes import describe_processes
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
    return analyze_sources(
        chosen, run.always("Download the sources", fetch_sources, chosen, sites), run
    )


def prepare_cohort(
    s: Settings, sources: Sources, run: Stages
) -> tuple[GeneNames, StudyNotes, Cohort, Expression]:
    names = run.always("Read the gene names", read_gene_names, sources.gene_names, run.cache)
    study = run.always("Read the study", read_study, sources, names, s, run.cache)
    cohort = run("Merge by sample", merge, study, Criteria.of(s))
    notes = study.notes()
    del study  # its matrices are as large as the cohort's
    expression = run("Transform and impute", prepare_expression, cohort.expression, s.transform)
    return names, notes, cohort, expression


def analyze_sources(s: Settings, sources: Sources, run: Stages) -> Result:
    """`s` must be resolved."""
    names, notes, cohort, expression = prepare_cohort(s, sources, run)
    values, seed = expression.values, s.seed
    go = run.always("Read the GO annotations", read_annotations, sources, names, s, run.cache)

    screen = None
    if sources.gene_list:
        prescreen = keep_listed(values.columns, read_gene_list(sources.gene_list, names))
    else:
        screen = Screen.of(cohort, values)
        prescreen = keep_top(run("Prescreen the genes", rank_genes, screen), s.top_genes)
    screened, least_k = prescreen.index[prescreen.selected], 1 if s.k == "gap" else s.k
    genes = pd.Index(run("Filter by GO process", annotated_genes, go, screened, least_k))

    data = run(
        "Stack the regulators", build_matrices, values[genes], cohort.regulators, cohort.to_remove
    )
    y, x, alpha = data.expression.to_numpy(), data.regulators, None if s.alpha == "cv" else s.alpha
    regulation = run("Fit the regulation", fit_regulation, y, x, alpha, seed, data.removed)
    method = Method.of(s)
    views, gap = method.views(y, regulation), None
    if s.k == "gap":
        gap = run("Choose K by GAP", choose_k, views, method, s.max_k, s.gap_references, seed)
    k = gap.k if gap else int(s.k)
    clusters = run("Cluster with ANCut", cluster_genes, views, method, k, seed)
    enrichment = run("Test GO enrichment", enrich, go, genes, clusters.labels)

    labels = {OURS: clusters.labels} | run(
        "Cluster with the rivals", rival_labels, y, regulation, k, seed
    )
    stability, frequency, validation = {}, None, None
    if halves := draw_subsamples(len(y), s.subsamples, seed):
        stability = run(
            "Assess stability", assess_stability, y, x, regulation, method, labels, halves, seed
        )
        if screen:
            frequency = run("Repeat the screen", selection_frequency, screen, s.top_genes, halves)
    if cohort.survival is not None and s.permutations:
        validation = run(
            "Cross-validate survival",
            validate,
            values,
            cohort.survival,
            s.top_genes,
            s.permutations,
            seed,
        )
    locations = names.locations([*genes, *data.features.feature])
    profiles = run(
        "Profile the clusters", profile_clusters, data, regulation, clusters.labels, locations, seed
    )
    described = {name: labels[name] for name in (OURS, KMEANS)}
    processes, modes = run("Describe the processes", describe_processes, go, genes, described)
    comparison = run("Compare the methods", compare_methods, go, genes, labels, stability)

    members = gene_table(profiles, prescreen, stability.get(OURS), frequency)
    tables = {
        "clusters": members,
        "cluster_summary": cluster_table(profiles, members, enrichment, stability.get(OURS)),
        "enrichment": enrichment,
        "prescreen": prescreen.assign(clustered=prescreen.index.isin(genes)).reset_index(),
        "gap": gap.curve if gap else None,
        "samples": cohort.samples,
        "scores": profiles.scores,
        "regulators": profiles.regions,
        "risk_groups": validation.groups if validation else None,
        "comparison": comparison,
        "processes": processes,
        "modes": modes,
    }
    counts = stage_counts(notes, cohort, expression, prescreen, data)
    model = model_summary(cohort, regulation, views, gap, clusters, validation)
    return Result(
        build_manifest(s, sources, notes, go.release, counts, model, run),
        {name: table for name, table in tables.items() if table is not None},
        data.expression,
        pd.DataFrame(regulation.regulated, data.expression.index, genes),
    )
