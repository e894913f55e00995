"""ANCut from a fitted regulation model to clusters, at a given K."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..limits import SCALING_METHOD
from ..numeric.columns import standardize
from ..numeric.threads import serial_blas
from .graph import Graph, Objective, Partition, mean_one
from .regulation import Prediction
from .similarity import Similarity, similarity_matrix

Search = Literal["restarts", "annealing"]

# In the regularized objective, the share of the cut that is taken in what the regulators leave.
UNEXPLAINED_SHARE = 0.5


@dataclass(frozen=True)
class Views:
    """The samples x genes matrices that weights are made from; None where one plays no part."""

    observed: np.ndarray
    regulated: np.ndarray | None = None
    unexplained: np.ndarray | None = None
    weight: float = 1.0  # of `regulated` in the volume

    @property
    def regulated_weight(self) -> float:
        return 0.0 if self.regulated is None else self.weight


@dataclass(frozen=True)
class Method:
    objective: Objective = "regularized"
    similarity: Similarity = "correlation"
    search: Search = "restarts"
    annealing_steps: int = 10_000
    annealing_coefficient: float = 1000.0
    effort: float = 1.0  # scales the number of restarts

    @property
    def scales(self) -> bool:
        """Whether it can be searched on landmarks, without holding every pair of genes."""
        return (self.objective, self.similarity, self.search) == SCALING_METHOD

    def views(self, expression: np.ndarray, prediction: Prediction | None) -> Views:
        y = standardize(expression)
        if prediction is None:
            return Views(y)
        if self.objective != "regularized":
            return Views(y, prediction.regulated)
        regulated = prediction.regulated if prediction.weight else None
        return Views(y, regulated, standardize(y - prediction.held_out), prediction.weight)

    def graph(self, views: Views, max_k: int, rng: np.random.Generator) -> Graph:
        observed = similarity_matrix(views.observed, self.similarity)

        def blended(other: np.ndarray | None, share: float) -> np.ndarray:
            if other is None:
                return observed
            weights = similarity_matrix(other, self.similarity)
            if share == 1:
                return weights
            return (1 - share) * mean_one(observed)[0] + share * mean_one(weights)[0]

        cut = blended(views.unexplained, UNEXPLAINED_SHARE)
        volume = blended(views.regulated, views.weight)
        return Graph(cut, volume, self.objective, max_k, rng)

    def partition(self, graph: Graph, k: int, rng: np.random.Generator) -> Partition:
        if self.search == "annealing" and k > 1:
            return graph.anneal(k, self.annealing_steps, self.annealing_coefficient, rng)
        return graph.minimize(k, rng, self.effort)


PUBLISHED = Method("published", "euclidean")


@serial_blas()
def cluster_genes(views: Views, method: Method, k: int, seed: int) -> Partition:
    graph = method.graph(views, k, np.random.default_rng(seed))
    return method.partition(graph, k, np.random.default_rng([seed, k]))
