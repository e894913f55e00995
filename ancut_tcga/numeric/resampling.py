"""Folds, halves and permutations of the samples."""

import numpy as np

FOLDS = 5
MIN_SAMPLES = 2 * FOLDS
_SMALLEST_HALF = 8


def fold_masks(samples: int, seed: int) -> list[np.ndarray]:
    fold_of = np.random.default_rng(seed).permutation(samples) % FOLDS
    return [fold_of == fold for fold in range(FOLDS)]


def sample_orders(samples: int, permutations: int, seed: int) -> np.ndarray:
    """One order of the samples per row: first the true one, then the permutations."""
    orders = np.tile(np.arange(samples, dtype=np.uint32), (permutations + 1, 1))
    orders[1:] = np.random.default_rng(seed).permuted(orders[1:], axis=1)
    return orders


def draw_halves(samples: int, count: int, seed: int) -> list[np.ndarray]:
    """The rows of random halves. Larger subsamples share so much that noise looks stable."""
    rng, size = np.random.default_rng([seed, 1]), max(samples // 2, _SMALLEST_HALF)
    return [np.sort(rng.permutation(samples)[:size]) for _ in range(count)]
