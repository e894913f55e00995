"""Each cluster's score per sample, and how well each gene follows it and its regulators."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..cluster.regulation import held_out_r2
from ..cohort.regulators import Matrices
from ..numeric.columns import correlations, residuals, standardize
from ..numeric.resampling import fold_masks
from ..numeric.threads import serial_blas

R2_COLUMNS = ["r2", "r2_own_cna", "r2_amplitude"]


@dataclass(frozen=True)
class Profiles:
    genes: pd.DataFrame  # in the order of the expression's columns
    unscreened_membership: np.ndarray  # per gene, without the screen's direction
    scores: np.ndarray  # samples x clusters


@serial_blas()
def profile_clusters(
    shown: pd.DataFrame,
    tested: Matrices,
    r2: np.ndarray | None,
    labels: np.ndarray,
    locations: pd.Series,
    seed: int,
) -> Profiles:
    """Scores are of the expression as it is, and predictions are of the `tested` matrices."""
    observed, y, names = shown.to_numpy(), tested.expression.to_numpy(), shown.columns
    scores = np.column_stack([eigengene(observed[:, labels == c]) for c in range(labels.max() + 1)])
    own_cluster = labels, np.arange(len(labels))
    amplitude = (
        None if tested.amplitude is None else residuals(tested.amplitude[:, None], tested.removed)
    )
    genes = pd.DataFrame(
        {
            "gene": names,
            "cluster": labels + 1,
            "membership": correlations(scores, observed)[own_cluster],
            "r2": np.nan if r2 is None else r2,
            "r2_own_cna": one_predictor_r2(y, _own_copy_number(tested), seed),
            "r2_amplitude": one_predictor_r2(y, amplitude, seed),
            "location": locations.reindex(names).fillna("").to_numpy(),
        }
    )
    unscreened = correlations(residuals(scores, tested.removed), y)[own_cluster]
    return Profiles(genes, unscreened, scores)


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
    features = matrices.features
    is_cna = (
        (features.kind == "copy number") & ~features.duplicated(["kind", "feature"])
    ).to_numpy()
    own = pd.DataFrame(matrices.regulators[:, is_cna], columns=features.feature[is_cna])
    if not own.columns.isin(matrices.expression.columns).any():
        return None
    return own.reindex(columns=matrices.expression.columns, fill_value=0.0).to_numpy()
