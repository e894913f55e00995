"""Each cluster's over-represented processes, against the clustered genes that have any."""

import numpy as np
import pandas as pd
from scipy import sparse

from ..numeric.multiple_testing import FDR_LEVEL, benjamini_hochberg, overlap_p
from .annotations import Annotations

MIN_TERM_GENES = 5
REDUNDANT_JACCARD = 0.5


def testable_terms(
    annotations: Annotations, genes: pd.Index
) -> tuple[np.ndarray, sparse.csr_array]:
    """The positions of the terms with enough of these genes, and which: genes x terms."""
    membership = annotations.of(genes)
    terms = np.flatnonzero(membership.sum(axis=0) >= MIN_TERM_GENES)
    return terms, membership[:, terms]


def _tests(
    members: sparse.csr_array, labels: np.ndarray, sizes: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Overlap, p and FDR, each clusters x terms. Pairs without overlap count toward the FDR."""
    term_sizes = members.sum(axis=0)
    overlap = np.array([members[labels == c].sum(axis=0) for c in range(len(sizes))])
    p = np.array([overlap_p(overlap[c], sizes.sum(), term_sizes, n) for c, n in enumerate(sizes)])
    return overlap, p, benjamini_hochberg(p.ravel()).reshape(p.shape)


def annotated_sizes(
    annotations: Annotations, genes: pd.Index, labels: np.ndarray, k: int
) -> np.ndarray:
    """Each cluster's genes that have a term.

    Were the others counted, a cluster of them would make every other cluster look enriched.
    """
    return np.bincount(labels[annotations.covers(genes)], minlength=k)


def count_enriched(annotations: Annotations, genes: pd.Index, labels: np.ndarray) -> int:
    _, members = testable_terms(annotations, genes)
    _, _, fdr = _tests(
        members, labels, annotated_sizes(annotations, genes, labels, labels.max() + 1)
    )
    return int((fdr < FDR_LEVEL).sum())


def enrich(
    annotations: Annotations, genes: pd.Index, labels: np.ndarray, enriched_only: bool = False
) -> pd.DataFrame:
    """One row for every pair of cluster and term that was tested, or only for the enriched."""
    terms, members = testable_terms(annotations, genes)
    sizes = annotated_sizes(annotations, genes, labels, labels.max() + 1)
    overlap, p, fdr = _tests(members, labels, sizes)
    named, term_sizes, tables = annotations.terms.iloc[terms], members.sum(axis=0), []
    for cluster, size in enumerate(sizes):
        kept = np.flatnonzero(fdr[cluster] < (FDR_LEVEL if enriched_only else np.inf))
        inside = members[labels == cluster][:, kept].T.astype(bool).toarray(order="C")
        names, expected = genes[labels == cluster].to_numpy(object), term_sizes[kept] / sizes.sum()
        table = pd.DataFrame(
            {
                "cluster": cluster + 1,
                "go_id": named.go_id.array[kept],
                "term": named.term.array[kept],
                "p": p[cluster, kept],
                "fdr": fdr[cluster, kept],
                "overlap": overlap[cluster, kept],
                "term_size": term_sizes[kept],
                "fold_enrichment": overlap[cluster, kept] / max(size, 1) / expected,
                "representative": pd.array([""] * len(kept), "str"),
                "genes": pd.array([", ".join(names[row]) for row in inside], "str"),
            }
        ).sort_values(["p", "go_id"])
        enriched = table.index[table.fdr < FDR_LEVEL]
        heads = enriched[representatives(inside[enriched])]
        table.loc[enriched, "representative"] = table.go_id[heads].to_numpy()
        tables.append(table)
    return pd.concat(tables, ignore_index=True)


def representatives(members: np.ndarray) -> np.ndarray:
    """For each term, best first, the best term that stands for much the same genes."""
    counts = members.astype(np.float32)
    shared, sizes = counts @ counts.T, counts.sum(axis=1)
    alike = shared >= REDUNDANT_JACCARD * (sizes[:, None] + sizes - shared)
    heads = np.full(len(members), -1)
    for term in range(len(members)):
        if heads[term] < 0:
            heads[alike[term] & (heads < 0)] = term
    return heads
