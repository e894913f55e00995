"""The paper's data model, and its measures of error and instability."""

import itertools
from dataclasses import dataclass

import numpy as np

from ..numeric.columns import centred

NOISE_SD = 2.0


@dataclass(frozen=True)
class Scenario:
    n: int  # samples
    p: int  # genes
    q: int  # regulators, in one equal block per cluster
    q0: int  # regulators of each gene, from its cluster's block
    rho: float  # correlation within a block
    low: float  # coefficients are uniform from low to high
    high: float
    shares: tuple[float, ...] = (1, 1)  # relative cluster sizes


@dataclass(frozen=True)
class Simulated:
    """Genes are in random order, so that their order gives nothing away."""

    expression: np.ndarray
    regulators: np.ndarray
    coefficients: np.ndarray
    labels: np.ndarray
    blocks: np.ndarray  # each regulator's cluster
    order: np.ndarray  # each gene's place before shuffling


def simulate(scenario: Scenario, seed: int | list[int]) -> Simulated:
    s, rng, k = scenario, np.random.default_rng(seed), len(scenario.shares)
    blocks = np.arange(s.q) * k // s.q
    shared = rng.standard_normal((s.n, k))[:, blocks]
    x = np.sqrt(s.rho) * shared + np.sqrt(1 - s.rho) * rng.standard_normal((s.n, s.q))
    order = rng.permutation(s.p)
    labels = np.searchsorted(np.cumsum(s.shares) / sum(s.shares) * s.p, order + 0.5)
    lots = rng.random((s.q, s.p)) + (blocks[:, None] != labels)
    coefficients = np.zeros((s.q, s.p))
    chosen = np.argpartition(lots, s.q0 - 1, axis=0)[: s.q0]
    np.put_along_axis(coefficients, chosen, rng.uniform(s.low, s.high, chosen.shape), axis=0)
    y = x @ coefficients + NOISE_SD * rng.standard_normal((s.n, s.p))
    return Simulated(y, x, coefficients, labels, blocks, order)


def oracle_labels(data: Simulated) -> np.ndarray:
    """Knowing the blocks, give each gene to the one whose mean it covaries with most."""
    means = [data.regulators[:, data.blocks == b].mean(axis=1) for b in np.unique(data.blocks)]
    return (np.array(means) @ centred(data.expression)).argmax(axis=0)


def error(truth: np.ndarray, labels: np.ndarray) -> float:
    """The share of truly separate gene pairs that were put together."""
    separate = _pairs_together(np.zeros_like(truth)) - _pairs_together(truth)
    return (_pairs_together(labels) - _pairs_together(labels, truth)) / separate


def instability(replicates: list[np.ndarray]) -> float:
    """The mean, over pairs of replicates, of the share of gene pairs on which they differ."""
    differing = [
        _pairs_together(a) + _pairs_together(b) - 2 * _pairs_together(a, b)
        for a, b in itertools.combinations(replicates, 2)
    ]
    return float(np.mean(differing)) / _pairs_together(np.zeros_like(replicates[0]))


def _pairs_together(labels: np.ndarray, also: np.ndarray | None = None) -> int:
    sizes = np.bincount(labels if also is None else labels * (int(also.max()) + 1) + also)
    return int((sizes * (sizes - 1) // 2).sum())
