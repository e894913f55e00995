"""Each cluster's score per sample, its hub genes, and how much of it the regulators predict."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..cluster.regulation import Regulation, held_out_r2
from ..cohort.regulators import Matrices
from ..numeric.columns import correlations, standardize
from ..numeric.resampling import fold_masks
from ..numeric.threads import serial_blas
from .arms import arm_concentration
from .regions import associated_regions

HUBS = 8
R2_COLUMNS = ["r2", "r2_own_cna", "r2_amplitude"]


@dataclass(frozen=True)
class Profiles:
    genes: pd.DataFrame  # in the order of the expression's columns
    clusters: pd.DataFrame
    scores: pd.DataFrame
    regions: pd.DataFrame


@serial_blas()
def profile_clusters(
    matrices: Matrices, regulation: Regulation, labels: np.ndarray, locations: pd.Series, seed: int
) -> Profiles:
    y, names = matrices.expression.to_numpy(), matrices.expression.columns
    numbers = range(labels.max() + 1)
    scores = np.column_stack([eigengene(y[:, labels == cluster]) for cluster in numbers])
    amplitude = None if matrices.amplitude is None else matrices.amplitude[:, None]
    genes = pd.DataFrame(
        {
            "gene": names,
            "cluster": labels + 1,
            "membership": correlations(scores, y)[labels, np.arange(len(labels))],
            "r2": regulation.r2,
            "r2_own_cna": one_predictor_r2(y, _own_copy_number(matrices), seed),
            "r2_amplitude": one_predictor_r2(y, amplitude, seed),
            "location": locations.reindex(names).fillna("").to_numpy(),
        }
    )
    by_cluster = genes.sort_values("membership", ascending=False, kind="stable").groupby("cluster")
    clusters = by_cluster[R2_COLUMNS].mean()
    clusters.insert(0, "size", by_cluster.size())
    clusters.insert(1, "hubs", by_cluster.gene.agg(lambda ranked: ", ".join(ranked[:HUBS])))
    clusters = clusters.reset_index().join(arm_concentration(genes.location, labels))
    score_table = pd.DataFrame(scores, columns=[f"cluster_{cluster + 1}" for cluster in numbers])
    score_table.insert(0, "sample", matrices.expression.index)
    return Profiles(genes, clusters, score_table, associated_regions(matrices, scores, locations))


def eigengene(y: np.ndarray) -> np.ndarray:
    """The first principal component, standardized, and signed to rise with the genes' mean."""
    if len(y) <= y.shape[1]:
        component = np.linalg.eigh(y @ y.T)[1][:, -1]
    else:
        component = y @ np.linalg.eigh(y.T @ y)[1][:, -1]
    return standardize(component[:, None])[:, 0] * (1 if component @ y.sum(axis=1) >= 0 else -1)


def one_predictor_r2(y: np.ndarray, x: np.ndarray | None, seed: int) -> np.ndarray:
    """Held-out R2 of a straight line on one predictor per gene, in the regulation's folds."""
    if x is None:
        return np.full(y.shape[1], np.nan)
    errors, baseline = np.empty_like(y), np.empty_like(y)
    for test in fold_masks(len(y), seed):
        dx, dy = x - x[~test].mean(axis=0), y - y[~test].mean(axis=0)
        slope = (dx * dy)[~test].sum(axis=0) / ((dx[~test] ** 2).sum(axis=0) + 1e-9)
        errors[test], baseline[test] = (dy - slope * dx)[test], dy[test]
    return held_out_r2(errors, baseline)


def _own_copy_number(matrices: Matrices) -> np.ndarray | None:
    """Zeros, which predict nothing, for a gene without copy number."""
    is_cna = (matrices.features.assay == "cna").to_numpy()
    own = pd.DataFrame(matrices.regulators[:, is_cna], columns=matrices.features.feature[is_cna])
    if not own.columns.isin(matrices.expression.columns).any():
        return None
    return own.reindex(columns=matrices.expression.columns, fill_value=0.0).to_numpy()
