"""How well clusters come back in random halves of the patients."""

from dataclasses import dataclass, replace

import numpy as np

from ..numeric.threads import thread_map
from .graph import working_bytes
from .method import Method
from .regulation import Regulation, refit

# Hennig's (2007) bounds on the mean Jaccard index.
STABLE_FROM, UNSTABLE_BELOW = 0.75, 0.6
# Of the restarts. On real cohorts, the full effort moves a mean Jaccard index by under 0.015.
HALF_EFFORT = 1 / 8


@dataclass(frozen=True)
class Stability:
    genes: np.ndarray  # share of the halves in which the gene stays with its cluster
    jaccards: np.ndarray  # halves x clusters: the Jaccard index with the best match
    overall: float  # mean adjusted Rand index with the full clustering

    @property
    def clusters(self) -> np.ndarray:
        return self.jaccards.mean(axis=0)

    @property
    def halves(self) -> int:
        return len(self.jaccards)


@dataclass(frozen=True)
class Resampling:
    """What it takes to cluster a half again. The regulation is fitted anew in each."""

    expression: np.ndarray
    regulators: np.ndarray
    regulation: Regulation | None
    method: Method
    seed: int

    @property
    def bytes_per_half(self) -> int:
        return working_bytes(self.expression.shape[1]) + 10 * self.expression.nbytes

    def recluster(self, halves: list[np.ndarray], ks: list[int]) -> dict[int, list[np.ndarray]]:
        """By K, the labels in each half."""
        method = replace(self.method, effort=HALF_EFFORT)

        def cluster_half(rows: np.ndarray) -> dict[int, np.ndarray]:
            y = self.expression[rows].astype(np.float32)
            views = method.views(y, refit(y, self.regulators[rows], self.regulation, self.seed))
            graph = method.graph(views, max(ks), np.random.default_rng(self.seed))
            seeds = {k: np.random.default_rng([self.seed, k, *rows[:8]]) for k in ks}
            return {k: method.partition(graph, k, seeds[k]).labels for k in ks}

        found = thread_map(cluster_half, halves, self.bytes_per_half)
        return {k: [labels[k] for labels in found] for k in ks}


def assess_stability(
    resampling: Resampling, labels: np.ndarray, halves: list[np.ndarray]
) -> Stability:
    k = int(labels.max()) + 1
    return agreement(labels, resampling.recluster(halves, [k])[k])


def agreement(labels: np.ndarray, again: list[np.ndarray]) -> Stability:
    overlaps = [jaccard_indices(labels, other) for other in again]
    stays = [x.argmax(axis=1)[labels] == other for x, other in zip(overlaps, again, strict=True)]
    return Stability(
        genes=np.mean(stays, axis=0),
        jaccards=np.array([x.max(axis=1) for x in overlaps]),
        overall=float(np.mean([adjusted_rand(labels, other) for other in again])),
    )


def jaccard_indices(
    labels: np.ndarray, other: np.ndarray, shape: tuple[int, int] | None = None
) -> np.ndarray:
    """Between each cluster of `labels`, in rows, and each of `other`."""
    shared = shared_counts(labels, other, shape)
    return shared / np.maximum(shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared, 1)


def adjusted_rand(labels: np.ndarray, other: np.ndarray) -> float:
    """Hubert and Arabie's index. scikit-learn's spends far longer on its checks than on this."""
    return float(np.nan_to_num(adjusted_rand_of_counts(shared_counts(labels, other)), nan=1.0))


def adjusted_rand_of_counts(shared: np.ndarray) -> float:
    """From the genes that each pair of clusters shares. NaN where they could not disagree."""

    def pairs(counts: np.ndarray) -> float:
        return float((counts * (counts - 1.0)).sum() / 2)

    ours, theirs = pairs(shared.sum(axis=1)), pairs(shared.sum(axis=0))
    by_chance, most = ours * theirs / max(pairs(shared.sum()), 1), (ours + theirs) / 2
    return (pairs(shared) - by_chance) / (most - by_chance) if most > by_chance else np.nan


def shared_counts(
    labels: np.ndarray, other: np.ndarray, shape: tuple[int, int] | None = None
) -> np.ndarray:
    """The genes that each cluster of `labels`, in rows, shares with each of `other`."""
    counts = np.zeros(shape or (labels.max() + 1, other.max() + 1), int)
    np.add.at(counts, (labels, other), 1)
    return counts


def verdict(jaccard: float) -> str:
    if np.isnan(jaccard):
        return "not assessed"
    if jaccard < UNSTABLE_BELOW:
        return "unstable"
    return "stable" if jaccard >= STABLE_FROM else "borderline"
