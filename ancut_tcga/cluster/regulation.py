"""The regulated part of expression: a cross-validated elastic net on the regulators."""

from dataclasses import dataclass

import numpy as np

from ..numeric.columns import standardize
from ..numeric.threads import blocks, serial_blas, thread_map
from .association import association_p
from .blend import coexpression_products, regulated_weight
from .elastic_net import Design, RidgePath, SparsePath
from .tuning import ALPHAS, Fold, cross_validate, make_folds

ASSOCIATION_LEVEL = 0.01

_GENES_PER_JOB = 100
# The descent stops once the fit moves this little: in subsamples, in folds, and in the end.
_ROUGH, _LOOSE, _TIGHT = 2e-2, 2e-3, 2e-6


@dataclass(frozen=True)
class Regulation:
    alpha: float
    penalty: float
    coefficients: np.ndarray  # regulators x genes, both standardized
    regulated: np.ndarray  # samples x genes, standardized; the expression itself if not assisted
    held_out: np.ndarray  # samples x genes, each sample predicted without its fold
    r2: np.ndarray  # per gene, held out, against the training mean
    association_p: float
    assisted: bool
    weight: float  # of the regulated similarity in the default objective's volume


@serial_blas()
def fit_regulation(
    expression: np.ndarray,
    regulators: np.ndarray,
    alpha: float | None,
    seed: int,
    removed: np.ndarray | None = None,
) -> Regulation:
    """Regress expression on the regulators; `alpha=None` cross-validates it with the penalty.

    `removed` holds the columns, if any, that were regressed out of both matrices.
    """
    y, x = standardize(expression), standardize(regulators)
    folds = make_folds(y, x, seed)
    alpha, penalty = cross_validate(y, x, folds, ALPHAS if alpha is None else [alpha])
    return _fit(y, x, folds, alpha, penalty, association_p(y, x, seed, removed), _TIGHT)


def refit(
    expression: np.ndarray, regulators: np.ndarray, tuned: Regulation, seed: int
) -> Regulation:
    """The fit on other samples, at the alpha and penalty already tuned."""
    y, x = standardize(expression), standardize(regulators)
    folds = make_folds(y, x, seed)
    # Chance correlations, which the penalty is there to hold back, grow as samples get fewer.
    penalty = tuned.penalty * np.sqrt(len(tuned.held_out) / len(y))
    return _fit(y, x, folds, tuned.alpha, penalty, tuned.association_p, _ROUGH)


def _fit(
    y: np.ndarray,
    x: np.ndarray,
    folds: list[Fold],
    alpha: float,
    penalty: float,
    p: float,
    tolerance: float,
) -> Regulation:
    held_out, baseline = np.empty_like(y), np.empty_like(y)

    def fit_fold(fold: Fold) -> np.ndarray:
        coefficients = solve(fold.design, fold.y_train, alpha, penalty, max(tolerance, _LOOSE))
        held_out[fold.test] = fold.x_test @ coefficients + fold.y_mean
        baseline[fold.test] = fold.y_test
        fitted = fold.design.x.astype(np.float32) @ coefficients
        return coexpression_products(fold.y_train, fitted, fold.y_test)

    products = np.sum(thread_map(fit_fold, folds), axis=0)
    coefficients = solve(Design(x), y, alpha, penalty, tolerance)
    assisted = bool(p <= ASSOCIATION_LEVEL and coefficients.any())
    regulated = standardize(x @ coefficients) if assisted else y
    weight = regulated_weight(y, products) if assisted else 0.0
    r2 = held_out_r2(y - held_out, baseline)
    return Regulation(alpha, penalty, coefficients, regulated, held_out, r2, p, assisted, weight)


def held_out_r2(errors: np.ndarray, baseline_errors: np.ndarray) -> np.ndarray:
    total = (baseline_errors**2).sum(axis=0)
    unexplained = np.divide((errors**2).sum(axis=0), total, np.ones_like(total), where=total > 0)
    return 1 - unexplained


def solve(
    design: Design, y: np.ndarray, alpha: float, penalty: float, tolerance: float = _TIGHT
) -> np.ndarray:
    """Coefficients, regulators x genes."""
    if alpha == 0:
        return RidgePath(design, y).coefficients(penalty)
    design.rows  # noqa: B018  (computed once, before the threads share it)

    def solve_block(genes: slice) -> np.ndarray:
        return SparsePath(design, y[:, genes], alpha, tolerance).coefficients(penalty)

    return np.hstack(thread_map(solve_block, blocks(y.shape[1], _GENES_PER_JOB)))
