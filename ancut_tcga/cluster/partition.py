"""`partition` and `cut_score`, for weights of your own."""

from numbers import Integral
from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..numeric.columns import finite_matrix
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
        volume, diagonal included, in `w_regulated`.
    objective
        "normalized" sums cut / (cut + volume), with each matrix scaled to mean 1.
        "regularized" also adds twice the mean degree to the cut for each gene.
        "published" sums cut / volume on the weights as given.
    min_size
        The fewest genes in a cluster: 5 by default, and less below 20 genes per cluster.

    Returns
    -------
    One label per gene, from 0, largest cluster first.
    """
    w, w_regulated = _checked_weights(w, w_regulated, objective)
    check_cluster_count(n_clusters, len(w) // max(min_size or 1, 1))
    rng = np.random.default_rng(seed_from(random_state))
    graph = Graph(w, w_regulated, objective, n_clusters, rng, min_size)
    return graph.minimize(n_clusters, rng).labels


def cut_score(
    w: ArrayLike, w_regulated: ArrayLike, labels: ArrayLike, objective: Objective = "normalized"
) -> float:
    """The objective that `partition` minimizes, for any labelling of the genes."""
    w, w_regulated = _checked_weights(w, w_regulated, objective)
    codes = np.unique(labels, return_inverse=True)[1]
    if codes.shape != (len(w),):
        raise InputError(f"labels must hold one value for each of the {len(w)} genes.")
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


def _checked_weights(w: ArrayLike, v: ArrayLike, objective: str) -> tuple[np.ndarray, np.ndarray]:
    check_choice("objective", objective, Objective)
    matrices = finite_matrix(w, "w"), finite_matrix(v, "w_regulated")
    for name, matrix in zip(("w", "w_regulated"), matrices, strict=True):
        if matrix.shape != (len(matrices[0]),) * 2:
            raise InputError(
                f"w and w_regulated must be square and alike; {name} is {matrix.shape}."
            )
        if matrix.min() < 0 or not np.allclose(matrix, matrix.T, atol=1e-6 * matrix.mean()):
            raise InputError(f"{name} must be symmetric, with no negative weight.")
    return matrices
