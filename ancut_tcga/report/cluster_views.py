"""All that the page says about each cluster."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..record.record import Record
from .findings import significant
from .hub_networks import Network, hub_networks
from .terms import collections

_TERMS_IN_ALL, _FEWEST_TERMS, _REGIONS, _CANDIDATES = 8, 3, 5, 4

Rows = list[Any]  # as `itertuples` gives them


@dataclass(frozen=True)
class Terms:
    collection: str
    count: int
    best: Rows


@dataclass(frozen=True)
class Candidates:
    region: str
    count: int
    best: Rows


@dataclass(frozen=True)
class ClusterView:
    summary: Any  # its row of cluster_summary.tsv
    core: list[str]
    network: Network | None
    related: Rows  # of correlations.tsv, with this one as the cluster
    terms: list[Terms]
    traits: Rows  # at FDR < 0.05, the surest first
    regions: Rows
    drivers: list[Candidates]  # the leading regions
    candidates: int  # in all regions


def cluster_views(record: Record, terms: pd.DataFrame, drivers: pd.DataFrame) -> list[ClusterView]:
    networks, names = hub_networks(record), collections(record)
    core = _grouped(record.clusters.loc[record.clusters.core, ["cluster", "gene"]])
    traits = _grouped(significant(record, "traits").sort_values("p", kind="stable"))
    regions, candidates = _grouped(record.tables["regulators"]), _grouped(drivers)
    enriched = _grouped(terms.drop(columns="genes"))
    pairs = record.tables["correlations"]
    pairs = pairs[pairs.relation != ""]
    swapped = pairs.rename(columns={"cluster": "other", "other": "cluster"})
    related = _grouped(pd.concat([pairs, swapped]).sort_values("r", key=abs, ascending=False))
    return [
        ClusterView(
            row,
            core=[x.gene for x in core[row.cluster]],
            network=networks.get(row.cluster),
            related=related[row.cluster],
            terms=[_terms(name, enriched[row.cluster], len(names)) for name in names],
            traits=traits[row.cluster],
            regions=regions[row.cluster][:_REGIONS],
            drivers=_by_region(candidates[row.cluster]),
            candidates=len(candidates[row.cluster]),
        )
        for row in record.tables["cluster_summary"].itertuples()
    ]


def _grouped(table: pd.DataFrame) -> dict[int, Rows]:
    groups = defaultdict(list)
    for row in table.itertuples():
        groups[row.cluster].append(row)
    return groups


def _terms(collection: str, terms: Rows, collections: int) -> Terms:
    own = [term for term in terms if term.collection == collection]
    room = max(_FEWEST_TERMS, _TERMS_IN_ALL // collections)
    return Terms(collection, len(own), [term for term in own if not term.repeats][:room])


def _by_region(drivers: Rows) -> list[Candidates]:
    regions = list(dict.fromkeys(row.region for row in drivers))[:_REGIONS]
    groups = ([row for row in drivers if row.region == region] for region in regions)
    return [Candidates(rows[0].region, len(rows), rows[:_CANDIDATES]) for rows in groups]
