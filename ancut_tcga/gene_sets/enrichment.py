"""Each cluster's over-represented processes, against the clustered genes that have any."""

import numpy as np
import pandas as pd

from ..numeric.multiple_testing import FDR_LEVEL, benjamini_hochberg, overlap_p
from .annotations import Annotations

MIN_TERM_GENES = 5
REDUNDANT_JACCARD = 0.5


def testable_terms(annotations: Annotations, genes: pd.Index) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the terms with enough of these genes, and which: terms x genes."""
    membership = annotations.of(genes)
    terms = np.flatnonzero(membership.sum(axis=0) >= MIN_TERM_GENES)
    return terms, membership[:, terms].T.astype(bool).toarray(order="C")


def _tests(
    members: np.ndarray, labels: np.ndarray, sizes: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Overlap, p and FDR, each clusters x terms. Pairs without overlap count toward the FDR."""
    term_sizes = members.sum(axis=1)
    overlap = np.array([members[:, labels == c].sum(axis=1) for c in range(len(sizes))])
    p = np.array([overlap_p(overlap[c], sizes.sum(), term_sizes, n) for c, n in enumerate(sizes)])
    return overlap, p, benjamini_hochberg(p.ravel()).reshape(p.shape)


def annotated_sizes(annotations: Annotations, genes: pd.Index, labels: np.ndarray) -> np.ndarray:
    """Each cluster's genes that have a term.

    Were the others counted, a cluster of them would make every other cluster look enriched.
    """
    return np.bincount(labels[annotations.covers(genes)], minlength=labels.max() + 1)


def count_enriched(annotations: Annotations, genes: pd.Index, labels: np.ndarray) -> int:
    _, members = testable_terms(annotations, genes)
    _, _, fdr = _tests(members, labels, annotated_sizes(annotations, genes, labels))
    return int((fdr < FDR_LEVEL).sum())


def enrich(annotations: Annotations, genes: pd.Index, labels: np.ndarray) -> pd.DataFrame:
    """One row for every pair of cluster and term that was tested."""
    terms, members = testable_terms(annotations, genes)
    sizes = annotated_sizes(annotations, genes, labels)
    overlap, p, fdr = _tests(members, labels, sizes)
    named, term_sizes, tables = annotations.terms.iloc[terms], members.sum(axis=1), []
    for cluster, size in enumerate(sizes):
        inside, names = members[:, labels == cluster], genes[labels == cluster].to_numpy(object)
        table = pd.DataFrame(
            {
                "cluster": cluster + 1,
                "go_id": named.go_id.to_numpy(),
                "term": named.term.to_numpy(),
                "p": p[cluster],
                "fdr": fdr[cluster],
                "overlap": overlap[cluster],
                "term_size": term_sizes,
                "fold_enrichment": overlap[cluster] / max(size, 1) / (term_sizes / sizes.sum()),
                "representative": pd.Series("", range(len(terms)), "str"),
                "genes": [", ".join(names[row]) for row in inside],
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
