"""The regulated part of expression: a cross-validated elastic net on the regulators."""

from dataclasses import dataclass

import numpy as np

from ..numeric.columns import standardize
from ..numeric.threads import blocks, serial_blas, thread_map
from .association import association_p
from .blend import coexpression_products, regulated_weight, share_won
from .elastic_net import Design, RidgePath, SparsePath
from .own_copy_number import NO_COLUMN, own_slopes, own_values
from .tuning import ALPHAS, Fold, cross_validate, make_folds

ASSOCIATION_LEVEL = 0.01

_GENES_PER_JOB = 100
# The descent stops once the fit moves this little: in subsamples, in folds, and in the end.
_ROUGH, _LOOSE, _TIGHT = 2e-2, 2e-3, 2e-6


@dataclass(frozen=True)
class Prediction:
    """What the cut takes from the regulators."""

    regulated: np.ndarray  # samples x genes, standardized
    held_out: np.ndarray  # samples x genes, each sample predicted without its fold
    weight: float  # of the regulated similarity in the default objective's volume


@dataclass(frozen=True)
class Regulation:
    alpha: float
    penalty: float
    coefficients: np.ndarray  # regulators x genes, both standardized
    own: np.ndarray  # per gene, the regulator that is its own copy number
    r2: np.ndarray  # per gene, held out, against the training mean
    association_p: float
    share_won: float  # by the fitted part, in predicting held-out co-expression
    prediction: Prediction | None  # None if the regulators tell nothing

    @property
    def assisted(self) -> bool:
        return self.prediction is not None


@serial_blas()
def fit_regulation(
    expression: np.ndarray,
    regulators: np.ndarray,
    alpha: float | None,
    seed: int,
    removed: np.ndarray | None = None,
    tested_p: float | None = None,
    own: np.ndarray | None = None,
) -> Regulation:
    """Regress expression on the regulators; `alpha=None` cross-validates it with the penalty.

    `removed` holds the columns, if any, that were regressed out of both matrices. `tested_p` stands
    in for the test of association where these matrices would fool it. `own` gives the column of
    each gene's own copy number.
    """
    y, x = standardize(expression), standardize(regulators)
    own = np.full(y.shape[1], NO_COLUMN) if own is None else own
    folds = make_folds(y, x, own, seed, removed)
    alpha, penalty = cross_validate(y, x, folds, ALPHAS if alpha is None else [alpha])
    held_out, baseline = np.empty_like(y), np.empty_like(y)

    def fit_fold(fold: Fold) -> np.ndarray:
        rows = [fold.design.x, fold.x_test]
        fitted, predicted = _predict(fold.design, fold.y_train, rows, alpha, penalty, _LOOSE)
        train, test = fold.y_train + fold.own_train, fold.y_test + fold.own_test
        held_out[fold.test], baseline[fold.test] = predicted + fold.own_test + fold.y_baseline, test
        return coexpression_products(train, fitted + fold.own_train, test)

    won = share_won(np.sum(thread_map(fit_fold, folds), axis=0))
    copies, has_own = own_values(x, own), np.flatnonzero(own != NO_COLUMN)
    slopes = own_slopes(y, copies)
    coefficients = solve(Design(x), y - slopes * copies, alpha, penalty)
    coefficients[own[has_own], has_own] += slopes[has_own]
    p = association_p(y, x, seed, removed) if tested_p is None else tested_p
    prediction = None
    if p <= ASSOCIATION_LEVEL and coefficients.any():
        prediction = Prediction(standardize(x @ coefficients), held_out, regulated_weight(y, won))
    r2 = held_out_r2(y - held_out, baseline)
    return Regulation(alpha, penalty, coefficients, own, r2, p, won, prediction)


def refit(
    expression: np.ndarray, regulators: np.ndarray, tuned: Regulation | None, seed: int
) -> Prediction | None:
    """The prediction from other samples alone, with the choices that were tuned on all."""
    if tuned is None or tuned.prediction is None:
        return None
    y, x = standardize(expression.astype(np.float32)), standardize(regulators.astype(np.float32))
    # Chance correlations, which the penalty is there to hold back, grow as samples get fewer.
    penalty = tuned.penalty * np.sqrt(len(tuned.prediction.held_out) / len(y))
    by_own = own_values(x, tuned.own)
    by_own *= own_slopes(y, by_own)
    design, left = Design(x), y - by_own
    fitted = by_own + _predict(design, left, [x], tuned.alpha, penalty, _ROUGH)[0]
    if not fitted.any():
        return None
    if tuned.alpha == 0:  # ridge can leave out each sample in closed form, which spares five fits
        held_out = y - (y - fitted) / (1 - design.leverages(penalty))[:, None]
    else:
        held_out = np.empty_like(y)
        for fold in make_folds(y, x, tuned.own, seed):
            coefficients = solve(fold.design, fold.y_train, tuned.alpha, penalty, _ROUGH)
            held_out[fold.test] = fold.x_test @ coefficients + fold.own_test + fold.y_baseline
    return Prediction(standardize(fitted), held_out, regulated_weight(y, tuned.share_won))


def _predict(
    design: Design,
    y: np.ndarray,
    rows: list[np.ndarray],
    alpha: float,
    penalty: float,
    tolerance: float,
) -> list[np.ndarray]:
    """Fit `y` on the design, and predict from each matrix of `rows`."""
    if alpha == 0:
        path = RidgePath(design, y)
        return [path.predict(x, penalty) for x in rows]
    coefficients = solve(design, y, alpha, penalty, tolerance)
    return [x.astype(np.float32) @ coefficients for x in rows]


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
