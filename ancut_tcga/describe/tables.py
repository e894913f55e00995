"""The gene table and the cluster table, joined from what the stages found."""

import numpy as np
import pandas as pd

from ..cluster.stability import Stability, verdict
from ..numeric.multiple_testing import FDR_LEVEL
from .profiles import Profiles

UNNAMED = "no enriched process"
_ONE_DIRECTION = 0.8


def gene_table(
    profiles: Profiles,
    prescreen: pd.DataFrame,
    stability: Stability | None,
    frequency: pd.Series | None,
) -> pd.DataFrame:
    genes = profiles.genes.join(prescreen[["coef", "p", "fdr"]], on="gene")
    if stability is not None:
        genes.insert(2, "stability", stability.genes)
        genes.insert(
            3, "selection_frequency", np.nan if frequency is None else genes.gene.map(frequency)
        )
    ordered = genes.sort_values(["cluster", "membership", "gene"], ascending=[True, False, True])
    return ordered.reset_index(drop=True)


def cluster_table(
    profiles: Profiles, genes: pd.DataFrame, enrichment: pd.DataFrame, stability: Stability | None
) -> pd.DataFrame:
    table = profiles.clusters.set_index("cluster")
    enriched = enrichment[enrichment.fdr < FDR_LEVEL].groupby("cluster")
    table.insert(0, "name", enriched.term.first().reindex(table.index, fill_value=UNNAMED))
    table["best_fdr"] = enriched.fdr.first()
    table["enriched_terms"] = enriched.size().reindex(table.index, fill_value=0)
    # A single cluster comes back every time, which says nothing.
    table["stability"] = stability.clusters if stability and len(table) > 1 else np.nan
    table["verdict"] = table.stability.round(2).map(verdict)
    harmful = np.sign(genes.coef).clip(lower=0).groupby(genes.cluster).mean()
    table["higher_hazard_share"] = harmful
    table["hazard"] = np.select(
        [harmful.isna(), harmful >= _ONE_DIRECTION, harmful <= 1 - _ONE_DIRECTION],
        ["not assessed", "higher", "lower"],
        "mixed",
    )
    return table.reset_index()
