"""Which of the screened genes are clustered."""

import pandas as pd

from .. import limits
from ..cluster.graph import MIN_CLUSTER_SIZE
from ..errors import InputError
from ..numeric.labels import among

MIN_GENES = 2 * MIN_CLUSTER_SIZE


def filter_genes(screened: pd.Index, annotated: list[str] | None, k: int) -> list[str]:
    """Those that are `annotated`, or all for None. They go by name, so that rank plays no part."""
    genes = sorted(screened if annotated is None else screened[among(screened, annotated)])
    needed = max(MIN_GENES, k * MIN_CLUSTER_SIZE)
    if len(genes) < needed:
        found, mends = f"there are {len(genes)}", "Analyse more genes, or lower --k."
        if annotated is not None:
            found = f"{len(genes)} of the {len(screened)} chosen have a GO biological process"
            mends = "Raise --top-genes, list more genes, lower --k, or pass --gene-filter none."
        raise InputError(f"Too few genes: {found}, and {needed} are needed. {mends}")
    if len(genes) > limits.GENES_TO_CLUSTER:
        raise InputError(
            f"{len(genes):,} genes are over the limit of {limits.GENES_TO_CLUSTER:,}. "
            "Choose some with --screen variance and --top-genes."
        )
    return genes
