"""Elastic-net fits of every gene on the same regulators.

Each gene's coefficients b minimize
|y - Xb|^2 / 2n + penalty * (alpha |b|_1 + (1 - alpha) |b|^2 / 2). Both matrices must be centred.
"""

from functools import cached_property

import numpy as np
from numba import njit

_MAX_SWEEPS = 20_000


class Design:
    """Regulators, with the factorizations that every gene and penalty share."""

    def __init__(self, x: np.ndarray) -> None:
        self.x = x

    @cached_property
    def gram(self) -> np.ndarray:
        # Single precision halves the memory traffic that bounds coordinate descent.
        x = self.x.astype(np.float32)
        return x.T @ x / np.float32(len(x))

    @cached_property
    def spectrum(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """L, d and R, such that the ridge coefficients are L diag(1 / (d + penalty)) R y."""
        x, n = self.x, len(self.x)
        if n <= x.shape[1]:
            values, vectors = np.linalg.eigh(x @ x.T / n)
            return x.T @ vectors / n, np.maximum(values, 0), vectors.T
        values, vectors = np.linalg.eigh(x.T @ x / n)
        return vectors, np.maximum(values, 0), vectors.T @ x.T / n


class RidgePath:
    """The closed form at alpha = 0."""

    def __init__(self, design: Design, y: np.ndarray) -> None:
        self.left, self.values, right = design.spectrum
        self.rotated = right.astype(y.dtype) @ y

    def coefficients(self, penalty: float) -> np.ndarray:
        return (self.left / (self.values + penalty)).astype(self.rotated.dtype) @ self.rotated


class SparsePath:
    """Coordinate descent at alpha > 0. Each penalty starts from the solution before it."""

    def __init__(self, design: Design, y: np.ndarray, alpha: float, tolerance: float) -> None:
        self.gram, self.alpha, self.tolerance = design.gram, alpha, tolerance
        self.gradient = y.T.astype(np.float32) @ design.x.astype(np.float32) / np.float32(len(y))
        self.current = np.zeros_like(self.gradient)

    def coefficients(self, penalty: float) -> np.ndarray:
        lasso, ridge = penalty * self.alpha, penalty * (1 - self.alpha)
        _descend(self.gram, self.gradient, self.current, lasso, ridge, self.tolerance)
        return self.current.T


@njit(cache=True, nogil=True, fastmath=True)
def _descend(
    gram: np.ndarray,
    gradients: np.ndarray,
    coefficients: np.ndarray,
    lasso: float,
    ridge: float,
    tolerance: float,
) -> None:
    """Update `coefficients` and `gradients` = X'(y - Xb) / n, both genes x regulators, in place."""
    width = len(gram)
    active = np.empty(width, np.uint32)
    lasso32 = np.float32(lasso)
    scale = np.empty(width, np.float32)
    for j in range(width):
        scale[j] = 1 / (gram[j, j] + ridge) if gram[j, j] > 0 else 0
    for gene in range(len(coefficients)):
        b, gradient = coefficients[gene], gradients[gene]
        count, settled = 0, True
        for _ in range(_MAX_SWEEPS):
            rescanned = settled
            if rescanned:
                count = 0
                for j in range(width):
                    active[count] = j
                    count += (b[j] != 0) | (abs(gradient[j]) > lasso32)
            largest = np.float32(0)
            for position in range(count):
                j = active[position]
                pull = gradient[j] + gram[j, j] * b[j]
                updated = (pull - min(max(pull, -lasso32), lasso32)) * scale[j]
                step = updated - b[j]
                # A step too small to count is not worth a pass over the gradient.
                if abs(step) > tolerance / 4 or (updated == 0 and step != 0):
                    b[j] = updated
                    for other in range(width):
                        gradient[other] -= step * gram[j, other]
                    largest = max(largest, abs(step))
            settled = largest < tolerance
            if settled and rescanned:
                break
