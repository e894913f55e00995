"""Starting partitions: K-means on the leading eigenvectors of the degree-normalized weights.

Random starts miss small, tight clusters. GAP needs thousands of starts, and scikit-learn's
K-means spends longer setting one up than this kernel spends on it.
"""

import numpy as np

from ..numeric.kernels import kernel

_SPARE_VECTORS = 10
_POWER_STEPS = 4
_LLOYD_STEPS = 8


def leading_vectors(weights: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """`count` x genes, by subspace iteration: O(genes^2), and close enough for a start."""
    degree = weights.sum(axis=1, keepdims=True)
    scale = 1 / np.sqrt(np.where(degree > 0, degree, 1))

    def apply(block: np.ndarray) -> np.ndarray:
        return scale * (weights @ (scale * block))

    width = min(count + _SPARE_VECTORS, len(weights))
    basis = rng.standard_normal((len(weights), width), dtype=np.float32)
    for _ in range(_POWER_STEPS):
        basis = np.linalg.qr(apply(apply(basis)))[0]
    rotation = np.linalg.eigh(basis.T @ apply(basis))[1][:, ::-1]
    return np.ascontiguousarray((basis @ rotation[:, :count]).T)


def unit_points(vectors: np.ndarray) -> np.ndarray:
    length = np.linalg.norm(vectors, axis=0)
    return vectors / np.where(length > 0, length, 1)


def kmeans_labels(points: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """K-means++ and a few Lloyd steps on `points` (dimensions x genes); one draw per cluster."""
    dimensions, genes = points.shape
    centres = np.zeros((len(draws), dimensions), np.float32)
    labels, sizes = np.zeros(genes, np.int64), np.zeros(len(draws), np.int64)
    _kmeans(points, draws, centres, labels, sizes, np.ones((2, genes), np.float32))
    return labels


@kernel(fastmath=True)
def _kmeans(
    points: np.ndarray,
    draws: np.ndarray,
    centres: np.ndarray,
    labels: np.ndarray,
    sizes: np.ndarray,
    distances: np.ndarray,
) -> None:
    dimensions, genes = points.shape
    nearest, distance = distances[0], distances[1]
    for step in range(_LLOYD_STEPS):
        for cluster in range(len(draws)):
            if step == 0:
                total = np.float32(0)
                for gene in range(genes):
                    total += nearest[gene]
                seed, remaining = 0, total * draws[cluster] - nearest[0]
                while remaining > 0 and seed < genes - 1:
                    seed += 1
                    remaining -= nearest[seed]
                for axis in range(dimensions):
                    centres[cluster, axis] = points[axis, seed]
            distance[:] = 0
            for axis in range(dimensions):
                centre = centres[cluster, axis]
                for gene in range(genes):
                    distance[gene] += (points[axis, gene] - centre) ** 2
            for gene in range(genes):
                closer = (cluster == 0) | (distance[gene] < nearest[gene])
                nearest[gene] = distance[gene] if closer else nearest[gene]
                labels[gene] = cluster if closer else labels[gene]
        centres[:], sizes[:] = 0, 0
        for gene in range(genes):
            sizes[labels[gene]] += 1
            for axis in range(dimensions):
                centres[labels[gene], axis] += points[axis, gene]
        for cluster in range(len(draws)):
            for axis in range(dimensions):
                centres[cluster, axis] /= max(sizes[cluster], 1)
