"""The search for the partition of genes with the least assisted normalized cut."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from . import search, spectral

Objective = Literal["regularized", "normalized", "published"]

MIN_CLUSTER_SIZE = 5
RESTARTS = 24
# What each gene adds to its cluster's cut in the regularized objective, in mean degrees.
LEAK = 2.0
_RANDOM_START_EVERY = 4
_KICKS_PER_CLUSTER = 16
# Temperatures, as shares of the mean objective per gene.
_COOLING = np.geomspace(0.03, 0.0003, 40)
_NO_HEAT = np.empty(0)
# A new cluster starts with the mean size to a random power in this range.
_FOUNDING_POWERS = (0.4, 1.0)
_LEAST_GAIN = 1e-9
_MIN_VECTORS = 10


@dataclass(frozen=True)
class Partition:
    labels: np.ndarray  # from 0, largest cluster first
    objective: float
    trace: np.ndarray


class Graph:
    """Two weight matrices, prepared once for searches at any K up to `max_k`."""

    def __init__(
        self,
        w: np.ndarray,
        w_regulated: np.ndarray,
        objective: Objective,
        max_k: int,
        rng: np.random.Generator,
        min_size: int | None = None,
    ) -> None:
        self.normalized, self.min_size, self.genes = objective != "published", min_size, len(w)
        self.leak = LEAK * self.genes if objective == "regularized" else 0.0
        (self.w, w_mean), (self.v, v_mean) = mean_one(w), mean_one(w_regulated)
        np.fill_diagonal(self.w, 0)
        # The published ratio is reported on the weights as given.
        self.unit = 1.0 if self.normalized else w_mean / v_mean
        self.vectors = spectral.leading_vectors(self.w + self.v, max(max_k, _MIN_VECTORS), rng)

    def minimize(self, k: int, rng: np.random.Generator, effort: float = 1.0) -> Partition:
        kicks = round(effort * _KICKS_PER_CLUSTER * (k - 1))
        return self.best_of(k, round(effort * RESTARTS), kicks, rng)

    def best_of(self, k: int, restarts: int, kicks: int, rng: np.random.Generator) -> Partition:
        """The best of the restarts, then of attempts to replace one of its clusters."""
        labels, trace = self._best_start(k, restarts, rng)
        for _ in range(kicks):
            kicked = self._kicked(labels, k, rng)
            after = search.improve(self._state(kicked, k), _NO_HEAT, rng)
            if after[-1] < trace[-1] - _LEAST_GAIN:
                labels, trace = kicked, np.append(trace, after[-1])
        return self._partition(labels, trace)

    def rough(self, k: int, rng: np.random.Generator) -> np.ndarray:
        """Labels from two starts: enough for data without clusters, where all optima are alike."""
        return self._best_start(k, 2, rng)[0]

    def anneal(self, k: int, steps: int, coefficient: float, rng: np.random.Generator) -> Partition:
        """The paper's search: one random start, and no final descent."""
        state = self._state(rng.permutation(self.genes) % k, k)
        trace = search.anneal_as_published(state, steps, coefficient * self.unit, rng)
        return self._partition(state.labels, trace)

    def score(self, labels: np.ndarray) -> float:
        return search.total(self._state(labels, int(labels.max()) + 1)) * self.unit

    def _best_start(
        self, k: int, restarts: int, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        points = spectral.unit_points(self.vectors[:k])

        def restart(number: int) -> tuple[np.ndarray, np.ndarray]:
            at_random = number % _RANDOM_START_EVERY == 0
            if at_random:
                labels = rng.integers(k, size=self.genes)
            else:
                labels = spectral.kmeans_labels(points, rng.random(k))
            state = self._state(labels, k)
            # The published objective punishes unequal sizes, so single moves need heat to pass.
            heat = _COOLING if at_random or not self.normalized else _NO_HEAT
            return labels, search.improve(state, heat * search.total(state) / self.genes, rng)

        return min(map(restart, range(1, restarts + 1)), key=lambda found: found[1][-1])

    def _kicked(self, labels: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
        """Merge one cluster into another, and found it anew around a random gene."""
        dissolved, host = rng.permutation(k)[:2]
        kicked = np.where(labels == dissolved, host, labels)
        size = int((self.genes / k) ** rng.uniform(*_FOUNDING_POWERS))
        kicked[np.argsort(-self.v[rng.integers(self.genes)], kind="stable")[:size]] = dissolved
        return kicked

    def _state(self, labels: np.ndarray, k: int) -> search.State:
        min_size = self.min_size or max(1, min(MIN_CLUSTER_SIZE, self.genes // (4 * k)))
        return search.start(self.w, self.v, self.normalized, self.leak, min_size, labels, k)

    def _partition(self, labels: np.ndarray, trace: np.ndarray) -> Partition:
        return Partition(largest_first(labels), float(trace[-1] * self.unit), trace * self.unit)


def working_bytes(genes: int) -> int:
    """About what making and searching one graph takes."""
    return 30 * genes**2


def mean_one(weights: np.ndarray) -> tuple[np.ndarray, float]:
    """A single-precision copy scaled to mean 1, and the mean that it had."""
    mean = float(weights.mean()) or 1.0
    return (weights / mean).astype(np.float32, order="C", copy=False), mean


def largest_first(labels: np.ndarray) -> np.ndarray:
    """Renumber from 0 by falling size; equal sizes keep the order of their first genes."""
    found = np.unique_all(labels)
    by_size = np.lexsort((found.indices, -found.counts))
    new_number = np.argsort(by_size)
    return new_number[found.inverse_indices]
