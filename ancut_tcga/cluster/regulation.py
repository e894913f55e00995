"""The regulated part of expression: a cross-validated elastic net on the regulators."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..columns import standardize
from ..threads import blocks, serial_blas, thread_map
from .association import association_p
from .blend import coexpression_products, regulated_weight
from .elastic_net import Design, RidgePath, SparsePath

ALPHAS = (0.0, 0.5, 0.9)
FOLDS = 5
MIN_SAMPLES = 2 * FOLDS
ASSOCIATION_LEVEL = 0.01

# One alpha and one penalty serve all genes, and this many genes settle them.
_TUNING_GENES = 500
_GENES_PER_JOB = 100
_RIDGE_GRID = np.geomspace(1e4, 1e-3, 36)
_SPARSE_GRID = np.geomspace(1, 1e-3, 25)
# Coordinate descent stops at steps this small: in subsamples, in folds, and in the final fit.
_ROUGH, _LOOSE, _TIGHT = 1e-2, 2e-3, 1e-5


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


class Fold:
    """A train and test split, centred on the training means."""

    def __init__(self, y: np.ndarray, x: np.ndarray, test: np.ndarray) -> None:
        self.test = test
        x_mean, self.y_mean = x[~test].mean(axis=0), y[~test].mean(axis=0)
        self.design = Design(x[~test] - x_mean)
        self.y_train = (y[~test] - self.y_mean).astype(np.float32)
        self.y_test = y[test] - self.y_mean
        self.x_test = (x[test] - x_mean).astype(np.float32)


def fold_masks(samples: int, seed: int) -> list[np.ndarray]:
    fold_of = np.random.default_rng(seed).permutation(samples) % FOLDS
    return [fold_of == fold for fold in range(FOLDS)]


def make_folds(y: np.ndarray, x: np.ndarray, seed: int) -> list[Fold]:
    return [Fold(y, x, test) for test in fold_masks(len(y), seed)]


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
    design.gram  # noqa: B018  (computed once, before the threads share it)

    def solve_block(genes: slice) -> np.ndarray:
        return SparsePath(design, y[:, genes], alpha, tolerance).coefficients(penalty)

    return np.hstack(thread_map(solve_block, blocks(y.shape[1], _GENES_PER_JOB)))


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
        parts = [genes[block] for block in blocks(len(genes), 2 * _GENES_PER_JOB)]
        return [
            (
                SparsePath(fold.design, fold.y_train[:, part], alpha, _LOOSE),
                fold.x_test,
                fold.y_test[:, part],
            )
            for part in parts
        ]

    def error(job: tuple[SparsePath, np.ndarray, np.ndarray]) -> float:
        path, x_test, y_test = job
        return float(((y_test - x_test @ path.coefficients(grid[len(errors)])) ** 2).sum())

    jobs = [job for fold_jobs in thread_map(start, folds) for job in fold_jobs]
    errors: list[float] = []
    while len(errors) < len(grid) and not (errors and errors[-1] > min(errors) * (1 + 1e-4)):
        errors.append(sum(thread_map(error, jobs)))
    return np.array(errors)
