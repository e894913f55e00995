"""How well one cohort's clusters hold together in another."""

import numpy as np
import pandas as pd

from ..cluster.graph import MIN_CLUSTER_SIZE
from ..numeric.columns import standardize

_RANDOM_SETS = 50


def preservation(expression: pd.DataFrame, clusters: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Per cluster (rows of cohort, cluster, gene): its genes' mean correlation in `expression`.

    Beside it stand that of random genes, and the difference in their standard deviations.
    """
    by_gene = standardize(expression.to_numpy()).T.astype(np.float32, order="C")
    by_gene /= np.float32(np.sqrt(len(expression) - 1))

    def mean_correlation(genes: np.ndarray) -> float:
        total = by_gene[genes].sum(axis=0, dtype=float)
        return ((total**2).sum() - len(genes)) / (len(genes) * (len(genes) - 1))

    rows = []
    for (cohort, cluster), members in clusters.groupby(["cohort", "cluster"], sort=False):
        found = np.flatnonzero(expression.columns.isin(members.gene))
        observed = typical = z = np.nan
        if len(found) >= MIN_CLUSTER_SIZE:
            rng = np.random.default_rng(seed)
            draws = (
                rng.choice(len(by_gene), len(found), replace=False) for _ in range(_RANDOM_SETS)
            )
            null, observed = np.array(list(map(mean_correlation, draws))), mean_correlation(found)
            typical, z = null.mean(), (observed - null.mean()) / max(null.std(), 1e-9)
        rows.append((cohort, cluster, len(found), observed, typical, z))
    return pd.DataFrame(rows, columns=["cohort", "cluster", "genes", "mean_r", "random_r", "z"])
