"""Other methods on the same genes, at the same K."""

from dataclasses import replace

import numpy as np

from ..numeric.threads import thread_map
from .baselines import KMEANS_STARTS, kmeans, ncut
from .clustering import Contender
from .graph import RESTARTS
from .method import PUBLISHED, cluster_genes
from .regulation import Prediction, refit
from .stability import HALF_EFFORT, Resampling, agreement

KMEANS = "K-means"


def our_name(assisted: bool) -> str:
    return "ANCut" if assisted else "ANCut's cut, on expression alone"


def run_rivals(resampling: Resampling, k: int, halves: list[np.ndarray]) -> dict[str, Contender]:
    y, x, seed = resampling.expression, resampling.regulators, resampling.seed
    regulation = resampling.regulation
    whole = regulation.prediction if regulation else None
    names = [
        "Published ANCut" if whole else "Published cut, on expression alone",
        "Plain NCut",
        KMEANS,
    ]

    def cluster(y: np.ndarray, prediction: Prediction | None, effort: float) -> list[np.ndarray]:
        published = replace(PUBLISHED, effort=effort)
        return [
            cluster_genes(published.views(y, prediction), published, k, seed).labels,
            ncut(y, k, seed, effort),
            kmeans(y, k, seed, starts=min(KMEANS_STARTS, round(effort * RESTARTS))),
        ]

    def cluster_half(rows: np.ndarray) -> list[np.ndarray]:
        return cluster(y[rows], refit(y[rows], x[rows], regulation, seed), HALF_EFFORT)

    again = thread_map(cluster_half, halves if k > 1 else [], resampling.bytes_per_half)
    contenders = {}
    for number, labels in enumerate(cluster(y, whole, 1.0)):
        stability = agreement(labels, [half[number] for half in again]).overall if again else np.nan
        contenders[names[number]] = Contender(labels, stability)
    return contenders
