"""The regularized cut of very many genes: it is searched on a random few, and the rest join it.

Time and memory are linear in the genes, as only the landmarks' weights are ever held.
"""

import numpy as np
from scipy import sparse

from ..limits import LANDMARKS
from ..numeric.threads import blocks, serial_blas, thread_map
from .graph import MIN_CLUSTER_SIZE, Graph, Partition, largest_first

COMPONENTS = 100
_EXACT_UP_TO = 1500  # samples; beyond, an exact decomposition's cubic cost takes over
_GENES_PER_JOB = 1000
_STARTS, _FEW_STARTS, _MOST_KICKS = 7, 3, 30
_ROUNDS, _FEW_ROUNDS = 30, 8


@serial_blas()
def gene_points(values: np.ndarray, evened: bool, seed: int) -> np.ndarray:
    """Genes x components, of length 1, so that their products stand for correlations.

    `evened` replaces each singular value by its square root, so that the largest programmes do not
    take every cluster. That also magnifies chromosome arms, so it needs copy number taken out.
    """
    count, parts = min(COMPONENTS, min(values.shape) - 1), blocks(values.shape[1], _GENES_PER_JOB)
    if len(values) <= _EXACT_UP_TO:
        gram = sum(thread_map(lambda part: values[:, part] @ values[:, part].T, parts))
        squares, axes = np.linalg.eigh(gram)
        axes, lengths = axes[:, -count:], np.sqrt(np.maximum(squares[-count:], 0))
    else:
        from sklearn.utils.extmath import randomized_svd

        axes, lengths, _ = randomized_svd(values, count, n_iter=3, random_state=seed)
    if evened:
        axes = axes / np.sqrt(np.maximum(lengths, 1e-3 * lengths.max()))
    return _unit_rows(np.vstack(thread_map(lambda part: values[:, part].T @ axes, parts)))


def draw_landmarks(genes: int, seed: int) -> np.ndarray:
    return np.sort(np.random.default_rng([seed, 2]).permutation(genes)[:LANDMARKS])


@serial_blas()
def cut_by_landmarks(
    points: np.ndarray, ks: list[int], seed: int, thorough: bool = True
) -> dict[int, Partition]:
    """By K. The objective is that of the landmarks."""
    landmarks = draw_landmarks(len(points), seed)
    anchors = points[landmarks]
    weights = np.maximum(anchors @ anchors.T, 0)
    np.fill_diagonal(weights, 0)
    graph = Graph(weights, weights, "regularized", max(ks), np.random.default_rng(seed))

    def cut(k: int) -> Partition:
        starts, kicks = (_STARTS, min(k - 1, _MOST_KICKS)) if thorough else (_FEW_STARTS, 0)
        found = graph.best_of(k, starts, kicks, np.random.default_rng([seed, k]))
        if len(landmarks) == len(points):
            return found
        labels = _spread(points, landmarks, found.labels, _ROUNDS if thorough else _FEW_ROUNDS)
        return Partition(largest_first(labels), found.objective, found.trace)

    return dict(zip(ks, thread_map(cut, ks), strict=True))


def _spread(
    points: np.ndarray, landmarks: np.ndarray, labels: np.ndarray, rounds: int
) -> np.ndarray:
    """Each gene joins the nearest centre. Further rounds let all genes place the centres."""
    k = labels.max() + 1
    spread = (points @ centres(points[landmarks], labels).T).argmax(axis=1)
    spread[landmarks] = labels
    for _ in range(rounds):
        nearest = (points @ centres(points, spread).T).argmax(axis=1)
        if np.bincount(nearest, minlength=k).min() < MIN_CLUSTER_SIZE:
            break
        spread = nearest
    return spread


def centres(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Clusters x components, of length 1."""
    return _unit_rows(cluster_sums(points, labels))


def cluster_sums(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The sum of each cluster's rows."""
    genes = np.arange(len(labels))
    return sparse.csr_array((np.ones(len(labels), rows.dtype), (labels, genes))) @ rows


def _unit_rows(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-20)
