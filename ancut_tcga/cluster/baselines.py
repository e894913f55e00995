"""The methods that ANCut is compared with. Each takes samples x genes, and labels the genes."""

import numpy as np
from numpy.typing import ArrayLike

from ..numeric.columns import align_samples, finite_matrix, standardize
from ..numeric.threads import serial_openmp
from .graph import largest_first
from .method import Method, Views, cluster_genes
from .similarity import similarity_matrix

ASSISTED_KMEANS_WEIGHT = 0.7
KMEANS_STARTS = 10


def ncut(expression: ArrayLike, k: int, seed: int, effort: float = 1.0) -> np.ndarray:
    """Shi and Malik's normalized cut of the positive correlations, without regulators."""
    views = Views(finite_matrix(expression, "expression"))
    return cluster_genes(views, Method("normalized", effort=effort), k, seed).labels


def kmeans(expression: ArrayLike, k: int, seed: int, starts: int = KMEANS_STARTS) -> np.ndarray:
    y = standardize(finite_matrix(expression, "expression"))
    return largest_first(_kmeans(y, k, seed, starts))


def spectral(expression: ArrayLike, k: int, seed: int) -> np.ndarray:
    from sklearn.cluster import SpectralClustering

    model = SpectralClustering(k, affinity="precomputed", random_state=seed)
    weights = similarity_matrix(finite_matrix(expression, "expression"), "correlation")
    with serial_openmp():
        return largest_first(model.fit_predict(weights))


def augmented_kmeans(y: ArrayLike, regulators: ArrayLike, k: int, seed: int) -> np.ndarray:
    """K-means on genes and regulators together, unscaled as in the paper; the genes' labels."""
    genes, x = _paired(y, regulators, "regulators")
    return largest_first(_kmeans(np.hstack([genes, x]), k, seed)[: genes.shape[1]])


def assisted_kmeans(y: ArrayLike, regulated: ArrayLike, k: int, seed: int) -> np.ndarray:
    """K-means on each gene's expression stacked over its regulated part."""
    genes, fitted = _paired(y, regulated, "regulated")
    stacked = np.vstack([standardize(genes), ASSISTED_KMEANS_WEIGHT * fitted])
    return largest_first(_kmeans(stacked, k, seed))


def ancut_with_coefficients(
    y: ArrayLike, regulators: ArrayLike, coefficients: ArrayLike, k: int, seed: int
) -> np.ndarray:
    """ANCut when the regulation is known, not estimated."""
    genes, x = _paired(y, regulators, "regulators")
    views = Views(genes, x @ finite_matrix(coefficients, "coefficients"))
    return cluster_genes(views, Method(), k, seed).labels


def _paired(y: ArrayLike, other: ArrayLike, name: str) -> tuple[np.ndarray, np.ndarray]:
    return finite_matrix(y, "expression"), finite_matrix(align_samples(other, y, name), name)


def _kmeans(columns: np.ndarray, k: int, seed: int, starts: int = KMEANS_STARTS) -> np.ndarray:
    from sklearn.cluster import KMeans

    with serial_openmp():
        return KMeans(k, n_init=starts, random_state=seed).fit_predict(columns.T.astype(np.float32))
