"""Each gene's length-weighted mean of one sample's segments."""

import numpy as np

# Whole numbers add up exactly, so a gene within one segment gets that segment's very value.
_UNITS = 10**6


def gene_means(
    start: np.ndarray, stop: np.ndarray, values: np.ndarray, genes: np.ndarray
) -> np.ndarray:
    """NaN for a gene that no segment touches. `genes` has two rows, of starts and of stops.

    Segments may overlap: each counts for the bases that it shares with the gene.
    """
    edges = np.concatenate([start, stop])
    order = np.argsort(edges)
    edges = edges[order]
    # The first edge is repeated, with nothing before it.
    passed = np.searchsorted(edges, genes)
    edges = np.concatenate([edges[:1], edges])
    since_edge = genes - edges[passed]

    def sum_over_genes(heights: np.ndarray) -> np.ndarray:
        level = np.cumsum(np.concatenate([[0], np.concatenate([heights, -heights])[order]]))
        area = np.cumsum(np.concatenate([[0], level[:-1] * np.diff(edges)]))
        up_to = area[passed] + level[passed] * since_edge
        return up_to[1] - up_to[0]

    bases = sum_over_genes(np.ones(len(start), np.int64))
    totals = sum_over_genes(np.rint(values * _UNITS).astype(np.int64))
    means = np.divide(totals, bases, out=np.full(len(bases), np.nan), where=bases > 0)
    return means / _UNITS
