"""False discovery rates."""

import numpy as np
from statsmodels.stats.multitest import fdrcorrection

FDR_LEVEL = 0.05


def benjamini_hochberg(p: np.ndarray) -> np.ndarray:
    """Adjusted p-values. A NaN is a test that was not made, and stays NaN."""
    fdr, tested = np.full(len(p), np.nan), ~np.isnan(p)
    if tested.any():
        fdr[tested] = fdrcorrection(p[tested])[1]
    return fdr
