"""What the default run says of real cohorts, beside what it says where there is nothing to find."""

from collections import Counter
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from harness import show
from sklearn.metrics import adjusted_rand_score

from ancut_tcga import ANCut, Settings, analyze
from ancut_tcga.analysis import analyze_cohort
from ancut_tcga.cohort.preparation import prepare_cohort
from ancut_tcga.gene_sets.annotations import read_annotations
from ancut_tcga.simulation.model import Scenario, simulate
from ancut_tcga.simulation.modules import UNRELATED, simulate_modules
from ancut_tcga.sources.inputs import download
from ancut_tcga.sources.sites import Sites
from ancut_tcga.store.stages import Stages

DRAWS, SEEDS = 20, 5
BRIEF = {"subsamples": 0, "permutations": 0}


def shuffled_genes(cohort: str, draws: int = DRAWS, **changes: Any) -> dict[str, int]:
    """Each gene is shuffled across the patients on its own, which leaves no co-expression."""
    settings = Settings(cohort=cohort).changed(**BRIEF | changes).resolved()
    sites = Sites.from_environment()
    run = Stages(sites.cache)
    sources = download(settings, sites, run)
    prepared = prepare_cohort(settings, sources, run)
    go = read_annotations(sources, prepared.names, settings, sites.cache)
    real, counts = prepared.expression, Counter[str]()
    for draw in range(draws):
        values = np.random.default_rng(draw).permuted(real.values.to_numpy(), axis=0)
        noise = replace(real, values=pd.DataFrame(values, *real.values.axes))
        found = analyze_cohort(replace(prepared, expression=noise), go, None, settings, run)
        counts["draws"] += 1
        counts["K = 1"] += found.clustering.k == 1
        counts["a stable cluster"] += "stable" in set(found.description["cluster_summary"].verdict)
        counts["regulators used"] += found.clustering.assisted
        counts["a region"] += len(found.description["regulators"]) > 0
    return counts


def seeds(cohort: str) -> None:
    for seed in range(SEEDS):
        result = analyze(cohort, seed=seed, **BRIEF)
        clusters = result.tables["cluster_summary"]
        described = [f"{x.name} ({x.size}, {x.stability:.2f})" for x in clusters.itertuples()]
        print(f"seed {seed}: K = {result.k}", *described, sep="; ", flush=True)


def simulated() -> None:
    found = []
    for k, seed in product(range(1, 8), range(10)):
        data = simulate(Scenario(120, 210, 20 * k, 6, 0.4, 0.3, 0.6, (1,) * k), [k, seed])
        found.append(
            ANCut(random_state=seed).fit(data.expression, data.regulators).n_clusters_ == k
        )
    print(f"K from 1 to 7 is found in {sum(found)} of {len(found)} simulations")
    for seed in range(SEEDS):
        planted = simulate_modules(300, 10_000, 20, seed)
        model = ANCut(random_state=seed).fit(planted.expression, planted.copy_number)
        members = planted.labels != UNRELATED
        recovery = adjusted_rand_score(planted.labels[members], model.labels_[members])
        print(
            f"20 planted modules: K = {model.n_clusters_}, adjusted Rand {recovery:.3f}, "
            f"{np.asarray(model.core_)[~members].mean():.1%} of unrelated genes core"
        )


def main(data: Path) -> None:
    cohorts = {"Full SKCM": str(data / "cohorts" / "skcm_genome.tar.gz"), "UVM": "UVM"}
    for name, cohort in (cohorts | {"Small SKCM": "SKCM", "CHOL": "CHOL"}).items():
        print(name)
        seeds(cohort)
    simulated()
    nulls = {}
    for name, cohort in cohorts.items():
        nulls[name] = shuffled_genes(cohort)
        nulls[f"{name}, age and sex"] = shuffled_genes(cohort, covariates=["age", "sex"])
    nulls["Full SKCM, paper preset"] = shuffled_genes(
        cohorts["Full SKCM"], preset="paper", subsamples=20
    )
    show(pd.DataFrame(nulls).T)
