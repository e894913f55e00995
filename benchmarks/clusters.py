"""Cluster quality on real cohorts: halve the patients at random, and cluster each half at K = 4."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from ancut_tcga import ANCut, Settings
from ancut_tcga.cluster import baselines
from ancut_tcga.cluster.modules import Transcriptome
from ancut_tcga.cohort.preparation import prepare_cohort
from ancut_tcga.cohort.regulators import build_matrices
from ancut_tcga.gene_sets.annotations import Annotations, read_annotations
from ancut_tcga.gene_sets.enrichment import count_enriched
from ancut_tcga.screen.ranking import Screen, rank_genes
from ancut_tcga.sources.inputs import fetch_sources
from ancut_tcga.sources.sites import Sites
from ancut_tcga.store.stages import Stages

K, HALVINGS = 4, 20
# Screen and genes kept, by cohort.
GENE_SETS = (
    ("skcm_genome", "cox", 1000),
    ("UVM", "cox", 1000),
    ("CHOL", "cox", 1000),
    ("UVM", "variance", 450),
)


def gene_sets(data: Path) -> Iterator[tuple[str, pd.DataFrame, pd.DataFrame, Annotations]]:
    sites = Sites.from_environment()
    for name, screen, top in GENE_SETS:
        cohort = data / "cohorts" / f"{name}.tar.gz" if name.islower() else name
        settings = Settings().changed(cohort=cohort, screen=screen).resolved()
        sources = fetch_sources(settings, sites)
        prepared = prepare_cohort(settings, sources, Stages(sites.cache))
        go = read_annotations(sources, prepared.names, settings, sites.cache)
        genes = rank_genes(Screen.of(prepared)).index[:top]
        matrices = build_matrices(
            prepared.expression.values[genes[genes.isin(go.genes)]],
            prepared.cohort.regulators,
            prepared.study.kinds,
            None,
        )
        y = matrices.expression
        x = pd.DataFrame(matrices.regulators, y.index, matrices.features.feature)
        yield f"{name} {screen} {top}", y, x, go


def correction_alone(y: pd.DataFrame, x: pd.DataFrame, seed: int) -> np.ndarray:
    """The regularized cut of what each gene's own copy number leaves, without an elastic net."""
    data = Transcriptome.of(y.to_numpy(), x.to_numpy(), x.columns.get_indexer(y.columns), seed)
    return ANCut(K, random_state=seed).fit_predict(data.corrected(slice(None)))


def cluster_half(y: pd.DataFrame, x: pd.DataFrame, seed: int) -> dict[str, np.ndarray]:
    shuffled = x.sample(frac=1, random_state=seed).set_axis(x.index)
    published = ANCut(K, objective="published", similarity="euclidean", random_state=seed)
    return {
        "default": ANCut(K, random_state=seed).fit_predict(y, x),
        "default, shuffled copy number": ANCut(K, random_state=seed).fit_predict(y, shuffled),
        "own copy number alone": correction_alone(y, x, seed),
        "normalized": ANCut(K, objective="normalized", random_state=seed).fit_predict(y, x),
        "published": published.fit_predict(y, x),
        "plain NCut": baselines.ncut(y, K, seed),
        "K-means": baselines.kmeans(y, K, seed),
        "spectral": baselines.spectral(y, K, seed),
    }


def main(data: Path) -> None:
    scores = {}
    for name, y, x, go in gene_sets(data):
        orders = [np.random.default_rng(seed).permutation(len(y)) for seed in range(HALVINGS)]
        halves = [half for order in orders for half in np.array_split(order, 2)]
        per_half = [
            cluster_half(y.iloc[rows], x.iloc[rows], seed) for seed, rows in enumerate(halves)
        ]
        for method in per_half[0]:
            each = [labels[method] for labels in per_half]
            agreement = np.mean(list(map(adjusted_rand_score, each[::2], each[1::2])))
            terms = np.mean([count_enriched(go, y.columns, labels) for labels in each])
            scores[method, name] = f"{agreement:.3f} / {terms:.0f}"
    print("Adjusted Rand index between halves / enriched cluster-term pairs per half")
    print(pd.Series(scores).unstack(sort=False).to_string())
