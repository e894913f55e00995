"""The gene table and the cluster table, joined from what the stages found."""

import numpy as np
import pandas as pd

from ..cluster.clustering import Clustering
from ..cluster.graph import Partition
from ..cluster.stability import STABLE_FROM, verdict
from ..numeric.multiple_testing import FDR_LEVEL
from .profiles import R2_COLUMNS, Profiles

HUBS = 8
# A core gene shares at least a quarter of its variance with its cluster's score.
CORE_MEMBERSHIP = 0.5
_ONE_DIRECTION = 0.8


def is_core(membership: np.ndarray, stability: np.ndarray | None) -> np.ndarray:
    follows = membership >= CORE_MEMBERSHIP
    return follows if stability is None else follows & (stability >= STABLE_FROM)


def gene_table(
    profiles: Profiles,
    prescreen: pd.DataFrame,
    clustering: Clustering,
    frequency: pd.Series | None,
) -> pd.DataFrame:
    genes = profiles.genes.join(prescreen[["coef", "p", "fdr"]], on="gene")
    # The screen alone gives every gene some correlation with the score.
    membership = np.minimum(genes.membership.to_numpy(), profiles.unscreened_membership)
    stability, core = clustering.stability, clustering.core
    genes["core"] = (
        is_core(membership, stability.genes if stability else None) if core is None else core
    )
    if stability is not None or frequency is not None:
        genes["stability"] = stability.genes if stability else np.nan
        genes["selection_frequency"] = np.nan if frequency is None else genes.gene.map(frequency)
    ordered = genes.sort_values(
        ["cluster", "core", "membership", "gene"], ascending=[True, False, False, True]
    )
    return ordered.reset_index(drop=True)


def hub_genes(genes: pd.DataFrame) -> dict[int, list[str]]:
    """By cluster, the first core genes of a gene table."""
    return (
        genes[genes.core].groupby("cluster").head(HUBS).groupby("cluster").gene.agg(list).to_dict()
    )


def cluster_table(
    genes: pd.DataFrame,
    names: pd.DataFrame,
    arms: pd.DataFrame,
    enrichment: pd.DataFrame,
    clustering: Clustering,
) -> pd.DataFrame:
    """`names` and `arms` have a row for each cluster."""
    by_cluster, hubs = genes.groupby("cluster"), hub_genes(genes)
    table = pd.concat([names, arms], axis=1).set_axis(
        pd.RangeIndex(1, len(names) + 1, name="cluster")
    )
    table = table.join(by_cluster[R2_COLUMNS].mean())
    table["size"], table["core_genes"] = by_cluster.size(), by_cluster.core.sum()
    table["hubs"] = [", ".join(hubs.get(cluster, [])) for cluster in table.index]
    enriched = enrichment[enrichment.fdr < FDR_LEVEL].groupby("cluster")
    table["best_fdr"] = enriched.fdr.first()
    table["enriched_terms"] = enriched.size().reindex(table.index, fill_value=0)
    table["stability"] = clustering.stability.clusters if clustering.stability else np.nan
    if clustering.coherence is not None:
        table["coherence"] = clustering.coherence
    table["verdict"] = table.stability.map(verdict)
    harmful = np.sign(genes.coef).clip(lower=0).groupby(genes.cluster).mean()
    table["higher_hazard_share"] = harmful
    table["hazard"] = np.select(
        [harmful.isna(), harmful >= _ONE_DIRECTION, harmful <= 1 - _ONE_DIRECTION],
        ["not assessed", "higher", "lower"],
        "mixed",
    )
    return table.reset_index()


def score_table(samples: pd.Index, scores: np.ndarray) -> pd.DataFrame:
    columns = {f"cluster_{number}": score for number, score in enumerate(scores.T, start=1)}
    return pd.DataFrame({"sample": samples, **columns})


def level_table(genes: pd.Index, levels: dict[int, Partition]) -> pd.DataFrame:
    columns = {f"k{k}": partition.labels + 1 for k, partition in levels.items() if k > 1}
    return pd.DataFrame({"gene": genes, **columns})
