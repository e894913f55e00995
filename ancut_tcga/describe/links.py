"""The pairs of genes within a cluster that move together most closely."""

import numpy as np
import pandas as pd

from ..numeric.columns import correlations
from ..numeric.threads import serial_blas

_COLUMNS = ["cluster", "source", "target", "r"]


@serial_blas()
def strongest_links(
    expression: pd.DataFrame, clusters: pd.DataFrame, genes: int, per_gene: int
) -> pd.DataFrame:
    """Among each cluster's first `genes` rows, every gene's `per_gene` best partners.

    A fixed number of the strongest pairs would leave most genes without a link.
    """
    tables = []
    for cluster, members in clusters.groupby("cluster").head(genes).groupby("cluster"):
        names, values = members.gene.to_numpy(), expression[members.gene].to_numpy(float)
        r = correlations(values, values)
        np.fill_diagonal(r, -np.inf)
        partners = np.argsort(-r, axis=1, kind="stable")[:, :per_gene]
        linked = np.zeros(r.shape, bool)
        np.put_along_axis(linked, partners, True, axis=1)
        first, second = np.nonzero(np.triu((linked | linked.T) & (r > 0)))
        columns = cluster, names[first], names[second], r[first, second]
        table = pd.DataFrame(dict(zip(_COLUMNS, columns, strict=True)))
        tables.append(table.sort_values("r", ascending=False, kind="stable"))
    return pd.concat(tables, ignore_index=True)
