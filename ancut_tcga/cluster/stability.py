"""How well clusters, ANCut's and its rivals', come back in random halves of the patients."""

from dataclasses import dataclass, replace

import numpy as np
from sklearn.metrics import adjusted_rand_score

from ..numeric.threads import thread_map
from .baselines import kmeans, ncut
from .graph import working_bytes
from .method import PUBLISHED, Method, cluster_genes
from .regulation import Regulation, refit

OURS, KMEANS = "ANCut", "K-means"
# Hennig's (2007) bounds on the mean Jaccard index.
STABLE_FROM, UNSTABLE_BELOW = 0.75, 0.6
_SUBSAMPLE_EFFORT = 1 / 3


@dataclass(frozen=True)
class Stability:
    genes: np.ndarray  # share of subsamples in which the gene stays with its cluster
    clusters: np.ndarray  # mean Jaccard index with the best match
    overall: float  # mean adjusted Rand index with the full clustering


def draw_subsamples(samples: int, count: int, seed: int) -> list[np.ndarray]:
    """Halves. Larger subsamples share so much with the whole that noise looks stable."""
    rng = np.random.default_rng([seed, 1])
    return [np.sort(rng.permutation(samples)[: max(samples // 2, 8)]) for _ in range(count)]


def rival_labels(
    y: np.ndarray, regulation: Regulation, k: int, seed: int, effort: float = 1.0
) -> dict[str, np.ndarray]:
    published = replace(PUBLISHED, effort=effort)
    return {
        "Published ANCut": cluster_genes(published.views(y, regulation), published, k, seed).labels,
        "Plain NCut": ncut(y, k, seed, effort),
        KMEANS: kmeans(y, k, seed),
    }


def assess_stability(
    y: np.ndarray,
    x: np.ndarray,
    tuned: Regulation,
    method: Method,
    labels: dict[str, np.ndarray],
    subsamples: list[np.ndarray],
    seed: int,
) -> dict[str, Stability]:
    """Each method's stability. The regulation is fitted again in every subsample."""
    k, method = int(labels[OURS].max()) + 1, replace(method, effort=_SUBSAMPLE_EFFORT)

    def recluster(rows: np.ndarray) -> dict[str, np.ndarray]:
        regulation = refit(y[rows], x[rows], tuned, seed)
        ours = cluster_genes(method.views(y[rows], regulation), method, k, seed).labels
        return {OURS: ours, **rival_labels(y[rows], regulation, k, seed, _SUBSAMPLE_EFFORT)}

    again = thread_map(recluster, subsamples, working_bytes(y.shape[1]) + 10 * y.nbytes)
    return {name: agreement(labels[name], [found[name] for found in again]) for name in labels}


def agreement(labels: np.ndarray, again: list[np.ndarray]) -> Stability:
    stays, jaccards = [], []
    for other in again:
        shared = np.zeros((labels.max() + 1, other.max() + 1))
        np.add.at(shared, (labels, other), 1)
        jaccard = shared / (shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared)
        jaccards.append(jaccard.max(axis=1))
        stays.append(jaccard.argmax(axis=1)[labels] == other)
    overall = np.mean([adjusted_rand_score(labels, other) for other in again])
    return Stability(np.mean(stays, axis=0), np.mean(jaccards, axis=0), float(overall))


def verdict(jaccard: float) -> str:
    if np.isnan(jaccard):
        return "not assessed"
    if jaccard < UNSTABLE_BELOW:
        return "unstable"
    return "stable" if jaccard >= STABLE_FROM else "borderline"
