"""Missing values, from the nearest features.

Neighbouring genes share their copy number, so they tell far more than similar samples do.
"""

import numpy as np

from ..threads import blocks, thread_map

NEIGHBOURS = 5
_FEATURES_PER_JOB = 200


def impute(values: np.ndarray, wanted: np.ndarray | None = None) -> np.ndarray:
    """The `wanted` columns (default: all) filled in, with every column as a possible neighbour."""
    columns = np.arange(values.shape[1]) if wanted is None else wanted
    gaps = np.flatnonzero(np.isnan(values).any(axis=0)[columns])
    if not len(gaps):
        return values if wanted is None else values[:, wanted]
    from sklearn.impute import KNNImputer

    imputer = KNNImputer(n_neighbors=NEIGHBOURS, weights="distance", keep_empty_features=True)
    imputer.fit(values.T)
    filled = values[:, columns]

    def fill(block: slice) -> None:
        filled[:, gaps[block]] = imputer.transform(filled[:, gaps[block]].T).T

    thread_map(fill, blocks(len(gaps), _FEATURES_PER_JOB))
    return filled
