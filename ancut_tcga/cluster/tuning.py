"""The elastic net's alpha and penalty, by cross-validation."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ..numeric.columns import standardize
from ..numeric.resampling import fold_masks
from ..numeric.threads import blocks, thread_map
from .elastic_net import Design, RidgePath, SparsePath
from .own_copy_number import own_slopes, own_values

ALPHAS = (0.0, 0.5, 0.9)

# One alpha and one penalty serve all genes, and this many genes settle them.
_TUNING_GENES = 500
_GENES_PER_JOB = 200
_RIDGE_GRID = np.geomspace(1e4, 1e-3, 36)
_SPARSE_GRID = np.geomspace(1, 1e-3, 25)
_PATH_TOLERANCE = 6e-3
_CLEAR_RISE = 1e-4


class Fold:
    """A train and test split, less what the training samples' means and `removed` columns predict.

    Columns that were regressed out over all samples would let the training rows give the test
    rows away, so they are fitted again on the training rows alone.

    A gene's own copy number is fitted first, so that the others' penalty does not shrink it.
    `y_train` and `y_test` are what it leaves, and `own_train` and `own_test` what it predicts.
    """

    def __init__(
        self,
        y: np.ndarray,
        x: np.ndarray,
        own: np.ndarray,
        removed: np.ndarray | None,
        test: np.ndarray,
    ) -> None:
        self.test = test
        constant = np.ones((len(y), 1))
        basis = (
            constant if removed is None else np.hstack([constant, standardize(removed)])
        ).astype(y.dtype)
        inverse = np.linalg.pinv(basis[~test], rcond=1e-6)
        baseline = basis @ (inverse @ y[~test])
        self.y_baseline = baseline[test]
        x, y = x - basis @ (inverse @ x[~test]), y - baseline
        predicted = own_values(x, own)
        predicted *= own_slopes(y[~test], predicted[~test])
        y -= predicted
        self.design, self.x_test = Design(x[~test]), x[test].astype(np.float32)
        self.y_train, self.y_test = y[~test].astype(np.float32), y[test]
        self.own_train, self.own_test = predicted[~test].astype(np.float32), predicted[test]


def make_folds(
    y: np.ndarray, x: np.ndarray, own: np.ndarray, seed: int, removed: np.ndarray | None = None
) -> list[Fold]:
    return [Fold(y, x, own, removed, test) for test in fold_masks(len(y), seed)]


def cross_validate(
    y: np.ndarray, x: np.ndarray, folds: list[Fold], alphas: Sequence[float]
) -> tuple[float, float]:
    """The alpha and penalty with the least held-out error. Alpha rises while that error falls."""
    count = y.shape[1]
    genes = np.linspace(0, count - 1, min(count, _TUNING_GENES)).astype(int)
    least = np.inf
    for alpha in alphas:
        grid = penalty_grid(y[:, genes], x, alpha)
        if alpha == 0:
            errors = _ridge_errors(folds, genes, grid)
        else:
            errors = sparse_errors(folds, genes, grid, alpha)
        best = int(np.argmin(errors))
        if errors[best] >= least:
            break
        least, chosen = errors[best], (float(alpha), float(grid[best]))
    return chosen


def penalty_grid(y: np.ndarray, x: np.ndarray, alpha: float) -> np.ndarray:
    if alpha == 0:
        return _RIDGE_GRID
    all_zero_above = np.abs(x.T @ y).max() / len(y) / alpha
    return (all_zero_above or 1.0) * _SPARSE_GRID


def _ridge_errors(folds: list[Fold], genes: np.ndarray, grid: np.ndarray) -> np.ndarray:
    def fold_errors(fold: Fold) -> np.ndarray:
        # The error is quadratic in the shrinkage factors, so the whole path costs one fit.
        path, target = RidgePath(fold.design, fold.y_train[:, genes]), fold.y_test[:, genes]
        basis, rotated = fold.x_test @ path.left, path.rotated.astype(float)
        linear = ((basis.T @ target) * rotated).sum(axis=1)
        quadratic = (basis.T @ basis) * (rotated @ rotated.T)
        shrink = 1 / (path.values + grid[:, None])
        return (target**2).sum() - 2 * shrink @ linear + (shrink @ quadratic * shrink).sum(axis=1)

    return np.sum(thread_map(fold_errors, folds), axis=0)


def sparse_errors(
    folds: list[Fold], genes: np.ndarray, grid: np.ndarray, alpha: float
) -> np.ndarray:
    """Held-out errors down the grid, until they rise: the dense end is slow, and overfits."""

    def start(fold: Fold) -> list[tuple[SparsePath, np.ndarray, np.ndarray]]:
        parts = [genes[block] for block in blocks(len(genes), _GENES_PER_JOB)]
        return [
            (
                SparsePath(fold.design, fold.y_train[:, part], alpha, _PATH_TOLERANCE),
                fold.x_test,
                fold.y_test[:, part],
            )
            for part in parts
        ]

    def error(penalty: float, job: tuple[SparsePath, np.ndarray, np.ndarray]) -> float:
        path, x_test, y_test = job
        return float(((y_test - x_test @ path.coefficients(penalty)) ** 2).sum())

    jobs = [job for fold_jobs in thread_map(start, folds) for job in fold_jobs]
    errors: list[float] = []
    for penalty in grid:
        errors.append(sum(thread_map(partial(error, penalty), jobs)))
        if errors[-1] > min(errors) * (1 + _CLEAR_RISE):
            break
    return np.array(errors)
