"""Over-representation tests, and false discovery rates."""

import numpy as np
import scipy

FDR_LEVEL = 0.05


def overlap_p(overlap: np.ndarray, population: int, marked: np.ndarray, drawn: int) -> np.ndarray:
    """The hypergeometric chance of at least this overlap. Many terms share the same counts."""
    pairs, inverse = np.unique(overlap.astype(int) * (population + 1) + marked, return_inverse=True)
    overlaps, sizes = np.divmod(pairs, population + 1)
    return scipy.stats.hypergeom.sf(overlaps - 1, population, sizes, drawn)[inverse]


def benjamini_hochberg(p: np.ndarray) -> np.ndarray:
    """Adjusted p-values. A NaN is a test that was not made, and stays NaN."""
    from statsmodels.stats.multitest import fdrcorrection

    fdr, tested = np.full(len(p), np.nan), ~np.isnan(p)
    if tested.any():
        fdr[tested] = fdrcorrection(p[tested])[1]
    return fdr
