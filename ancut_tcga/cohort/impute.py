"""Missing values, from the nearest features.

Neighbouring genes share their copy number, so they tell far more than similar samples do. This is
scikit-learn's `KNNImputer` on the transposed matrix, which takes a minute on a large cohort.
"""

import numpy as np

from ..numeric.kernels import kernel
from ..numeric.threads import blocks, thread_map

NEIGHBOURS = 5
MOST_CANDIDATES = 5000
_FEATURES_PER_JOB = 200
_TWIN_DISTANCE = 1e-3  # of the typical spread: anything nearer is rounding error


def fill_with_means(values: np.ndarray) -> np.ndarray:
    """In place. A column's mean adds no evidence to a correlation."""
    incomplete = np.flatnonzero(np.isnan(values).any(axis=0))
    part = values[:, incomplete]
    values[:, incomplete] = np.where(np.isnan(part), np.nanmean(part, axis=0), part)
    return values


def impute_all(values: np.ndarray) -> np.ndarray:
    """Every column filled in. Very many are taken in groups, which keeps the time linear."""
    if values.shape[1] <= MOST_CANDIDATES or not np.isnan(values).any():
        return impute(values)
    groups, filled = -(-values.shape[1] // MOST_CANDIDATES), np.empty_like(values)
    for first in range(groups):
        filled[:, first::groups] = impute(np.ascontiguousarray(values[:, first::groups]))
    return filled


def impute(values: np.ndarray, wanted: np.ndarray | None = None) -> np.ndarray:
    """The `wanted` columns (default: all) filled in, with every column as a possible neighbour."""
    columns = np.arange(values.shape[1]) if wanted is None else wanted
    missing = np.isnan(values)
    has_gaps = missing.any(axis=0)
    gaps = np.flatnonzero(has_gaps[columns])
    if not len(gaps):
        return values if wanted is None else values[:, wanted]
    known = np.subtract(values, np.mean(values, where=~missing), dtype=np.float32)
    known[missing] = 0
    totals = np.einsum("ij,ij->j", known, known)
    absent = missing[:, has_gaps].astype(np.float32)
    floor = _TWIN_DISTANCE**2 * totals.mean() / len(values) + 1e-30
    filled = np.ascontiguousarray(values[:, columns])

    def fill(block: slice) -> None:
        targets = columns[gaps[block]]
        own, own_absent = known[:, targets].T, missing[:, targets].T.astype(np.float32)
        # Mean squared differences over the samples that both features have.
        rows = own_absent.any(axis=0)
        squares = totals[targets, None] + totals - 2 * own @ known
        squares -= own_absent[:, rows] @ known[rows] ** 2
        squares[:, has_gaps] -= own**2 @ absent
        shared = np.repeat(len(values) - own_absent.sum(axis=1, keepdims=True), len(totals), axis=1)
        shared[:, has_gaps] -= (1 - own_absent) @ absent
        distances = np.where(shared > 0, np.maximum(squares / np.maximum(shared, 1), floor), np.inf)
        _fill(values, np.argsort(distances, axis=1), distances, filled, gaps[block])

    thread_map(fill, blocks(len(gaps), _FEATURES_PER_JOB), values.nbytes)
    # A sample that has no feature at all gets each one's mean.
    rows, left = np.nonzero(np.isnan(filled))
    filled[rows, left] = np.nanmean(filled[:, left], axis=0)
    return filled


@kernel()
def _fill(
    values: np.ndarray, order: np.ndarray, squares: np.ndarray, filled: np.ndarray, gaps: np.ndarray
) -> None:
    """Each gap gets the inverse-distance mean of the nearest features that its sample has."""
    for target, column in enumerate(gaps):
        for sample in range(len(values)):
            if not np.isnan(filled[sample, column]):
                continue
            total, weights, found = 0.0, 0.0, 0
            for other in order[target]:
                if not np.isnan(values[sample, other]):
                    weight = 1 / np.sqrt(squares[target, other]) + 1e-300
                    total += weight * values[sample, other]
                    weights += weight
                    found += 1
                    if found == NEIGHBOURS:
                        break
            filled[sample, column] = total / weights if found else np.nan
