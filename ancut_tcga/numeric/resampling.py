"""Folds and permutations of the samples."""

import numpy as np

FOLDS = 5
MIN_SAMPLES = 2 * FOLDS


def fold_masks(samples: int, seed: int) -> list[np.ndarray]:
    fold_of = np.random.default_rng(seed).permutation(samples) % FOLDS
    return [fold_of == fold for fold in range(FOLDS)]


def sample_orders(samples: int, permutations: int, seed: int) -> np.ndarray:
    """One order of the samples per row: first the true one, then the permutations."""
    orders = np.tile(np.arange(samples, dtype=np.uint32), (permutations + 1, 1))
    orders[1:] = np.random.default_rng(seed).permuted(orders[1:], axis=1)
    return orders
