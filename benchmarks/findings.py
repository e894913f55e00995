"""Traits and drivers: how often they are found where there are none, and where one is planted."""

from collections import Counter
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from harness import show

from ancut_tcga import Settings, analyze
from ancut_tcga.analysis import analyze_cohort
from ancut_tcga.cohort.preparation import prepare_cohort
from ancut_tcga.gene_sets.annotations import read_annotations
from ancut_tcga.numeric.columns import standardize
from ancut_tcga.sources import demo
from ancut_tcga.sources.inputs import download
from ancut_tcga.sources.sites import Sites
from ancut_tcga.store.stages import Stages
from ancut_tcga.study.genome import parse_locations

BRIEF = {"subsamples": 0, "permutations": 0, "alpha": 0, "gene_filter": "none"}
# Whether there are programmes of genes, and the screen.
NULLS = {
    "noise, Cox screen": (False, "cox"),
    "noise, variance screen": (False, "variance"),
    "prognostic programmes, Cox screen": (True, "cox"),
    "programmes, variance screen": (True, "variance"),
}
DRAWS, TRIALS, PATIENTS, TARGETS = 50, 30, 250, 60
LEAST_CIS = 0.3


def null_cohort(programmes: bool, screen: str, seed: list[int]) -> dict[str, object]:
    """Simulated. Age and stage predict survival, and genes follow their own copy number.

    No programme follows a trait or an arm, though the first dilutes every alteration.
    """
    rng, genes = np.random.default_rng(seed), pd.read_csv(demo.GENE_NAMES, sep="\t")
    arm_of, arms = pd.factorize(parse_locations(genes.location).arm)
    activity = rng.standard_normal((PATIENTS, 3)) * programmes
    altered = rng.random((PATIENTS, len(arms))) < rng.uniform(0.1, 0.6, len(arms))
    levels = 0.5 * altered * rng.choice([-1, 1], len(arms))
    purity = 1 / (1 + np.exp(activity[:, :1] - 1))
    copies = purity * levels[:, arm_of] + 0.03 * rng.standard_normal((PATIENTS, len(genes)))
    loadings = rng.integers(0, 12, len(genes)) == np.arange(3)[:, None]
    expression = 8 + 2 * copies + 0.8 * activity @ loadings + rng.standard_normal(copies.shape)
    age, stage = rng.normal(60, 12, PATIENTS), rng.integers(1, 5, PATIENTS)
    risk = 0.06 * (age - 60) + 0.5 * stage
    if screen == "cox":  # without it, hazard ratios are tested, so they must be null too
        risk += activity @ [0.6, -0.6, 0.4] + 0.5 * standardize(levels[:, :1])[:, 0]
    death, seen = rng.exponential(100 / np.exp(risk)), rng.uniform(10, 120, PATIENTS)
    ids = [f"SIM-{number}" for number in range(PATIENTS)]
    clinical = {
        "AGE": age,
        "SEX": rng.choice(["Female", "Male"], PATIENTS),
        "STAGE": [f"Stage {number}" for number in stage],
        "OS_MONTHS": np.minimum(death, seen),
        "OS_STATUS": (death <= seen).astype(int),
    }
    return {
        "expression": pd.DataFrame(expression, ids, genes.symbol),
        "regulators": {"cna": pd.DataFrame(copies, ids, genes.symbol)},
        "clinical": pd.DataFrame(clinical, ids),
    }


def false_findings(draws: int = DRAWS) -> pd.DataFrame:
    counts = {name: Counter[str]() for name in NULLS}
    for (at, (name, (programmes, screen))), draw in product(enumerate(NULLS.items()), range(draws)):
        data = null_cohort(programmes, screen, [at, draw])
        settings = BRIEF | {"k": 3, "top_genes": 200, "expression_scale": "normalized"}
        references = {"hgnc_file": demo.GENE_NAMES, "go_folder": demo.DATA}
        tables = analyze(screen=screen, **data, **settings, **references).tables
        traits, drivers = (tables[x].query("fdr < 0.05") for x in ("traits", "drivers"))
        found = {"a trait": len(traits) > 0, "a driver": len(drivers) > 0}
        counts[name].update({"cohorts": 1, **found, "either": any(found.values())})
    return pd.DataFrame(counts).T.astype(int)


def planted_drivers(cohort: str, trials: int = TRIALS) -> dict[str, int]:
    """Real data, in which random genes are made to follow one gene that is not clustered."""
    settings = Settings(cohort=cohort).changed(**BRIEF, k=2, screen="variance").resolved()
    sites = Sites.from_environment()
    run = Stages(sites.cache)
    sources = download(settings, sites, run)
    prepared = prepare_cohort(settings, sources, run)
    go = read_annotations(sources, prepared.names, settings, sites.cache)
    real, copies = prepared.expression.values, prepared.cohort.regulators["cna"]
    places = parse_locations(prepared.names.locations(real.columns.intersection(copies.columns)))
    genes = places.index[places.chromosome.str.isdigit()]
    responsive = genes[real[genes].corrwith(copies[genes]) > LEAST_CIS]
    counts = Counter[str]()
    for share, trial in product((1.0, 0.5), range(trials)):
        rng = np.random.default_rng(trial)
        driver = rng.choice(responsive)
        listed = rng.choice(genes.drop(driver), 2 * TARGETS, replace=False)
        noise = rng.standard_normal((2, len(real)))
        driven = np.sqrt(share) * real[driver].to_numpy() + np.sqrt(1 - share) * noise[0]
        values = real.copy()
        values[listed] += np.repeat([driven, noise[1]], TARGETS, axis=0).T
        planted = replace(prepared, expression=replace(prepared.expression, values=values))
        tables = analyze_cohort(planted, go, list(listed), settings, run).description
        cluster = tables["clusters"].set_index("gene").cluster[listed[:TARGETS]].mode()[0]
        best = tables["drivers"][tables["drivers"].cluster == cluster].head(3)
        counts[f"top three, {share:.0%} of the activity"] += driver in set(best.gene)
    return {"trials": trials, **counts}


def main(data: Path) -> None:
    show(false_findings())
    cohorts = {"Full SKCM": str(data / "cohorts" / "skcm_genome.tar.gz"), "UVM": "UVM"}
    show(pd.DataFrame({name: planted_drivers(cohort) for name, cohort in cohorts.items()}).T)
