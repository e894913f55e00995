"""Elastic-net fits of every gene on the same regulators.

Each gene's coefficients b minimize
|y - Xb|^2 / 2n + penalty * (alpha |b|_1 + (1 - alpha) |b|^2 / 2). Both matrices must be centred.
"""

from functools import cached_property

import numpy as np

from ..numeric.kernels import kernel

_MOST_LEVERAGE = 1 - 1e-4  # single precision cannot tell more from 1
_MAX_ROUNDS, _MAX_SWEEPS = 200, 200


class Design:
    """Regulators, with the factorizations that every gene and penalty share."""

    def __init__(self, x: np.ndarray) -> None:
        self.x = x

    @cached_property
    def rows(self) -> np.ndarray:
        return _as_rows(self.x)

    @cached_property
    def spectrum(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """L, d and R, such that the ridge coefficients are L diag(1 / (d + penalty)) R y."""
        x, n = self.x, len(self.x)
        if n <= x.shape[1]:
            values, vectors = np.linalg.eigh(x @ x.T / n)
            return x.T @ vectors / n, np.maximum(values, 0), vectors.T
        values, vectors = np.linalg.eigh(x.T @ x / n)
        return vectors, np.maximum(values, 0), vectors.T @ x.T / n

    def leverages(self, penalty: float) -> np.ndarray:
        """Each sample's weight in its own ridge prediction, the mean's share included."""
        left, values, right = self.spectrum
        own_weight = np.einsum("ij,ji->i", self.x @ left / (values + penalty), right)
        return np.minimum(own_weight + 1 / len(self.x), _MOST_LEVERAGE)


def _as_rows(matrix: np.ndarray) -> np.ndarray:
    """Transposed, over the root of n, in single precision, and padded to whole vector registers."""
    samples = len(matrix)
    rows = np.zeros((matrix.shape[1], samples + -samples % 32), np.float32)
    rows[:, :samples] = matrix.T / np.float32(np.sqrt(samples))
    return rows


class RidgePath:
    """The closed form at alpha = 0."""

    def __init__(self, design: Design, y: np.ndarray) -> None:
        self.left, self.values, right = design.spectrum
        self.rotated = right.astype(y.dtype) @ y

    def coefficients(self, penalty: float) -> np.ndarray:
        return (self.left / (self.values + penalty)).astype(self.rotated.dtype) @ self.rotated

    def predict(self, x: np.ndarray, penalty: float) -> np.ndarray:
        """`x` times the coefficients, without forming them."""
        return (x @ self.left / (self.values + penalty)).astype(self.rotated.dtype) @ self.rotated


class SparsePath:
    """Coordinate descent at alpha > 0. Each penalty starts from the solution before it.

    One matrix product finds the regulators that each gene might use, and the descent then visits
    those alone.
    """

    def __init__(self, design: Design, y: np.ndarray, alpha: float, tolerance: float) -> None:
        self.rows, self.alpha, self.tolerance = design.rows, alpha, tolerance
        self.norms = np.einsum("ij,ij->i", self.rows, self.rows)
        self.residuals = _as_rows(y)
        self.gradients = self.residuals @ self.rows.T
        self.current = np.zeros_like(self.gradients)

    def coefficients(self, penalty: float) -> np.ndarray:
        limits = np.array([penalty * self.alpha, penalty * (1 - self.alpha), self.tolerance], "f4")
        genes = np.arange(len(self.current))
        for _ in range(_MAX_ROUNDS):
            state = self.residuals, self.gradients, self.current
            genes = genes[_descend(self.rows, self.norms, *state, genes, *limits)]
            if not len(genes):
                break
            self.gradients[genes] = self.residuals[genes] @ self.rows.T
        return self.current.T


@kernel(fastmath=True, error_model="numpy")
def _descend(
    rows: np.ndarray,
    norms: np.ndarray,
    residuals: np.ndarray,
    gradients: np.ndarray,
    coefficients: np.ndarray,
    genes: np.ndarray,
    lasso: float,
    ridge: float,
    tolerance: float,
) -> np.ndarray:
    """Improve `coefficients` and `residuals` of `genes` in place; return which of them moved."""
    width, samples = rows.shape
    active, moved = np.empty(width, np.uint32), np.empty(len(genes), np.bool_)
    before = np.empty(samples, np.float32)
    for number, gene in enumerate(genes):
        b, residual, gradient = coefficients[gene], residuals[gene], gradients[gene]
        count, moved[number] = 0, False
        for j in range(width):
            active[count] = j
            count += (b[j] != 0) | (abs(gradient[j]) > lasso)
        for _ in range(_MAX_SWEEPS):
            for i in range(samples):
                before[i] = residual[i]
            kept = 0
            for position in range(count):
                j = active[position]
                pull = norms[j] * b[j]
                for i in range(samples):
                    pull += rows[j, i] * residual[i]
                step = (pull - min(max(pull, -lasso), lasso)) / (norms[j] + ridge) - b[j]
                if step != 0:
                    b[j] += step
                    for i in range(samples):
                        residual[i] -= step * rows[j, i]
                active[kept] = j
                kept += b[j] != 0
            count, change = kept, np.float32(0)
            for i in range(samples):
                change += (residual[i] - before[i]) ** 2
            # Twin regulators trade weight for hundreds of sweeps after the fit has settled.
            if change < tolerance**2:
                break
            moved[number] = True
    return moved
