"""The analysis: its stages, in the paper's order."""

from concurrent.futures import Future
from dataclasses import fields
from functools import partial
from math import nan
from pathlib import Path
from typing import Any

import pandas as pd

from .cluster.choice import DEFAULT_MAX_K, Choice, choose_by_gap, choose_stable
from .cluster.clustering import Clustering, Contender, RegulatorFit
from .cluster.gap import measure_gap
from .cluster.held_out import K_GRID, assess_modules, choose_by_coherence
from .cluster.inputs import check_pairs_fit
from .cluster.method import Method, cluster_genes
from .cluster.modules import Transcriptome, find_modules
from .cluster.regulation import Regulation, fit_regulation
from .cluster.rivals import KMEANS, our_name, run_rivals
from .cluster.stability import Resampling, assess_stability
from .cohort.preparation import prepare_cohort
from .cohort.prepared import Prepared
from .cohort.regulators import Matrices, build_matrices
from .cohort.traits import Traits, read_traits
from .describe.arms import arm_concentration
from .describe.comparison import compare_methods
from .describe.copy_number import Genome, band_correlations
from .describe.drivers import find_drivers
from .describe.every_gene import account_for_genes
from .describe.names import name_clusters
from .describe.profiles import Profiles, profile_clusters
from .describe.regions import associated_regions, searchable
from .describe.relations import score_correlations
from .describe.tables import cluster_table, gene_table, hub_genes, score_table
from .describe.traits import sample_traits, trait_effects
from .formats.gene_list import read_gene_list
from .gene_sets.annotations import Annotations, read_annotations
from .gene_sets.collections import enrich_collections, read_collections
from .gene_sets.enrichment import enrich
from .gene_sets.gene_filter import filter_genes
from .gene_sets.processes import describe_processes
from .limits import LANDMARKS
from .numeric.resampling import draw_halves
from .numeric.threads import in_background, serial_blas
from .record.assembly import Findings, assemble_record
from .record.record import Record
from .result import Result
from .screen.direction import adjustments, screen_direction
from .screen.ranking import (
    Screen,
    Selection,
    keep_listed,
    keep_top,
    rank_genes,
    selection_frequency,
)
from .screen.validation import validate
from .settings import Settings
from .sources.in_memory import InMemory
from .sources.inputs import RunInputs, download
from .sources.sites import Sites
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


def analyze_sources(settings: Settings, sources: RunInputs, run: Stages) -> Record:
    """`settings` must be resolved."""
    prepared = prepare_cohort(settings, sources, run)
    go = run.always(
        "Read the GO annotations",
        read_annotations,
        sources=sources,
        names=prepared.names,
        settings=settings,
        cache=run.cache,
    )
    listed = read_gene_list(sources.gene_list, prepared.names) if sources.gene_list else None
    collections = {}
    if settings.gene_sets:
        collections = run.always(
            "Read the gene sets",
            read_collections,
            sources=sources,
            names=prepared.names,
            settings=settings,
            cache=run.cache,
        )
    found = analyze_cohort(prepared, go, listed, settings, run, collections)
    return assemble_record(found, settings, sources, go.release, run)


@serial_blas()
def analyze_cohort(
    prepared: Prepared,
    go: Annotations,
    listed: list[str] | None,
    settings: Settings,
    run: Stages,
    collections: dict[str, Annotations] | None = None,
) -> Findings:
    """Choose the genes, cluster them, and describe the clusters."""
    cohort = prepared.cohort
    # First, so that a mistyped column costs no clustering.
    traits = run.always(
        "Read the traits", read_traits, clinical=prepared.clinical, cohort=cohort, settings=settings
    )
    selection = _select_genes(prepared, go, listed, settings, run)
    many_genes = settings.scales and (settings.takes_every_gene or len(selection.genes) > LANDMARKS)
    observed = run(
        "Stack the regulators",
        build_matrices,
        expression=prepared.expression.values[selection.genes],
        assays=cohort.regulators,
        kinds=prepared.study.kinds,
        to_remove=cohort.to_remove,
        own_only=many_genes,
    )
    # Whatever is tested on these genes and patients is tested without the screen's direction.
    tested, validation = observed, None
    if cohort.survival is not None:
        tested = observed.without(screen_direction(cohort.survival, cohort.covariates))
    if many_genes:
        clustering = _find_modules(tested, settings, run)
    else:
        clustering = _cluster(observed, tested, settings, run)
    description = _describe(
        prepared, go, traits, selection, observed, tested, clustering, settings, run
    )
    if collections:
        description["gene_sets"] = run(
            "Test the gene sets",
            enrich_collections,
            collections=collections,
            genes=selection.genes,
            labels=clustering.labels,
            enriched_only=clustering.by_landmarks,
        )
    if cohort.survival is not None and settings.permutations:
        validation = run(
            "Cross-validate survival",
            validate,
            expression=prepared.expression.values,
            survival=cohort.survival,
            top_genes=settings.top_genes,
            permutations=settings.permutations,
            seed=settings.seed,
        )
    return Findings(prepared, selection, observed, clustering, validation, description)


def _select_genes(
    prepared: Prepared, go: Annotations, listed: list[str] | None, settings: Settings, run: Stages
) -> Selection:
    measured = prepared.expression.values.columns
    if listed is not None or settings.takes_every_gene:
        screen, prescreen = (
            None,
            keep_listed(measured, list(measured) if listed is None else listed),
        )
    else:
        screen = Screen.of(prepared)
        ranking = run("Prescreen the genes", rank_genes, screen=screen)
        prescreen = keep_top(ranking, settings.top_genes)
    genes = run.always(
        "Filter the genes",
        filter_genes,
        screened=prescreen.index[prescreen.selected],
        annotated=go.genes if settings.filters_by_go else None,
        k=1 if settings.k == "gap" else settings.k,
    )
    return Selection(screen, prescreen, pd.Index(genes))


def _cluster(observed: Matrices, tested: Matrices, settings: Settings, run: Stages) -> Clustering:
    method = Method(**settings.model_dump(include={field.name for field in fields(Method)}))
    as_published, seed = settings.preset == "paper", settings.seed
    check_pairs_fit(len(tested.own), len(tested.features))

    def regulation_of(stage: str, matrices: Matrices, tested_p: float | None) -> Regulation:
        return run(
            stage,
            fit_regulation,
            expression=matrices.expression.to_numpy(),
            regulators=matrices.regulators,
            alpha=None if settings.alpha == "cv" else settings.alpha,
            seed=seed,
            removed=matrices.removed,
            tested_p=tested_p,
            own=None if as_published else matrices.own,
        )

    regulation = regulation_of("Fit the regulation", tested, None) if len(tested.features) else None
    resampling = Resampling(
        tested.expression.to_numpy(), tested.regulators, regulation, method, seed
    )
    # The paper clusters the genes as the screen leaves them.
    clustered = observed if as_published else tested
    if regulation and clustered is not tested:
        regulation = regulation_of("Fit it as published", clustered, regulation.association_p)
    views = method.views(
        clustered.expression.to_numpy(), regulation.prediction if regulation else None
    )

    choice = None
    if settings.k == "gap":
        gap = run(
            "Measure the gap at each K",
            measure_gap,
            views=views,
            method=method,
            max_k=DEFAULT_MAX_K if settings.max_k == "auto" else settings.max_k,
            references=settings.gap_references,
            seed=seed,
        )
        if as_published:
            choice = choose_by_gap(gap)
        else:
            choice = run(
                "Choose a stable K",
                choose_stable,
                gap=gap,
                resampling=resampling,
                min_halves=settings.subsamples,
            )
        partition = choice.levels[choice.k]
    else:
        partition = run(
            "Cluster with ANCut", cluster_genes, views=views, method=method, k=settings.k, seed=seed
        )

    stability = choice.stability if choice else None
    halves = draw_halves(len(views.observed), settings.subsamples, seed)
    # A single cluster comes back every time, which says nothing.
    if halves and stability is None and partition.labels.max() > 0:
        stability = run(
            "Assess stability",
            assess_stability,
            resampling=resampling,
            labels=partition.labels,
            halves=halves,
        )
    k = int(partition.labels.max()) + 1
    rivals = run("Cluster with the rivals", run_rivals, resampling=resampling, k=k, halves=halves)
    fit = None
    if regulation and resampling.regulation:
        fit = RegulatorFit(
            association_p=regulation.association_p,
            regulated=regulation.prediction.regulated if regulation.prediction else None,
            alpha=regulation.alpha,
            penalty=regulation.penalty,
            r2=resampling.regulation.r2,
            weight=views.regulated_weight,
        )
    return Clustering(partition, fit, choice, stability, rivals)


def _find_modules(tested: Matrices, settings: Settings, run: Stages) -> Clustering:
    """The path for thousands of genes. The rival methods would take far longer than it does."""
    seed = settings.seed
    data = run.always(
        "Test the own copy number",
        Transcriptome.of,
        expression=tested.expression.to_numpy(),
        regulators=tested.regulators,
        own=tested.own,
        seed=seed,
        removed=tested.removed,
    )
    if settings.k == "gap":
        max_k = K_GRID[-1] if settings.max_k == "auto" else settings.max_k
        chosen = run(
            "Choose K in held-out patients", choose_by_coherence, data=data, max_k=max_k, seed=seed
        )
        k, curve, tried = chosen.k, chosen.curve, chosen.curve.k.tolist()
    else:
        k, curve, tried = settings.k, None, []
    modules = run("Cluster with ANCut", find_modules, data=data, k=k, other_ks=tried, seed=seed)
    assessed = None
    if k > 1 and (halves := draw_halves(len(data.expression), settings.subsamples, seed)):
        assessed = run(
            "Assess stability", assess_modules, data=data, modules=modules, halves=halves, seed=seed
        )
    p = data.association_p
    return Clustering(
        modules.partition,
        fit=None if p is None else RegulatorFit(p, data.regulated(modules.slopes)),
        choice=None if curve is None else Choice(k, None, [], curve, modules.levels, None),
        stability=assessed.stability if assessed else None,
        core=modules.core,
        coherence=assessed.coherence if assessed else None,
    )


def _describe(
    prepared: Prepared,
    go: Annotations,
    traits: Traits,
    selection: Selection,
    observed: Matrices,
    tested: Matrices,
    clustering: Clustering,
    settings: Settings,
    run: Stages,
) -> dict[str, pd.DataFrame]:
    """The tables that say what each cluster is, and how far to trust it."""
    genes, labels = selection.genes, clustering.labels
    regulators = prepared.cohort.regulators
    features = [feature for assay in regulators.values() for feature in assay.columns]
    locations = prepared.names.locations([*genes, *features])
    halves = draw_halves(len(observed.expression), settings.subsamples, settings.seed)

    frequency = None
    if halves and selection.screen:
        frequency = run(
            "Repeat the screen",
            selection_frequency,
            screen=selection.screen,
            top_genes=settings.top_genes,
            halves=halves,
        )
    profiles = run(
        "Profile the clusters",
        profile_clusters,
        shown=observed.expression,
        tested=tested,
        r2=clustering.fit.r2 if clustering.fit else None,
        labels=labels,
        locations=locations,
        seed=settings.seed,
    )
    # Arithmetic, beside stages that keep the interpreter busy. They must not touch its inputs, as
    # two threads cannot safely look up labels in one pandas index.
    scaled = in_background(partial(searchable, regulators, prepared.cohort.kinds, locations))
    members = gene_table(profiles, selection.prescreen, clustering, frequency)
    arms = arm_concentration(profiles.genes.location, labels)
    enrichment = run(
        "Test GO enrichment",
        enrich,
        annotations=go,
        genes=genes,
        labels=labels,
        enriched_only=clustering.by_landmarks,
    )
    # A module is named for its core, as its other genes lie between modules.
    naming = slice(None) if clustering.core is None else clustering.core
    names = run(
        "Name the clusters",
        name_clusters,
        annotations=go,
        expressed=prepared.expression.values.columns,
        genes=genes[naming],
        labels=labels[naming],
        hubs=hub_genes(members),
        arms=arms,
    )
    every_gene = run.always(
        "Account for every gene",
        account_for_genes,
        prepared=prepared,
        prescreen=selection.prescreen,
        members=members,
        scores=profiles.scores,
    )
    return {
        "clusters": members,
        "genes": every_gene,
        "cluster_summary": cluster_table(members, names, arms, enrichment, clustering),
        "enrichment": enrichment,
        "scores": score_table(observed.expression.index, profiles.scores),
        "correlations": score_correlations(profiles.scores),
        **_test_traits(traits, observed, tested, profiles, run),
        **_compare(go, genes, clustering, run),
        **_trace_regulators(prepared, observed, tested, profiles, scaled, run),
    }


def _test_traits(
    traits: Traits, observed: Matrices, tested: Matrices, profiles: Profiles, run: Stages
) -> dict[str, pd.DataFrame]:
    if not (traits.columns or traits.outcome):
        return {}
    effects = run(
        "Test the traits",
        trait_effects,
        traits=traits,
        scores=pd.DataFrame(profiles.scores, observed.expression.index),
        adjustments=adjustments(observed, tested),
    )
    return {"traits": effects} | (
        {"sample_traits": sample_traits(traits)} if traits.columns else {}
    )


def _trace_regulators(
    prepared: Prepared,
    observed: Matrices,
    tested: Matrices,
    profiles: Profiles,
    scaled: Future[dict[str, pd.DataFrame | Genome]],
    run: Stages,
) -> dict[str, pd.DataFrame]:
    """The regions that go with each cluster and, in the first copy-number assay, its drivers."""
    kinds = prepared.cohort.kinds
    assays = run.always("Scale the copy number", scaled.result)
    regions = run.always(
        "Find the regions",
        associated_regions,
        assays=assays,
        kinds=kinds,
        scores=profiles.scores,
        adjustments=adjustments(observed, tested),
    )
    genome = next((assay for assay in assays.values() if isinstance(assay, Genome)), None)
    if genome is None:
        return {"regulators": regions}
    drivers = run.always(
        "Find the drivers",
        find_drivers,
        expression=prepared.expression.values,
        genome=genome,
        clustered=observed.expression,
        members=profiles.genes,
        adjustments=adjustments(observed, tested),
    )
    bands = band_correlations(genome, profiles.scores, tested.removed)
    return {"regulators": regions, "drivers": drivers, "bands": bands}


def _compare(
    go: Annotations, genes: pd.Index, clustering: Clustering, run: Stages
) -> dict[str, pd.DataFrame]:
    """The tables that set the clusters beside the rival methods', where those ran."""
    name, rivals, stability = our_name(clustering.assisted), clustering.rivals, clustering.stability
    if not rivals:
        return {}
    ours = {name: Contender(clustering.labels, stability.overall if stability else nan)}
    comparison = run(
        "Compare the methods",
        compare_methods,
        annotations=go,
        genes=genes,
        contenders=ours | rivals,
    )
    labellings = {name: clustering.labels, KMEANS: rivals[KMEANS].labels}
    processes, modes = run(
        "Describe the processes",
        describe_processes,
        annotations=go,
        genes=genes,
        labellings=labellings,
    )
    return {"comparison": comparison, "processes": processes, "modes": modes}
