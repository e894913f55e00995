"""The paper's simulation study: every method on every replicate of every setting."""

import logging
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from ..cluster import baselines
from ..cluster.method import PUBLISHED, Method, cluster_genes
from ..cluster.regulation import fit_regulation
from ..cluster.stability import adjusted_rand
from ..numeric.columns import standardize
from ..numeric.threads import thread_map
from ..record.folder import whole_folder
from ..record.tsv import write_tsv
from ..store.cache import Cache
from ..store.fingerprint import fingerprint
from ..store.stages import remember
from .model import Scenario, error, instability, oracle_labels, simulate
from .scenarios import Case

_VARIANTS = {"ancut": Method(), "normalized": Method("normalized"), "published": PUBLISHED}
_LOG_EVERY_SECONDS = 5
log = logging.getLogger(__name__)


def run_replicate(scenario: Scenario, replicate: int, seed: int) -> dict[str, np.ndarray]:
    """Each method's labels, and the truth, with the genes back in their first order."""
    data = simulate(scenario, [seed, replicate, int(fingerprint(scenario)[:8], 16)])
    y, x, k = data.expression, data.regulators, len(scenario.shares)
    regulation = fit_regulation(y, x, None, seed)
    labels = {
        name: cluster_genes(method.views(y, regulation.prediction), method, k, seed).labels
        for name, method in _VARIANTS.items()
    }
    regulated = regulation.prediction.regulated if regulation.prediction else standardize(y)
    labels |= {
        "ncut": baselines.ncut(y, k, seed),
        "kmeans": baselines.kmeans(y, k, seed),
        "spectral": baselines.spectral(y, k, seed),
        "aug_kmeans": baselines.augmented_kmeans(y, x, k, seed),
        "assisted_kmeans": baselines.assisted_kmeans(y, regulated, k, seed),
        "true_coefficients": baselines.ancut_with_coefficients(y, x, data.coefficients, k, seed),
        "oracle": oracle_labels(data),
        "truth": data.labels,
    }
    return {name: found[np.argsort(data.order)] for name, found in labels.items()}


def run_study(cases: list[Case], replicates: int, seed: int, cache: Cache) -> pd.DataFrame:
    """One row per setting and method. Each replicate is cached, so an interrupted run resumes."""
    jobs = [
        {"scenario": case.scenario, "replicate": replicate, "seed": seed}
        for case in cases
        for replicate in range(replicates)
    ]
    finished, reused, logged = [], 0, time.monotonic()
    for labels, was_cached in Parallel(-1, return_as="generator")(
        delayed(_cached_replicate)(cache, job) for job in jobs
    ):
        finished.append(labels)
        reused += was_cached
        if time.monotonic() - logged > _LOG_EVERY_SECONDS or len(finished) == len(jobs):
            logged = time.monotonic()
            log.info("%d of %d replicates done (%d reused)", len(finished), len(jobs), reused)
    per_case = (finished[start : start + replicates] for start in range(0, len(jobs), replicates))
    return pd.concat(map(_measures, cases, per_case), ignore_index=True)


def _cached_replicate(cache: Cache, job: dict[str, Any]) -> tuple[dict[str, np.ndarray], bool]:
    # Inside `thread_map`, a replicate keeps to one core; there is a process for each.
    return thread_map(lambda job: remember(cache, "replicate", run_replicate, job, True), [job])[0]


def _measures(case: Case, replicates: list[dict[str, np.ndarray]]) -> pd.DataFrame:
    truth, setting = replicates[0]["truth"], asdict(case.scenario)
    setting |= {"k": len(case.scenario.shares), "shares": "/".join(map(str, case.scenario.shares))}
    rows = []
    for method in [name for name in replicates[0] if name != "truth"]:
        found = [labels[method] for labels in replicates]
        rows.append(
            {
                "part": case.part,
                **setting,
                "replicates": len(found),
                "method": method,
                "error": 100 * np.mean([error(truth, labels) for labels in found]),
                "printed_error": case.printed_value("error", method),
                "instability": 100 * instability(found),
                "printed_instability": case.printed_value("instability", method),
                "adjusted_rand": np.mean([adjusted_rand(truth, labels) for labels in found]),
            }
        )
    return pd.DataFrame(rows)


def overview(table: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """Means by method, and over what: Tables 2 to 6 if any ran, as they print both measures."""
    in_tables = table[table.part.str.fullmatch("table[2-6]")]
    rows, of = (in_tables, " of Tables 2 to 6") if len(in_tables) else (table, "")
    measures = ["error", "printed_error", "instability", "printed_instability"]
    # A printed mean over some of the settings would not compare with ours over all.
    means = rows.groupby("method", sort=False)[measures].mean(skipna=False)
    return means.round(1).reset_index(), f"{len(rows) // len(means)} settings{of}"


def save_study(table: pd.DataFrame, folder: Path) -> None:
    from ..report.simulation_figure import draw_simulation

    with whole_folder(folder) as draft:
        write_tsv(table, draft / "simulation.tsv")
        draw_simulation(table, draft / "simulation")
