"""The processes that set the clustered genes apart from the genome: the paper's Figs. 3 to 5.

They describe the gene list. They are no test of the clusters.
"""

import numpy as np
import pandas as pd

from ..numeric.multiple_testing import FDR_LEVEL, benjamini_hochberg, overlap_p
from .annotations import Annotations
from .enrichment import representatives, testable_terms

MODES = ("positive regulation", "negative regulation", "regulation", "other")


def describe_processes(
    annotations: Annotations, genes: pd.Index, labellings: dict[str, np.ndarray]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The processes, split by the first labelling's clusters; and each labelling's modes."""
    terms, by_gene = testable_terms(annotations, genes)
    genome_sizes = annotations.membership.sum(axis=0)
    p = np.ones(len(genome_sizes))  # terms too small to test still count toward the FDR
    p[terms] = overlap_p(
        by_gene.sum(axis=0),
        len(annotations.genes),
        genome_sizes[terms],
        annotations.covers(genes).sum(),
    )
    table = annotations.terms[["go_id", "term"]].assign(p=p, fdr=benjamini_hochberg(p)).iloc[terms]
    table = table.reset_index(drop=True).query(f"fdr < {FDR_LEVEL}").sort_values(["p", "go_id"])
    members = by_gene[:, table.index].T.astype(bool).toarray(order="C")
    table["mode"] = [
        next((m for m in MODES if x.startswith(f"{m} of")), "other") for x in table.term
    ]
    table["representative"] = table.go_id.to_numpy()[representatives(members)]

    modes = []
    for position, (method, labels) in enumerate(labellings.items()):
        for cluster in range(labels.max() + 1):
            counts = members[:, labels == cluster].sum(axis=1)
            if position == 0:
                table[f"cluster_{cluster + 1}"] = counts
            shares = [counts[table["mode"] == mode].sum() / max(counts.sum(), 1) for mode in MODES]
            modes.append((method, cluster + 1, *shares))
    columns = ["method", "cluster", *(mode.replace(" ", "_") for mode in MODES)]
    return table.reset_index(drop=True), pd.DataFrame(modes, columns=columns)
