"""Clusters that recur across cohorts, grouped into programmes."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd
import scipy

from .matching import Grouping, match_clusters

_GENES_NAMED = 12


@dataclass(frozen=True)
class Programme:
    name: str
    clusters: list[tuple[str, int]]  # cohort and cluster
    genes: list[str]  # those in most of its clusters, hubs first

    @property
    def cohorts(self) -> int:
        return len({cohort for cohort, _ in self.clusters})


def find_programmes(results: dict[str, dict[str, pd.DataFrame]]) -> list[Programme]:
    """From each cohort's tables; the most widespread first.

    Two groups join if half of the pairs between them match. One stray match therefore cannot
    chain two programmes together.
    """
    # A single cluster is every screened gene, and no finding.
    results = {name: x for name, x in results.items() if len(x["cluster_summary"]) > 1}
    if len(results) < 2:
        return []
    clusters = [(name, c) for name, x in results.items() for c in x["cluster_summary"].cluster]
    first = {name: clusters.index((name, 1)) for name in results}
    groupings = {name: _by_genes_alone(Grouping.of(tables)) for name, tables in results.items()}
    apart = 1 - np.eye(len(clusters))
    for one, other in combinations(results, 2):
        for match in match_clusters(groupings[one], groupings[other]):
            i, j = first[one] + match.a, first[other] + match.b
            apart[i, j] = apart[j, i] = 0
    tree = scipy.cluster.hierarchy.linkage(scipy.spatial.distance.squareform(apart), "average")
    labels = scipy.cluster.hierarchy.fcluster(tree, 0.5, "distance")
    groups = [[clusters[at] for at in np.flatnonzero(labels == x)] for x in dict.fromkeys(labels)]
    found = [_describe(group, results) for group in groups if len(group) > 1]
    return sorted(found, key=lambda programme: -programme.cohorts)


def _by_genes_alone(grouping: Grouping) -> Grouping:
    return replace(grouping, scores=grouping.scores[:0])


def _describe(
    clusters: list[tuple[str, int]], results: dict[str, dict[str, pd.DataFrame]]
) -> Programme:
    processes: Counter[str] = Counter()
    members = []
    for cohort, cluster in clusters:
        about, genes = results[cohort]["cluster_summary"], results[cohort]["clusters"]
        processes.update(about.name[(about.cluster == cluster) & (about.name_go_id != "")])
        members.append(genes[genes.cluster == cluster])
    votes = pd.concat(members).groupby("gene").membership.agg(["size", "mean"])
    common = votes.sort_values(["size", "mean"], ascending=False).index[:_GENES_NAMED].tolist()
    # One cluster's name is no name for them all.
    agreed = [process for process, count in processes.most_common(1) if count > 1]
    name = agreed[0] if agreed else f"{' and '.join(common[:2])} group"
    return Programme(name, clusters, common)
