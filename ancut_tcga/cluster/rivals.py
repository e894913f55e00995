"""Other methods on the same genes, at the same K."""

from dataclasses import replace
from functools import partial

import numpy as np

from ..numeric.aside import aside
from ..numeric.threads import side_by_side, thread_map
from .baselines import kmeans, ncut
from .clustering import Contender
from .graph import RESTARTS
from .method import PUBLISHED, cluster_genes
from .regulation import Prediction, refit
from .stability import HALF_EFFORT, Resampling, agreement

KMEANS = "K-means"


def our_name(assisted: bool) -> str:
    return "ANCut" if assisted else "ANCut's cut, on expression alone"


def run_rivals(resampling: Resampling, k: int, halves: list[np.ndarray]) -> dict[str, Contender]:
    halves = halves if k > 1 else []
    y, x, seed = resampling.expression, resampling.regulators, resampling.seed
    by_kmeans = aside(partial(_run_kmeans, y, k, halves, seed), y.size)
    regulation = resampling.regulation
    whole = regulation.prediction if regulation else None
    names = ["Published ANCut" if whole else "Published cut, on expression alone", "Plain NCut"]

    def cut(y: np.ndarray, prediction: Prediction | None, effort: float) -> list[np.ndarray]:
        published = replace(PUBLISHED, effort=effort)
        return [
            cluster_genes(published.views(y, prediction), published, k, seed).labels,
            ncut(y, k, seed, effort),
        ]

    def cut_half(rows: np.ndarray) -> list[np.ndarray]:
        return cut(y[rows], refit(y[rows], x[rows], regulation, seed), HALF_EFFORT)

    jobs = [partial(cut, y, whole, 1.0), *(partial(cut_half, rows) for rows in halves)]
    on_all, *again = side_by_side(jobs, resampling.bytes_per_half)
    by_cuts = {
        names[number]: _contender(labels, [half[number] for half in again])
        for number, labels in enumerate(on_all)
    }
    return by_cuts | {KMEANS: by_kmeans()}


def _run_kmeans(y: np.ndarray, k: int, halves: list[np.ndarray], seed: int) -> Contender:
    labels, starts = kmeans(y, k, seed), round(HALF_EFFORT * RESTARTS)
    again = thread_map(lambda rows: kmeans(y[rows], k, seed, starts), halves, 2 * y.nbytes)
    return _contender(labels, again)


def _contender(labels: np.ndarray, again: list[np.ndarray]) -> Contender:
    return Contender(labels, agreement(labels, again).overall if again else np.nan)
