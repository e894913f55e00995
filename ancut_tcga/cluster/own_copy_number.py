"""Each gene's own copy number: how much of its expression that explains, and whether any."""

import numpy as np

from ..numeric.columns import standardize
from ..numeric.resampling import sample_orders
from .association import PERMUTATIONS

NO_COLUMN = -1
_SAMPLES_TESTED = 500


def own_values(regulators: np.ndarray, own: np.ndarray) -> np.ndarray:
    """Samples x genes, from each gene's column of `regulators`; zeros where it has none."""
    if not regulators.size:
        return np.zeros((len(regulators), len(own)), regulators.dtype)
    values = regulators.take(own, axis=1)
    values[:, own == NO_COLUMN] = 0
    return values


def own_slopes(y: np.ndarray, x: np.ndarray) -> np.ndarray:
    """The slope of each centred column of `y` on the same column of `x`.

    Slopes are shrunk toward their mean by empirical Bayes, each by as much as it is uncertain, and
    floored at 0: more copies do not lower a gene's expression.
    """
    xx, xy, yy = (np.einsum("ij,ij->j", a, b) for a, b in ((x, x), (x, y), (y, y)))
    slopes, varies = np.zeros_like(xx), xx > 1e-6 * len(x)
    if varies.any() and len(x) > 2:
        xx, xy, yy = xx[varies], xy[varies], yy[varies]
        raw = xy / xx
        error = np.maximum(yy - raw * xy, 0) / (len(x) - 2) / xx + 1e-12
        # Weighted, as a gene that is hardly ever altered has an enormous error.
        mean = np.average(raw, weights=xx)
        spread = max(np.average((raw - mean) ** 2 - error, weights=xx), 0)
        slopes[varies] = np.maximum(mean + (raw - mean) * spread / (spread + error), 0)
    return slopes


def own_association_p(y: np.ndarray, x: np.ndarray, seed: int) -> float:
    """Permutation p-value of the genes' mean correlation with their own copy number."""
    rows = np.random.default_rng(seed).permutation(len(y))[:_SAMPLES_TESTED]
    products = standardize(y[rows]) @ standardize(x[rows]).T
    orders = sample_orders(len(rows), PERMUTATIONS, seed)
    totals = products[np.arange(len(rows)), orders].sum(axis=1)
    return float(np.mean(totals >= totals[0]))
