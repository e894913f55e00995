"""Each cluster's score per sample, and how well each gene follows it and its regulators."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse.linalg import svds

from ..cluster.own_copy_number import NO_COLUMN, own_values
from ..cluster.regulation import held_out_r2
from ..cohort.regulators import Matrices
from ..numeric.columns import correlations, residuals, standardize
from ..numeric.resampling import fold_masks
from ..numeric.threads import blocks, serial_blas, thread_map

R2_COLUMNS = ["r2", "r2_own_cna", "r2_amplitude"]
_GENES_PER_JOB = 250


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
    """Scores are of the expression as it is, and predictions are of the `tested` matrices.

    Without an `r2` from the elastic net, a gene's own copy number is its only regulator.
    """
    observed, y, names = shown.to_numpy(), tested.expression.to_numpy(), shown.columns
    scores = np.column_stack([eigengene(observed[:, labels == c]) for c in range(labels.max() + 1)])
    own_cluster = labels, np.arange(len(labels))
    amplitude = (
        None if tested.amplitude is None else residuals(tested.amplitude[:, None], tested.removed)
    )
    copies = None if (tested.own == NO_COLUMN).all() else own_values(tested.regulators, tested.own)
    r2_own = one_predictor_r2(y, copies, seed)
    genes = pd.DataFrame(
        {
            "gene": names,
            "cluster": labels + 1,
            "membership": correlations(scores, observed)[own_cluster],
            "r2": r2_own if r2 is None else r2,
            "r2_own_cna": r2_own,
            "r2_amplitude": one_predictor_r2(y, amplitude, seed),
            "location": locations.reindex(names).fillna("").to_numpy(),
        }
    )
    unscreened = correlations(residuals(scores, tested.removed), y)[own_cluster]
    return Profiles(genes, unscreened, scores)


def eigengene(y: np.ndarray) -> np.ndarray:
    """The first principal component, standardized, and signed to rise with the genes' mean."""
    component = y[:, 0]
    if y.shape[1] > 1 and y.any():
        start = np.random.default_rng(0).standard_normal(min(y.shape))
        component = svds(y, k=1, v0=start)[0][:, 0]
    return standardize(component[:, None])[:, 0] * (1 if component @ y.sum(axis=1) >= 0 else -1)


def one_predictor_r2(y: np.ndarray, x: np.ndarray | None, seed: int) -> np.ndarray:
    """Held-out R2 of a straight line on one predictor per gene, in the regulation's folds."""
    if x is None:
        return np.full(y.shape[1], np.nan)
    folds, predictors = fold_masks(len(y), seed), np.broadcast_to(x, y.shape)

    def of_genes(genes: slice) -> np.ndarray:
        own_x, own_y = predictors[:, genes], y[:, genes]
        errors, baseline = np.empty_like(own_y), np.empty_like(own_y)
        for test in folds:
            train_x, train_y = own_x[~test], own_y[~test]
            mean_x, mean_y = train_x.mean(axis=0), train_y.mean(axis=0)
            train_x -= mean_x
            xy, xx = (np.einsum("ij,ij->j", train_x, other) for other in (train_y, train_x))
            baseline[test] = own_y[test] - mean_y
            errors[test] = baseline[test] - xy / (xx + 1e-9) * (own_x[test] - mean_x)
        return held_out_r2(errors, baseline)

    return np.concatenate(thread_map(of_genes, blocks(y.shape[1], _GENES_PER_JOB)))
