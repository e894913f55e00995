"""The methods that ANCut is compared with. Each takes samples x genes, and labels the genes."""

import numpy as np
from sklearn.cluster import KMeans, SpectralClustering

from ..numeric.columns import standardize
from ..numeric.threads import serial_openmp
from .graph import largest_first
from .method import Method, Views, cluster_genes
from .similarity import similarity_matrix

ASSISTED_KMEANS_WEIGHT = 0.7


def ncut(expression: np.ndarray, k: int, seed: int, effort: float = 1.0) -> np.ndarray:
    """Shi and Malik's normalized cut of the positive correlations, without regulators."""
    return cluster_genes(Views(expression), Method("normalized", effort=effort), k, seed).labels


def kmeans(expression: np.ndarray, k: int, seed: int) -> np.ndarray:
    return largest_first(_kmeans(standardize(expression), k, seed))


def spectral(expression: np.ndarray, k: int, seed: int) -> np.ndarray:
    model = SpectralClustering(k, affinity="precomputed", random_state=seed)
    with serial_openmp():
        return largest_first(model.fit_predict(similarity_matrix(expression, "correlation")))


def augmented_kmeans(y: np.ndarray, regulators: np.ndarray, k: int, seed: int) -> np.ndarray:
    """K-means on genes and regulators together, unscaled as in the paper; the genes' labels."""
    return largest_first(_kmeans(np.hstack([y, regulators]), k, seed)[: y.shape[1]])


def assisted_kmeans(y: np.ndarray, regulated: np.ndarray, k: int, seed: int) -> np.ndarray:
    """K-means on each gene's expression stacked over its regulated part."""
    stacked = np.vstack([standardize(y), ASSISTED_KMEANS_WEIGHT * regulated])
    return largest_first(_kmeans(stacked, k, seed))


def ancut_with_coefficients(
    y: np.ndarray, regulators: np.ndarray, coefficients: np.ndarray, k: int, seed: int
) -> np.ndarray:
    """ANCut when the regulation is known, not estimated."""
    return cluster_genes(Views(y, regulators @ coefficients), Method(), k, seed).labels


def _kmeans(columns: np.ndarray, k: int, seed: int) -> np.ndarray:
    with serial_openmp():
        return KMeans(k, n_init=10, random_state=seed).fit_predict(columns.T.astype(np.float32))
