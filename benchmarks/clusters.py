"""Cluster quality on real cohorts: halve the patients at random, and cluster each half at K = 4."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from harness import HERE, reference
from sklearn.metrics import adjusted_rand_score

from ancut_tcga import ANCut, Settings
from ancut_tcga.analysis import prepare_cohort
from ancut_tcga.cluster import baselines
from ancut_tcga.cohort.regulators import build_matrices
from ancut_tcga.gene_sets.annotations import Annotations, read_annotations
from ancut_tcga.gene_sets.enrichment import count_enriched
from ancut_tcga.screen.ranking import Screen, rank_genes
from ancut_tcga.sources.inputs import fetch_sources
from ancut_tcga.sources.sites import Sites
from ancut_tcga.store.stages import Stages

K, HALVINGS, MORE_HALVINGS = 4, 10, 50
# Cohort, screen and genes kept. The first two are the main comparison.
GENE_SETS = (
    ("SKCM", "cox", 450),
    ("UVM", "cox", 450),
    ("CHOL", "cox", 450),
    ("SKCM", "cox", 1000),
    ("UVM", "variance", 450),
)


def gene_sets(data: Path) -> Iterator[tuple[str, pd.DataFrame, np.ndarray, Annotations]]:
    sites = Sites.from_environment()
    for name, screen, top in GENE_SETS:
        settings = Settings().changed(cohort=name, screen=screen).resolved()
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
        y, x = matrices.expression, matrices.regulators
        if (name, screen, top) == GENE_SETS[0]:
            y, x = reference(data, "expression"), reference(data, "cna").to_numpy()
        yield f"{name} {screen} {top}", y, x, go


def cluster_half(y: np.ndarray, x: np.ndarray, seed: int) -> dict[str, np.ndarray]:
    shuffled = np.random.default_rng(seed).permutation(x)
    published = ANCut(K, objective="published", similarity="euclidean", random_state=seed)
    return {
        "default": ANCut(K, random_state=seed).fit_predict(y, x),
        "default, shuffled copy number": ANCut(K, random_state=seed).fit_predict(y, shuffled),
        "normalized": ANCut(K, objective="normalized", random_state=seed).fit_predict(y, x),
        "published": published.fit_predict(y, x),
        "plain NCut": baselines.ncut(y, K, seed),
        "K-means": baselines.kmeans(y, K, seed),
        "spectral": baselines.spectral(y, K, seed),
    }


def wgcna(matrices: list[np.ndarray]) -> list[np.ndarray]:
    files = [f"half{number}" for number in range(len(matrices))]
    for file, matrix in zip(files, matrices, strict=True):
        np.savetxt(file, matrix)
    subprocess.run(["Rscript", HERE / "wgcna.R", *files], check=True, capture_output=True)
    return [pd.factorize(np.loadtxt(f"{file}.modules"))[0] for file in files]


def main(data: Path) -> None:
    scores = {}
    for number, (name, frame, x, go) in enumerate(gene_sets(data)):
        y, is_main, known = frame.to_numpy(), number < 2, frame.columns.isin(go.genes)
        seeds = range(MORE_HALVINGS if is_main else HALVINGS)
        orders = [np.random.default_rng(seed).permutation(len(y)) for seed in seeds]
        halves = [half for order in orders for half in np.array_split(order, 2)]
        per_half = [cluster_half(y[rows], x[rows], seed) for seed, rows in enumerate(halves)]
        found = {method: [labels[method] for labels in per_half] for method in per_half[0]}
        if is_main:  # WGCNA is slow
            found["WGCNA, its own K"] = wgcna([y[rows] for rows in halves[: 2 * HALVINGS]])
        for method, each in found.items():
            agreement = list(map(adjusted_rand_score, each[::2], each[1::2]))
            terms = [count_enriched(go, frame.columns[known], labels[known]) for labels in each]
            for count in sorted({HALVINGS, len(agreement)}):
                cell = f"{np.mean(agreement[:count]):.4f} / {np.mean(terms[: 2 * count]):.1f}"
                scores[method, f"{name}, {count} halvings"] = cell
    print("Adjusted Rand index between halves / enriched cluster-term pairs per half")
    print(pd.Series(scores).unstack(sort=False).to_string(na_rep=""))
