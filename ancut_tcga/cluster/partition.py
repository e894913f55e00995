"""`partition` and `cut_score`, for weights of your own."""

from numbers import Integral
from typing import get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..errors import InputError
from ..numeric.columns import align_rows, finite_matrix
from ..numeric.threads import serial_blas
from .graph import Graph, Objective

Seed = int | np.random.Generator | np.random.RandomState | None


@serial_blas()
def partition(
    w: ArrayLike,
    w_regulated: ArrayLike,
    n_clusters: int,
    objective: Objective = "normalized",
    random_state: Seed = None,
    min_size: int | None = None,
) -> np.ndarray:
    """Cluster genes by your own weights.

    Parameters
    ----------
    w, w_regulated
        Symmetric, non-negative genes x genes similarities. The cut is taken in `w`, and the
        volume, diagonal included, in `w_regulated`. DataFrames are paired by their gene names, and
        arrays by position.
    n_clusters
        The number of clusters.
    objective
        "normalized" sums cut / (cut + volume), with each matrix scaled to mean 1.
        "regularized" also adds twice the mean degree to the cut for each gene.
        "published" sums cut / volume on the weights as given.
    random_state
        A seed, a NumPy generator, or None for a fresh seed.
    min_size
        The fewest genes in a cluster: 5 by default, and less below 20 genes per cluster.

    Returns
    -------
    One label per gene, in the order of the rows of `w`, from 0, largest cluster first.
    """
    w, w_regulated = _checked_weights(w, w_regulated, objective)
    check_cluster_count(n_clusters, len(w) // max(min_size or 1, 1))
    rng = np.random.default_rng(seed_from(random_state))
    graph = Graph(w, w_regulated, objective, n_clusters, rng, min_size)
    return graph.minimize(n_clusters, rng).labels


def cut_score(
    w: ArrayLike, w_regulated: ArrayLike, labels: ArrayLike, objective: Objective = "normalized"
) -> float:
    """The objective that `partition` minimizes, for any labelling of the genes.

    Parameters
    ----------
    w, w_regulated, objective
        As for `partition`.
    labels
        Each gene's cluster, by any names. A Series is paired with a DataFrame `w` by gene.

    Returns
    -------
    The sum over the clusters. Lower is better.
    """
    labels = np.ma.asarray(align_rows(labels, w, ("w", "labels"), "gene"))
    w, w_regulated = _checked_weights(w, w_regulated, objective)
    if labels.shape != (len(w),) or np.ma.is_masked(labels) or pd.isna(labels.data).any():
        raise InputError(f"labels must hold one value for each of the {len(w)} genes.")
    codes = np.unique_inverse(labels.data).inverse_indices
    return Graph(w, w_regulated, objective, 1, np.random.default_rng(0)).score(codes)


def seed_from(random_state: Seed) -> int:
    if isinstance(random_state, Integral):
        return int(random_state)
    return int(np.random.default_rng(random_state).integers(2**32))


def check_cluster_count(k: object, most: int) -> None:
    if isinstance(k, bool) or not isinstance(k, Integral) or not 1 <= int(k) <= most:
        raise InputError(f"The number of clusters must be a whole number from 1 to {most}: {k!r}.")


def check_choice(name: str, value: object, choices: object) -> None:
    if value not in get_args(choices):
        raise InputError(f"{name} must be one of {', '.join(get_args(choices))}, not {value!r}.")


def _square(weights: ArrayLike, like: ArrayLike, name: str) -> ArrayLike:
    """A DataFrame with its rows in the order of those of `like`, and its columns in that too."""
    if not isinstance(weights, pd.DataFrame):
        return weights
    # Columns that carry none of the rows' names, as after reading a file, go by position.
    if weights.shape[0] == weights.shape[1] and not weights.columns.isin(weights.index).any():
        weights = weights.set_axis(weights.index, axis=1)
    rows = pd.DataFrame(align_rows(weights, like, ("w", name), "gene"))
    return pd.DataFrame(align_rows(rows.T, rows, (f"the rows of {name}", "its columns"), "gene")).T


def _checked_weights(w: ArrayLike, v: ArrayLike, objective: str) -> tuple[np.ndarray, np.ndarray]:
    check_choice("objective", objective, Objective)
    matrices = (
        finite_matrix(_square(w, w, "w"), "w"),
        finite_matrix(_square(v, w, "w_regulated"), "w_regulated"),
    )
    for name, matrix in zip(("w", "w_regulated"), matrices, strict=True):
        if matrix.shape != (len(matrices[0]),) * 2:
            raise InputError(
                f"w and w_regulated must be square and alike; {name} is {matrix.shape}."
            )
        if matrix.min() < 0 or not np.allclose(matrix, matrix.T, atol=1e-6 * matrix.mean()):
            raise InputError(f"{name} must be symmetric, with no negative weight.")
    return matrices
