"""Every expressed gene, beside WGCNA and K-means: enriched pairs, agreement and time."""

import subprocess
import time
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from harness import COMMAND, HERE, measured, seconds, show
from sklearn.metrics import adjusted_rand_score

from ancut_tcga import ANCut, Settings
from ancut_tcga.cluster import baselines
from ancut_tcga.cohort.impute import fill_with_means
from ancut_tcga.cohort.preparation import prepare_cohort
from ancut_tcga.gene_sets.annotations import Annotations, read_annotations
from ancut_tcga.gene_sets.enrichment import count_enriched
from ancut_tcga.sources.inputs import download
from ancut_tcga.sources.sites import Sites
from ancut_tcga.store.stages import Stages
from ancut_tcga.study.gene_names import GeneNames
from ancut_tcga.study.genome import parse_locations

SEEDS = range(3)


def wgcna(y: pd.DataFrame) -> tuple[np.ndarray, float]:
    """Each gene's module, 0 for none; and the seconds of the call alone."""
    y.to_numpy().T.copy().tofile("matrix")
    output = subprocess.check_output(["Rscript", HERE / "blockwise.R", "matrix", str(len(y))])
    return np.loadtxt("matrix.modules", int), float(output.split()[-1])


def reactome(data: Path, names: GeneNames, like: Annotations) -> Annotations:
    (file,) = (data / "mirror" / "msigdb").glob("*reactome*.gmt")
    lines = [line.split("\t") for line in file.read_text().splitlines()]
    sets = {name: {names.resolve([x])[0] or x for x in members} for name, _, *members in lines}
    genes = pd.Index(sorted(set().union(*sets.values())))
    positions = [np.sort(genes.get_indexer(list(members))) for members in sets.values()]
    terms = pd.DataFrame({"go_id": list(sets), "term": list(sets), "genes": positions})
    return replace(like, terms=terms, genes=genes.tolist())


def compare(name: str, cohort: str, data: Path) -> pd.DataFrame:
    settings, sites = Settings(cohort=cohort, screen="none").resolved(), Sites.from_environment()
    run = Stages(sites.cache)
    sources = download(settings, sites, run)
    prepared = prepare_cohort(settings, sources, run)
    go = read_annotations(sources, prepared.names, settings, sites.cache)
    collections = {"GO": go, "Reactome": reactome(data, prepared.names, go)}
    y, copies = prepared.expression.values, prepared.cohort.regulators["cna"]
    x = pd.DataFrame(fill_with_means(copies.to_numpy(copy=True)), *copies.axes)
    arms = parse_locations(prepared.names.locations(y.columns).reindex(y.columns)).arm

    modules, their_seconds = wgcna(y)
    k = min(len(set(modules)), 100)
    start = time.perf_counter()
    found = {"K-means": [baselines.kmeans(y, k, 0)], "WGCNA": [pd.factorize(modules)[0]]}
    times = {"K-means": time.perf_counter() - start, "WGCNA": their_seconds}
    shuffled = x.sample(frac=1, random_state=0).set_axis(x.index)
    for method, regulators in (("ours", x), ("ours, shuffled copy number", shuffled)):
        found[method] = [ANCut(k, random_state=s).fit_predict(y, regulators) for s in SEEDS]
    times["ours"] = seconds(lambda: ANCut(k, random_state=0).fit(y, x))

    table = pd.DataFrame({"K": k, "seconds": times}, list(found))
    for title, sets in collections.items():
        counts = [[count_enriched(sets, y.columns, one) for one in each] for each in found.values()]
        table[title] = [round(np.mean(each)) for each in counts]
    table["arms"] = [
        np.mean([adjusted_rand_score(arms, one) for one in each]) for each in found.values()
    ]
    if name == "Full SKCM":
        whole_run(cohort, their_seconds)
        between_halves(y, x, k)
    return table


def whole_run(cohort: str, their_seconds: float) -> None:
    command = [*COMMAND, "run", cohort, "--screen", "none", "--no-prefect", "--recompute"]
    elapsed, gigabytes = sorted(measured(*command) for _ in range(3))[1]
    print(f"Whole run: {elapsed:.1f} s and {gigabytes:.2f} GB; WGCNA's call: {their_seconds:.1f} s")


def between_halves(y: pd.DataFrame, x: pd.DataFrame, their_k: int) -> None:
    """The genes that are core, or assigned, in both of two disjoint halves; and their agreement."""
    halves = np.array_split(np.random.default_rng(0).permutation(len(y)), 2)
    modules = [wgcna(y.iloc[rows])[0] for rows in halves]
    trials = {"WGCNA": [[(labels, labels > 0) for labels in modules]]}

    def ours(k: int | Literal["gap"], rows: np.ndarray, seed: int) -> tuple[np.ndarray, Any]:
        model = ANCut(k, random_state=seed).fit(y.iloc[rows], x.iloc[rows])
        return model.labels_, model.core_

    for k in ("gap", their_k):
        trials[f"ours, K = {k}"] = [
            [ours(k, rows, 2 * seed + half) for half, rows in enumerate(halves)] for seed in SEEDS
        ]
    for method, pairs in trials.items():
        figures = []
        for (first, in_first), (second, in_second) in pairs:
            both = in_first & in_second
            figures.append((both.mean(), adjusted_rand_score(first[both], second[both])))
        share, agreement = np.mean(figures, axis=0)
        print(f"{method}: {share:.0%} of the genes, agreeing at {agreement:.3f}", flush=True)


def main(data: Path) -> None:
    cohorts = {
        "Full SKCM": str(data / "cohorts" / "skcm_genome.tar.gz"),
        "UVM": "UVM",
        "CHOL": "CHOL",
    }
    show(pd.concat({name: compare(name, cohort, data) for name, cohort in cohorts.items()}))
