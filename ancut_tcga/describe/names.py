"""A name for each cluster: a specific process that covers a fair share of it, or else its hubs."""

import numpy as np
import pandas as pd

from ..gene_sets.annotations import Annotations
from ..gene_sets.enrichment import MIN_TERM_GENES, annotated_sizes
from ..numeric.multiple_testing import FDR_LEVEL, benjamini_hochberg, overlap_p
from .arms import CROWDED_FDR

UNSPLIT = "all genes, not split"
# The share of a cluster that its name must cover, over what the process covers by chance.
MIN_COVERAGE = 0.1
# The usual upper bound on a gene set's size. A broader process serves only if none of these does.
SPECIFIC_GENES = 500
BROADEST_SHARE = 0.1  # of the genome
_HUBS_IN_NAME = 2


def name_clusters(
    annotations: Annotations,
    expressed: pd.Index,
    genes: pd.Index,
    labels: np.ndarray,
    hubs: dict[int, list[str]],
    arms: pd.DataFrame,
) -> pd.DataFrame:
    """Per cluster: name, and for the name of a process, name_go_id and name_genes.

    `hubs` is by cluster number, and `arms` has a row for each cluster.
    """
    k = len(arms)
    table = pd.DataFrame({"name": "", "name_go_id": "", "name_genes": np.nan}, range(k))
    if k == 1:
        return table.assign(name=UNSPLIT)
    # The best claim to a process wins it, so that no two clusters share a name.
    for claim in _fitting_processes(annotations, expressed, genes, labels, k).itertuples():
        if not table.name[claim.cluster] and claim.term not in table.name.to_numpy():
            table.loc[claim.cluster] = [claim.term, claim.go_id, claim.overlap]
    for cluster in table.index[table.name == ""]:
        arm = arms.arm[cluster] if arms.arm_fdr[cluster] < CROWDED_FDR else ""
        table.loc[cluster, "name"] = _by_hubs(cluster + 1, hubs.get(cluster + 1, []), arm)
    return table


def _fitting_processes(
    annotations: Annotations, expressed: pd.Index, genes: pd.Index, labels: np.ndarray, k: int
) -> pd.DataFrame:
    """The pairs of cluster and process that would make a name, the best first.

    The background is the expressed genes: where most clustered genes are immune, an immune cluster
    is not enriched against them.
    """
    population = int(annotations.covers(expressed).sum())
    in_background = annotations.of(expressed).sum(axis=0)
    terms = annotations.terms[["go_id", "term"]].assign(
        in_genome=annotations.membership.sum(axis=0), in_background=in_background
    )
    members, pairs = annotations.of(genes), []
    for cluster, size in enumerate(annotated_sizes(annotations, genes, labels, k)):
        overlap = members[labels == cluster].sum(axis=0)
        by_chance = size * in_background / max(population, 1)
        coverage = (overlap - by_chance) / max((labels == cluster).sum(), 1)
        # The rest cannot make a name, but still count toward the FDR.
        fair, p = (coverage >= MIN_COVERAGE) & (overlap >= MIN_TERM_GENES), np.ones(len(terms))
        p[fair] = overlap_p(overlap[fair], population, in_background[fair], size)
        pairs.append(terms.assign(cluster=cluster, overlap=overlap, p=p))
    table = pd.concat(pairs, ignore_index=True).query(f"in_background >= {MIN_TERM_GENES}")
    enriched = benjamini_hochberg(table.p.to_numpy()) < FDR_LEVEL
    broadest = max(SPECIFIC_GENES, BROADEST_SHARE * len(annotations.genes))
    table = table[enriched & (table.in_genome <= broadest)]
    table["broad"] = table.in_genome > SPECIFIC_GENES
    return table.sort_values(["broad", "p", "go_id", "cluster"])


def _by_hubs(number: int, hubs: list[str], arm: str) -> str:
    # By alphabet, so that two hubs that are all but tied give one name.
    leaders = " and ".join(sorted(hubs[:_HUBS_IN_NAME]))
    name = f"{leaders} group" if leaders else f"group {number}, without core genes"
    return f"{name}, rich in {arm}" if arm else name
