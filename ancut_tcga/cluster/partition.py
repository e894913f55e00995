"""The partition of genes that minimizes an assisted normalized cut."""

from dataclasses import dataclass
from numbers import Integral
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from ..columns import finite_matrix
from ..errors import InputError
from ..threads import serial_blas, thread_map
from . import search, spectral

Objective = Literal["normalized", "published"]
Seed = int | np.random.Generator | np.random.RandomState | None

MIN_CLUSTER_SIZE = 5
RESTARTS = 24
_FROM_RANDOM_EVERY = 4
_COOLING = np.geomspace(0.3, 0.003, 40)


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
    ) -> None:
        self.normalized = objective == "normalized"
        (self.w, w_mean), (self.v, v_mean) = _mean_one(w), _mean_one(w_regulated)
        np.fill_diagonal(self.w, 0)
        # The published ratio is reported on the weights as given.
        self.unit = 1.0 if self.normalized else w_mean / v_mean
        self.vectors = spectral.leading_vectors(self.w + self.v, max_k, rng)

    def minimize(
        self, k: int, restarts: int, rng: np.random.Generator, min_size: int | None = None
    ) -> Partition:
        """The best of `restarts` searches; every fourth starts at random, and anneals."""
        genes = len(self.w)
        points = spectral.unit_points(self.vectors[:k])
        best = None
        for restart in range(1, restarts + 1):
            if restart % _FROM_RANDOM_EVERY:
                labels = spectral.kmeans_labels(points, rng.random(k))
                temperatures = _COOLING[:0]
            else:
                labels = rng.integers(k, size=genes)
                temperatures = _COOLING * k / genes
            state = self.state(labels, k, min_size)
            if not self.normalized:
                temperatures = _COOLING * search.total(state) / genes * 0.1
            trace = search.improve(state, temperatures, rng)
            if best is None or trace[-1] < best[1][-1]:
                best = labels, trace
        assert best is not None
        return self._finish(*best)

    def anneal(self, k: int, steps: int, coefficient: float, rng: np.random.Generator) -> Partition:
        """The paper's search: one random start, and no final descent."""
        state = self.state(rng.permutation(len(self.w)) % k, k, None)
        trace = search.anneal_as_published(state, steps, coefficient * self.unit, rng)
        return self._finish(state.labels, trace)

    def whole(self) -> Partition:
        return Partition(np.zeros(len(self.w), int), 0.0, np.zeros(1))

    def state(self, labels: np.ndarray, k: int, min_size: int | None) -> search.State:
        if min_size is None:
            min_size = max(1, min(MIN_CLUSTER_SIZE, len(labels) // (4 * k)))
        return search.start(self.w, self.v, self.normalized, min_size, labels, k)

    def _finish(self, labels: np.ndarray, trace: np.ndarray) -> Partition:
        return Partition(largest_first(labels), float(trace[-1] * self.unit), trace * self.unit)


def _mean_one(weights: np.ndarray) -> tuple[np.ndarray, float]:
    mean = float(weights.mean()) or 1.0
    return (weights / mean).astype(np.float32, order="C", copy=False), mean


def largest_first(labels: np.ndarray) -> np.ndarray:
    """Renumber from 0 by falling size; equal sizes keep the order of their first genes."""
    _, first, inverse, sizes = np.unique(labels, True, True, True)
    return np.argsort(np.lexsort((first, -sizes)))[inverse]


@serial_blas()
def partition(
    w: ArrayLike,
    w_regulated: ArrayLike,
    n_clusters: int,
    objective: Objective = "normalized",
    random_state: Seed = None,
    min_size: int | None = None,
) -> np.ndarray:
    """Cluster genes by your own weights.

    Parameters
    ----------
    w, w_regulated
        Symmetric, non-negative genes x genes similarities. The cut is taken in `w`, and the
        volume, diagonal included, in `w_regulated`.
    objective
        "normalized" sums cut / (cut + volume), with each matrix scaled to mean 1.
        "published" sums cut / volume on the weights as given.
    min_size
        The fewest genes in a cluster: 5 by default, and less below 20 genes per cluster.

    Returns
    -------
    One label per gene, from 0, largest cluster first.
    """
    w, w_regulated = _checked_weights(w, w_regulated, objective)
    check_cluster_count(n_clusters, len(w) // max(min_size or 1, 1))
    if n_clusters == 1:
        return np.zeros(len(w), int)
    rng = np.random.default_rng(seed_from(random_state))
    graph = Graph(w, w_regulated, objective, n_clusters, rng)
    return graph.minimize(n_clusters, RESTARTS, rng, min_size or None).labels


def cut_score(
    w: ArrayLike, w_regulated: ArrayLike, labels: ArrayLike, objective: Objective = "normalized"
) -> float:
    """The objective that `partition` minimizes, for any labelling of the genes."""
    w, w_regulated = _checked_weights(w, w_regulated, objective)
    names, codes = np.unique(labels, return_inverse=True)
    if codes.shape != (len(w),):
        raise InputError(f"labels must hold one value for each of the {len(w)} genes.")
    graph = Graph(w, w_regulated, objective, 1, np.random.default_rng(0))
    return search.total(graph.state(codes, len(names), None)) * graph.unit


def seed_from(random_state: Seed) -> int:
    if isinstance(random_state, Integral):
        return int(random_state)
    return int(np.random.default_rng(random_state).integers(2**32))  # type: ignore[arg-type]


def check_cluster_count(k: object, most: int) -> None:
    if isinstance(k, bool) or not isinstance(k, Integral) or not 1 <= int(k) <= most:
        raise InputError(f"The number of clusters must be a whole number from 1 to {most}: {k!r}.")


def check_choice(name: str, value: object, choices: object) -> None:
    if value not in get_args(choices):
        raise InputError(f"{name} must be one of {', '.join(get_args(choices))}, not {value!r}.")


def _checked_weights(w: ArrayLike, v: ArrayLike, objective: str) -> tuple[np.ndarray, np.ndarray]:
    check_choice("objective", objective, Objective)
    matrices = finite_matrix(w, "w"), finite_matrix(v, "w_regulated")
    for name, matrix in zip(("w", "w_regulated"), matrices, strict=True):
        if matrix.shape != (len(matrices[0]),) * 2:
            raise InputError(f"w and w_regulated must be square and alike; {name} is {matrix.shape}.")
        if matrix.min() < 0 or not np.allclose(matrix, matrix.T, atol=1e-6 * matrix.mean()):
            raise InputError(f"{name} must be symmetric, with no negative weight.")
    return matrices
