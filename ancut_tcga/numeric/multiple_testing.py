"""Over-representation tests, and false discovery rates.

Most stages use these two formulas. The libraries' versions, which the tests compare them with,
would make every command load scipy.stats, and that takes longer than all of those stages' tests.
"""

import numpy as np
from scipy.special import gammaln

FDR_LEVEL = 0.05


def overlap_p(overlap: np.ndarray, population: int, marked: np.ndarray, drawn: int) -> np.ndarray:
    """The hypergeometric chance of at least this overlap. Many terms share the same counts."""
    pairs, inverse = np.unique(overlap.astype(int) * (population + 1) + marked, return_inverse=True)
    overlaps, sizes = np.divmod(pairs, population + 1)
    is_certain = overlaps <= np.maximum(sizes + drawn - population, 0)
    tail_lengths = np.where(is_certain, 0, np.maximum(np.minimum(sizes, drawn) - overlaps + 1, 0))
    # The tails lie end to end: an entry for each pair, and each overlap from its own upwards.
    pair = np.repeat(np.arange(len(pairs)), tail_lengths)
    tail_starts = np.cumsum(tail_lengths) - tail_lengths
    hits = overlaps[pair] + np.arange(len(pair)) - tail_starts[pair]
    chances = _chance_of_exactly(hits, population, sizes[pair], drawn)
    tails = np.bincount(pair, chances, len(pairs))
    return np.where(is_certain, 1.0, np.minimum(tails, 1))[inverse]


def _chance_of_exactly(
    hits: np.ndarray, population: int, marked: np.ndarray, drawn: int
) -> np.ndarray:
    log_factorials = gammaln(np.arange(population + 1) + 1)

    def log_choose(n: np.ndarray | int, k: np.ndarray | int) -> np.ndarray:
        return log_factorials[n] - log_factorials[k] - log_factorials[n - k]

    log_ways = log_choose(marked, hits) + log_choose(population - marked, drawn - hits)
    return np.exp(log_ways - log_choose(population, drawn))


def benjamini_hochberg(p: np.ndarray) -> np.ndarray:
    """Adjusted p-values. A NaN is a test that was not made, and stays NaN."""
    tests = int((~np.isnan(p)).sum())
    falling = np.argsort(p)[:tests][::-1]  # NaN sorts last
    shares = np.arange(tests, 0, -1) / max(tests, 1)
    fdr = np.full(len(p), np.nan)
    fdr[falling] = np.minimum.accumulate(p[falling] / shares)
    return fdr
