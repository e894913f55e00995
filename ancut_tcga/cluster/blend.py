"""How much the regulated similarity should count beside the observed one.

It can only repair noise, and only if it is right about new patients. So its weight is the share of
the observed similarity that is noise, times the share that it wins in predicting held-out
co-expression. Everything is computed from sample-by-sample products.
"""

import numpy as np

from ..numeric.columns import standardize

_NEGLIGIBLE = 0.005


def coexpression_products(train: np.ndarray, fitted: np.ndarray, test: np.ndarray) -> np.ndarray:
    """Inner products of the gene-by-gene matrices of a fold's three parts, diagonal left out."""
    parts = [standardize(train), standardize(fitted), test.astype(np.float32)]
    products = np.empty((3, 3))
    for i, j in zip(*np.triu_indices(3), strict=True):
        products[i, j] = products[j, i] = _off_diagonal_product(parts[i], parts[j])
    return products


def share_won(products: np.ndarray) -> float:
    """The fitted part's share in the best prediction of co-expression; `products` is summed."""
    if (np.diag(products) <= 0).any():
        return 0.0
    norms = np.sqrt(np.diag(products))
    cosines = products / np.outer(norms, norms)
    observed, regulated = np.maximum(np.linalg.lstsq(cosines[:2, :2], cosines[:2, 2])[0], 0)
    return float(regulated / (observed + regulated)) if regulated else 0.0


def regulated_weight(y: np.ndarray, won: float) -> float:
    """`y` is standardized."""
    samples, genes = y.shape
    if genes < 2 or not won:
        return 0.0
    mean_square = _off_diagonal_product(y, y) / (samples - 1) ** 2 / (genes * (genes - 1))
    noise = 1 / max(1.0, (samples - 1) * mean_square)
    return float(noise * won) if noise * won > _NEGLIGIBLE else 0.0


def _off_diagonal_product(a: np.ndarray, b: np.ndarray) -> float:
    diagonals = [np.einsum("ij,ij->j", m, m).astype(float) for m in (a, b)]
    by_sample = len(a) * len(b) <= (len(a) + len(b)) * a.shape[1]
    terms = np.square(a @ b.T) if by_sample else (a.T @ a) * (b.T @ b)
    return float(terms.sum(dtype=float) - diagonals[0] @ diagonals[1])
