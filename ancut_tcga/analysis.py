"""The analysis: its stages, in the paper's order."""

import platform
from dataclasses import fields
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pandas as pd

from .cluster.gap import choose_k
from .cluster.method import Method, cluster_genes
from .cluster.regulation import fit_regulation
from .cluster.stability import KMEANS, OURS, assess_stability, draw_subsamples, rival_labels
from .cohort.depth import level_depth
from .cohort.merge import Criteria, merge
from .cohort.prepared import Prepared
from .cohort.regulators import build_matrices
from .cohort.transform import prepare_expression
from .describe.comparison import compare_methods
from .describe.profiles import profile_clusters
from .describe.tables import cluster_table, gene_table
from .formats.gene_list import read_gene_list
from .gene_sets.annotations import read_annotations
from .gene_sets.enrichment import annotated_genes, enrich
from .gene_sets.processes import describe_processes
from .numeric.multiple_testing import FDR_LEVEL
from .record.manifest import Counts, Manifest, Model, StudyIdentity
from .record.reading import count_cohort, describe_reading
from .record.record import Record
from .result import Result
from .screen.ranking import Screen, keep_listed, keep_top, rank_genes, selection_frequency
from .screen.validation import validate
from .settings import Settings
from .sources.in_memory import InMemory
from .sources.inputs import Sources, cohort_name, download, run_key
from .sources.sites import Sites
from .sources.study import read_gene_names, read_study
from .store.fingerprint import code_version, package_versions
from .store.stages import Stages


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
        Any field of `Settings`, such as `k=4`. Four of them also take data that are in memory:

        - `expression`: a DataFrame or an AnnData, samples x genes;
        - `regulators`: a dict of such matrices, or of paths, by name; "" is the cohort's own;
        - `clinical`: a DataFrame with the IDs in its index or in a column, an AnnData (its `obs`),
          or a list of them. Without it or a cohort, the `obs` of `expression` is used;
        - `gene_list`: a list of gene names.

        They are read and checked as files are, and the manifest records their digests.

    Returns
    -------
    Result
        The clusters and every table. Nothing but the cache is written until you call `save`.

    Raises
    ------
    InputError
        For bad data or settings. The message names the cause and the mend.
    SourceUnavailable
        If a download fails, and the cache has no copy.
    """
    objects = InMemory()
    chosen = objects.settings(cohort, settings)
    sites = Sites.from_environment(offline)
    run = Stages(sites.cache, reuse=not recompute)
    return Result(analyze_sources(chosen, download(chosen, sites, run, objects), run))


def prepare_cohort(settings: Settings, sources: Sources, run: Stages) -> Prepared:
    """Every stage up to the screen."""
    names = run.always(
        "Read the gene names", read_gene_names, source=sources.gene_names, cache=run.cache
    )
    study = run.always(
        "Read the study",
        read_study,
        sources=sources,
        names=names,
        settings=settings,
        cache=run.cache,
    )
    # Merging is quicker than storing its result.
    cohort = run.always("Merge by sample", merge, study=study, criteria=Criteria.of(settings))
    notes = study.notes()
    del study  # its matrices are as large as the cohort's
    levelled = run.always(
        "Measure the depth",
        level_depth,
        observed=cohort.expression,
        scale=settings.expression_scale,
    )
    expression = run(
        "Transform and impute",
        prepare_expression,
        observed=levelled.values,
        transform=settings.transform,
    )
    return Prepared(names, notes, cohort, levelled, expression)


def analyze_sources(settings: Settings, sources: Sources, run: Stages) -> Record:
    """`settings` must be resolved."""
    s, seed = settings, settings.seed
    prepared = prepare_cohort(s, sources, run)
    names, cohort, expression = prepared.names, prepared.cohort, prepared.expression
    go = run.always(
        "Read the GO annotations",
        read_annotations,
        sources=sources,
        names=names,
        settings=s,
        cache=run.cache,
    )
    if sources.gene_list:
        screen, listed = None, read_gene_list(sources.gene_list, names)
        prescreen = keep_listed(expression.values.columns, listed)
    else:
        screen = Screen.of(prepared)
        prescreen = keep_top(run("Prescreen the genes", rank_genes, screen=screen), s.top_genes)
    screened, k = prescreen.index[prescreen.selected], 1 if s.k == "gap" else s.k
    kept = expression.values[
        run("Filter by GO process", annotated_genes, annotations=go, screened=screened, k=k)
    ]

    data = run(
        "Stack the regulators",
        build_matrices,
        expression=kept,
        assays=cohort.regulators,
        to_remove=cohort.to_remove,
    )
    y, x, alpha = data.expression.to_numpy(), data.regulators, None if s.alpha == "cv" else s.alpha
    fit = run(
        "Fit the regulation",
        fit_regulation,
        expression=y,
        regulators=x,
        alpha=alpha,
        seed=seed,
        removed=data.removed,
    )
    method = Method(**s.model_dump(include={field.name for field in fields(Method)}))
    views, gap, genes = method.views(y, fit), None, kept.columns
    if s.k == "gap":
        gap = run(
            "Choose K by GAP",
            choose_k,
            views=views,
            method=method,
            max_k=s.max_k,
            references=s.gap_references,
            seed=seed,
        )
        k = gap.k
    clusters = run("Cluster with ANCut", cluster_genes, views=views, method=method, k=k, seed=seed)
    enrichment = run(
        "Test GO enrichment", enrich, annotations=go, genes=genes, labels=clusters.labels
    )
    rivals = run("Cluster with the rivals", rival_labels, y=y, regulation=fit, k=k, seed=seed)
    labels = {OURS: clusters.labels, **rivals}

    stability, frequency, validation = {}, None, None
    if halves := draw_subsamples(len(y), s.subsamples, seed):
        stability = run(
            "Assess stability",
            assess_stability,
            y=y,
            x=x,
            tuned=fit,
            method=method,
            labels=labels,
            subsamples=halves,
            seed=seed,
        )
    if halves and screen:
        frequency = run(
            "Repeat the screen",
            selection_frequency,
            screen=screen,
            top_genes=s.top_genes,
            subsamples=halves,
        )
    if cohort.survival is not None and s.permutations:
        validation = run(
            "Cross-validate survival",
            validate,
            expression=expression.values,
            survival=cohort.survival,
            top_genes=s.top_genes,
            permutations=s.permutations,
            seed=seed,
        )

    places = names.locations([*genes, *data.features.feature])
    profiles = run(
        "Profile the clusters",
        profile_clusters,
        matrices=data,
        regulation=fit,
        labels=labels[OURS],
        locations=places,
        seed=seed,
    )
    described = {name: labels[name] for name in (OURS, KMEANS)}
    processes, modes = run(
        "Describe the processes",
        describe_processes,
        annotations=go,
        genes=genes,
        labellings=described,
    )
    comparison = run(
        "Compare the methods",
        compare_methods,
        annotations=go,
        genes=genes,
        labels=labels,
        stability=stability,
    )

    prescreen = prescreen.assign(clustered=prescreen.index.isin(genes))
    members = gene_table(profiles, prescreen, stability.get(OURS), frequency)
    every_table = {
        "clusters": members,
        "cluster_summary": cluster_table(profiles, members, enrichment, stability.get(OURS)),
        "enrichment": enrichment,
        "prescreen": prescreen.reset_index(),
        "gap": gap.curve if gap else None,
        "samples": cohort.samples,
        "scores": profiles.scores,
        "regulators": profiles.regions,
        "risk_groups": validation.groups if validation else None,
        "comparison": comparison,
        "processes": processes,
        "modes": modes,
    }
    tables = {name: table for name, table in every_table.items() if table is not None}
    fitted, study = cohort.survival is not None, prepared.study
    manifest = Manifest(
        cohort=cohort_name(s),
        study=StudyIdentity(
            identifier=study.identifier, title=study.title, profiles=study.profiles
        ),
        simulated="simulated" in study.title.lower(),
        created=datetime.now(UTC).isoformat(timespec="milliseconds"),
        key=run_key(s, sources),
        settings=s,
        seed=seed,
        inputs=[source.provenance() for source in sources.all()],
        go_release=go.release,
        packages={"python": platform.python_version(), **package_versions()},
        code_version=code_version(),
        reading=describe_reading(prepared),
        counts=Counts(
            **dict(count_cohort(prepared)),
            genes_without_estimate=int(prescreen.p.isna().sum()) if fitted else None,
            genes_passing_fdr=int((prescreen.fdr < FDR_LEVEL).sum()) if fitted else None,
            genes_screened=int(prescreen.selected.sum()),
            genes_clustered=len(genes),
            regulator_features=data.counts["regulator_features"],
            regulator_values_imputed=data.counts["regulator_values_imputed"],
        ),
        model=Model(
            k=k,
            close_k=gap.close if gap else [],
            gap_still_rising=bool(gap and gap.still_rising),
            objective=clusters.objective,
            assisted=fit.assisted,
            association_p=fit.association_p,
            alpha=fit.alpha,
            penalty=fit.penalty,
            mean_r2=float(fit.r2.mean()),
            regulated_weight=views.weight if fit.assisted else 0.0,
            survival_columns=cohort.survival_columns,
            survival_p=validation.p if validation else None,
        ),
        timings=run.timings,
        reused=run.reused,
        tables=list(tables),
    )
    return Record(
        manifest, tables, data.expression, pd.DataFrame(fit.regulated, *data.expression.axes)
    )
