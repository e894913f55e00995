"""The GAP statistic (Tibshirani, Walther and Hastie 2001)."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from ..numeric.threads import serial_blas, side_by_side, thread_map
from .graph import MIN_CLUSTER_SIZE, Partition, working_bytes
from .method import Method, Views

_PARTS = ("observed", "regulated", "unexplained")


@dataclass(frozen=True)
class Gap:
    curve: pd.DataFrame  # k, gap, se, threshold
    partitions: dict[int, Partition]  # by K

    def rule(self, factor: float = 1.0) -> int:
        """The smallest K with gap(K) >= gap(K + 1) - `factor` se(K + 1), or else the largest."""
        gap, se = self.curve.gap.to_numpy(), self.curve.se.to_numpy()
        for k in range(1, len(gap)):
            if gap[k] - gap[k - 1] <= factor * se[k]:
                return k
        return len(gap)


class ReferenceBox:
    """The box around the genes, aligned with their principal components in all views at once."""

    def __init__(self, views: Views) -> None:
        self.views = views
        self.parts = [name for name in _PARTS if getattr(views, name) is not None]
        points = np.vstack([getattr(views, name) for name in self.parts]).astype(np.float32)
        self.centre = points.mean(axis=1, keepdims=True)
        axes, lengths, scores = np.linalg.svd(points - self.centre, full_matrices=False)
        scores *= lengths[:, None]
        self.centre += axes @ scores.min(axis=1, keepdims=True)
        self.edges = axes * np.ptp(scores, axis=1)
        self.genes = points.shape[1]

    def draw(self, rng: np.random.Generator) -> Views:
        points = self.edges @ rng.random((self.edges.shape[1], self.genes), np.float32)
        points += self.centre
        parts = zip(self.parts, np.split(points, len(self.parts)), strict=True)
        return replace(self.views, **dict(parts))  # type: ignore[arg-type]


@serial_blas()
def measure_gap(views: Views, method: Method, max_k: int, references: int, seed: int) -> Gap:
    """Cluster at each K, and compare the dispersion with that of data without clusters."""
    ks = range(1, max(1, min(max_k, views.observed.shape[1] // MIN_CLUSTER_SIZE)) + 1)
    graph = method.graph(views, ks[-1], np.random.default_rng(seed))
    # The longest jobs go first, so that no core is left waiting at the end.
    searches = [partial(method.partition, graph, k, np.random.default_rng([seed, k])) for k in ks]
    box, *observed = side_by_side([partial(ReferenceBox, views), *reversed(searches)])
    observed.reverse()

    def reference(number: int) -> np.ndarray:
        rng = np.random.default_rng([seed, 0, number + 1])
        drawn = box.draw(rng)
        null = method.graph(drawn, ks[-1], rng)
        annealed = method.search == "annealing"
        found = [
            method.partition(null, k, rng).labels if annealed else null.rough(k, rng) for k in ks
        ]
        return log_dispersions(drawn.observed, found)

    expected = np.array(thread_map(reference, range(references), working_bytes(box.genes)))
    gap = expected.mean(axis=0) - log_dispersions(views.observed, [x.labels for x in observed])
    se = expected.std(axis=0) * np.sqrt(1 + 1 / references)
    curve = pd.DataFrame({"k": ks, "gap": gap, "se": se, "threshold": se})
    return Gap(curve, dict(zip(ks, observed, strict=True)))


def log_dispersions(y: np.ndarray, labellings: list[np.ndarray]) -> np.ndarray:
    """The log of the within-cluster sum of squares under each labelling, genes being the points."""
    total = np.square(y).sum(dtype=float)

    def within(labels: np.ndarray) -> float:
        sizes = np.bincount(labels)
        sums = y @ np.eye(len(sizes), dtype=y.dtype)[labels]
        return total - (np.square(sums, dtype=float) / sizes).sum()

    return np.log(np.maximum([within(labels) for labels in labellings], 1e-9 * total))
