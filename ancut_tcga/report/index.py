"""index.html of a batch: each cohort's report or failure, and the cohorts side by side."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Any

import pandas as pd

from ..describe import preservation
from ..describe.programmes import Programme, find_programmes
from ..formats.source import Provenance
from ..record.record import Record
from ..record.tsv import write_tsv
from ..sources import tcga
from ..store.whole import whole
from .cautions import cautions, unreachable
from .html import render

INDEX, PRESERVATION = "index.html", "preservation.tsv"


def write_index(
    folder: Path,
    results: dict[str, Record],
    earlier: Collection[str],
    failures: dict[str, str],
    preserved: pd.DataFrame,
    inputs: list[Provenance],
) -> Path:
    """`results` is by subfolder, and `earlier` names those that this batch did not vouch for.

    `inputs` tells how each source fared this time.
    """
    cohorts = {name: _cohort(name, result, name in earlier) for name, result in results.items()}
    clusters = {(name, x["cluster"]): x for name in cohorts for x in cohorts[name]["clusters"]}
    programmes = find_programmes({name: result.tables for name, result in results.items()})
    grouped = {key for programme in programmes for key in programme.clusters}
    page = render(
        "index.html",
        cohorts=cohorts,
        clusters=clusters,
        programmes=programmes,
        others=[key for key in clusters if key not in grouped],
        shared=_shared_genes(programmes, results),
        cells=_cells(preserved, clusters),
        rules=preservation,
        failures=failures,
        notices=sorted(set(unreachable(inputs))),
        simulated=any(result.manifest.simulated for result in results.values()),
    )
    with whole(folder / INDEX) as index, whole(folder / PRESERVATION) as table:
        write_tsv(preserved, table)
        index.write_text(page, encoding="utf-8")
    return folder / INDEX


def _cohort(name: str, result: Record, is_earlier: bool) -> dict[str, Any]:
    code = tcga.code_of(result.settings.cohort)
    return {
        "name": name,
        "title": tcga.CANCERS[code] if code else result.manifest.study.title,
        "earlier": result.manifest.created[:10] if is_earlier else "",
        "counts": result.manifest.counts,
        "clusters": result.tables["cluster_summary"].to_dict("records"),
        "cautions": cautions(result),
    }


def _shared_genes(
    programmes: list[Programme], results: dict[str, Record]
) -> dict[tuple[str, int], int]:
    """By cohort and cluster: how many of its genes another cluster of its programme has."""
    members = {
        (name, cluster): genes.tolist()
        for name, result in results.items()
        for cluster, genes in result.clusters.groupby("cluster").gene
    }
    shared: dict[tuple[str, int], int] = {}
    for programme in programmes:
        counts = Counter(gene for key in programme.clusters for gene in members[key])
        shared |= {key: sum(counts[x] > 1 for x in members[key]) for key in programme.clusters}
    return shared


def _cells(
    preserved: pd.DataFrame, clusters: dict[tuple[str, int], dict[str, Any]]
) -> dict[tuple[str, int, str], dict[str, Any]]:
    """By cohort, cluster and where it was measured: the row, and how to shade it."""
    cells = {}
    for row in preserved.dropna(subset="mean_r").to_dict("records"):
        if (cluster := clusters.get((row["cohort"], row["cluster"]))) is None:
            continue
        # A few of a cluster's genes may well move together where the cluster does not.
        partial, shade = row["genes"] < cluster["size"] / 2, 0.0
        if not partial and row["z"] >= preservation.WEAK_FROM:
            # Only what is surely beyond chance, so that fewer genes give a paler cell.
            shade = (row["mean_r"] - row["random_r"]) * (1 - preservation.WEAK_FROM / row["z"])
        key = row["cohort"], row["cluster"], row["measured_in"]
        cells[key] = row | {"partial": partial, "shade": shade}
    return cells
