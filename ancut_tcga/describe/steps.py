"""The stages that follow the clustering: how far to trust each cluster, and what it is."""

import pandas as pd

from ..cluster.method import Method
from ..cluster.stability import KMEANS, OURS, assess_stability, draw_subsamples, rival_labels
from ..clustered import Clustered
from ..cohort.screen import selection_frequency
from ..cohort.validation import validate
from ..ontology.processes import describe_processes
from ..settings import Settings
from ..stages import Stages
from .comparison import compare_methods
from .profiles import profile_clusters
from .tables import cluster_table, gene_table


def describe_clusters(
    found: Clustered, s: Settings, run: Stages
) -> tuple[dict[str, pd.DataFrame], float | None]:
    """The result's tables by file name, and the p-value of the prediction of survival."""
    data, fit, go, seed = found.data, found.regulation, found.go, s.seed
    y, x, genes = data.expression.to_numpy(), data.regulators, data.expression.columns
    rivals = run("Cluster with the rivals", rival_labels, y, fit, found.k, seed)
    labels, method = {OURS: found.clusters.labels, **rivals}, Method.of(s)

    stability, frequency, validation = {}, None, None
    if halves := draw_subsamples(len(y), s.subsamples, seed):
        inputs = y, x, fit, method, labels, halves
        stability = run("Assess stability", assess_stability, *inputs, seed)
    if halves and found.screen:
        frequency = run("Repeat the screen", selection_frequency, found.screen, s.top_genes, halves)
    if found.cohort.survival is not None and s.permutations:
        screened = found.expression.values, found.cohort.survival, s.top_genes
        validation = run("Cross-validate survival", validate, *screened, s.permutations, seed)

    places = found.names.locations([*genes, *data.features.feature])
    profiles = run("Profile the clusters", profile_clusters, data, fit, labels[OURS], places, seed)
    described = {name: labels[name] for name in (OURS, KMEANS)}
    processes, modes = run("Describe the processes", describe_processes, go, genes, described)
    comparison = run("Compare the methods", compare_methods, go, genes, labels, stability)

    prescreen = found.prescreen.assign(clustered=found.prescreen.index.isin(genes))
    members = gene_table(profiles, prescreen, stability.get(OURS), frequency)
    tables = {
        "clusters": members,
        "cluster_summary": cluster_table(profiles, members, found.enrichment, stability.get(OURS)),
        "enrichment": found.enrichment,
        "prescreen": prescreen.reset_index(),
        "gap": found.gap.curve if found.gap else None,
        "samples": found.cohort.samples,
        "scores": profiles.scores,
        "regulators": profiles.regions,
        "risk_groups": validation.groups if validation else None,
        "comparison": comparison,
        "processes": processes,
        "modes": modes,
    }
    present = {name: table for name, table in tables.items() if table is not None}
    return present, validation.p if validation else None
