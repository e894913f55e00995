"""How well one cohort's clusters hold together in another."""

import numpy as np
import pandas as pd

from ..cluster.graph import MIN_CLUSTER_SIZE
from ..numeric.columns import standardize

RANDOM_SETS = 50
# In standard deviations of the random sets, whose upper tail is longer than a normal one.
WEAK_FROM, PRESERVED_FROM = 3, 10
PRESERVED, WEAK, LOST, UNTESTED = "preserved", "weakly preserved", "not preserved", "not tested"


def preservation(expression: pd.DataFrame, clusters: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Per cluster (rows of cohort, cluster, gene): its genes' mean correlation in `expression`.

    Beside it stand that of as many random genes, and the difference in their standard deviations.
    """
    by_gene = standardize(expression.to_numpy()).T.astype(np.float32, order="C")
    by_gene /= np.float32(np.sqrt(len(expression) - 1))
    located = clusters.assign(row=expression.columns.get_indexer(clusters.gene))
    members = {
        key: rows[rows >= 0].to_numpy()
        for key, rows in located.groupby(["cohort", "cluster"], sort=False).row
    }
    sizes = {len(rows) for rows in members.values() if len(rows) >= MIN_CLUSTER_SIZE}
    chance = _random_sets(by_gene, sorted(sizes), seed)
    table = []
    for (cohort, cluster), rows in members.items():
        observed = typical = z = np.nan
        if len(rows) in chance:
            observed = _mean_correlation(by_gene[rows].sum(axis=0, dtype=float), len(rows))
            typical, spread = chance[len(rows)].mean(), chance[len(rows)].std()
            if len(rows) < len(by_gene):  # or else each random set is the cluster itself
                z = (observed - typical) / max(spread, 1e-9)
        table.append((cohort, cluster, len(rows), observed, typical, z))
    return pd.DataFrame(table, columns=["cohort", "cluster", "genes", "mean_r", "random_r", "z"])


def preservation_verdict(z: float) -> str:
    if np.isnan(z):
        return UNTESTED
    return PRESERVED if z >= PRESERVED_FROM else WEAK if z >= WEAK_FROM else LOST


def _random_sets(by_gene: np.ndarray, sizes: list[int], seed: int) -> dict[int, np.ndarray]:
    """By size, the sets' mean correlations. One shuffle serves every size, by its first genes."""
    found = {size: np.empty(RANDOM_SETS) for size in sizes}
    rng = np.random.default_rng(seed)
    for draw in range(RANDOM_SETS):
        order, total = rng.permutation(len(by_gene)), np.zeros(by_gene.shape[1])
        for start, size in zip([0, *sizes], sizes, strict=False):
            total += by_gene[order[start:size]].sum(axis=0, dtype=float)
            found[size][draw] = _mean_correlation(total, size)
    return found


def _mean_correlation(total: np.ndarray, genes: int) -> float:
    """From the sum of the genes' unit vectors."""
    return ((total**2).sum() - genes) / (genes * (genes - 1))
