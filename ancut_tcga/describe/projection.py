"""Saved clusters' scores in other samples."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..cluster.graph import MIN_CLUSTER_SIZE
from ..errors import InputError
from ..numeric.columns import correlations, standardize
from ..numeric.threads import serial_blas

# The measured genes then carry about two thirds of the saved score's variance.
MIN_FIDELITY = 0.8


@dataclass(frozen=True)
class Projection:
    scores: np.ndarray  # samples x clusters; NaN for a cluster with too few genes measured
    fidelity: np.ndarray  # per cluster; NaN if it has next to no genes measured


@serial_blas()
def project(
    expression: pd.DataFrame, original: pd.DataFrame, saved: np.ndarray, clusters: pd.DataFrame
) -> Projection:
    """Score `expression` with the clusters whose scores in `original` were `saved`.

    A saved score is a first principal component, whose loadings are in proportion to the genes'
    correlations with it. Those are the weights. They are not fitted again where genes are missing,
    as such a fit would lean on the original cohort's noise. Instead, a cluster's fidelity says how
    well the remaining genes give back the saved score in the original samples.
    """
    scores = np.full((len(expression), saved.shape[1]), np.nan)
    fidelity = np.full(saved.shape[1], np.nan)
    measured = expression.columns.get_indexer(clusters.gene) >= 0
    for cluster, members in clusters.assign(measured=measured).groupby("cluster"):
        genes = members.gene[members.measured]
        if len(genes) < min(MIN_CLUSTER_SIZE, len(members)):
            continue
        at = cluster - 1
        before, target = original[genes].to_numpy(float), saved[:, [at]]
        weights = correlations(before, target)
        fidelity[at] = correlations(before @ weights, target).item()
        if fidelity[at] >= MIN_FIDELITY:
            scores[:, [at]] = standardize(standardize(expression[genes].to_numpy()) @ weights)
    if np.isnan(scores).all():
        absent = clusters.gene[~measured]
        raise InputError(
            f"Too few genes to score any cluster: {len(clusters) - len(absent):,} of the result's "
            f"{len(clusters):,} are measured and vary. A cluster needs {MIN_CLUSTER_SIZE}, and "
            f"enough to stand for the rest. Among the missing: {', '.join(absent[:5])}."
        )
    return Projection(scores, fidelity)
