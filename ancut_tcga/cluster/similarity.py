"""How alike two genes are. Each measure is a function of their correlation."""

from typing import Literal

import numpy as np

from ..numeric.columns import standardize

Similarity = Literal["correlation", "euclidean", "absolute", "gaussian"]


def similarity_matrix(values: np.ndarray, kind: Similarity) -> np.ndarray:
    """Genes x genes, in single precision. A constant gene counts as uncorrelated with all."""
    unit = standardize(values).astype(np.float32, copy=False)
    unit /= np.float32(np.sqrt(len(unit) - 1))
    weights = unit.T @ unit
    if kind == "correlation":
        np.maximum(weights, 0, out=weights)
    elif kind == "absolute":
        np.abs(weights, out=weights)
    elif kind == "gaussian":
        weights -= 1
        np.exp(weights / max(-weights.mean(), np.float32(1e-6)), out=weights)
    else:
        # Two genes with the same prediction get the diagonal's weight, not an infinite one.
        squared_distance = 2 * (len(unit) - 1) * (1 - weights)
        np.divide(1, np.sqrt(np.maximum(squared_distance, 1)), out=weights)
    np.fill_diagonal(weights, kind == "euclidean")
    return weights
