"""The few features that explain a score, each given the others."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import betainc

from ..numeric.columns import orthonormal_basis, standardize

MAX_SELECTED = 10
_SPARE_FREEDOM = 5
_LEAST_T = 1.95  # under it, no two-sided p is below 0.05
# Of a standardized feature's variance: less than this is rounding error in single precision.
_EXPLAINED_IN_FULL = 1e-4


@dataclass(frozen=True)
class Confounders:
    """Columns that a candidate must pass beside, one at a time, as well as without."""

    values: np.ndarray  # samples x columns
    of_candidates: list[np.ndarray]  # each gives one column for every candidate


@dataclass(frozen=True)
class Candidates:
    """An assay's features, and for copy number its arms and bands too."""

    values: np.ndarray  # samples x candidates, standardized
    tests: np.ndarray  # per candidate, the factor that its p-value is multiplied by
    # Where `values` were rescaled, what they were. A chosen candidate is held constant in both.
    unscaled: np.ndarray | None = None
    confounders: Confounders | None = None

    def columns(self, chosen: list[int]) -> list[np.ndarray]:
        forms = [self.values] if self.unscaled is None else [self.values, self.unscaled]
        return [form[:, chosen] for form in forms]


@dataclass(frozen=True)
class Effects:
    """Of every candidate, given one set of other columns."""

    r: np.ndarray  # partial correlation with the score
    p: np.ndarray
    fit: np.ndarray  # twice the log of the likelihood ratio, in the form that fits better


def select(
    candidates: Candidates, score: np.ndarray, models: list[np.ndarray], level: float
) -> dict[int, Effects]:
    """The candidates whose adjusted p stays under `level`, each with all effects given the rest.

    Each must pass beside the covariates of every one of `models`. The last gives its `r` and `fit`.
    """

    def given(others: list[int]) -> Effects:
        held = candidates.columns(others)
        each = [effects(candidates, score, np.hstack([columns, *held])) for columns in models]
        p = np.max([np.where(found.r * each[-1].r > 0, found.p, 1) for found in each], axis=0)
        return replace(each[-1], p=p)

    def best(others: list[int]) -> int | None:
        found = given(others)
        passing = np.flatnonzero(found.p * candidates.tests < level)
        # The confounders weaken a cause more than its bystanders, so they only say who may compete.
        evidence = found.fit / 2 - np.log(candidates.tests)
        return int(passing[evidence[passing].argmax()]) if len(passing) else None

    chosen: list[int] = []
    most = min(MAX_SELECTED, (len(score) - models[-1].shape[1] - _SPARE_FREEDOM) // 2)
    while len(chosen) < most and (leader := best(chosen)) is not None:
        chosen.append(leader)
    # An early choice may have stood in for two later ones, so each is made again beside the rest.
    for early in chosen[:-1]:
        chosen.remove(early)
        if (leader := best(chosen)) is not None:
            chosen.append(leader)
    while chosen:
        final = {one: given([x for x in chosen if x != one]) for one in chosen}
        adjusted = {one: final[one].p[one] * candidates.tests[one] for one in chosen}
        if max(adjusted.values()) < level:
            return final
        chosen.remove(max(adjusted, key=adjusted.__getitem__))
    return {}


def effects(candidates: Candidates, score: np.ndarray, covariates: np.ndarray) -> Effects:
    """The t-test of each candidate in a linear model. With confounders, the largest p."""
    basis = orthonormal_basis(covariates)
    freedom = len(score) - 2 - basis.shape[1]
    others = [] if candidates.confounders is None else [candidates.confounders.values]
    targets = standardize(np.column_stack([score, *others])) / np.sqrt(len(score) - 1)
    targets -= basis @ (basis.T @ targets)
    targets /= length_left(np.square(targets).sum(axis=0))

    partial = _partial_correlations(targets, basis, candidates.values)
    r, r_confounders = partial[0], partial[1:]
    p = _two_sided_p(r, freedom)
    for own in candidates.confounders.of_candidates if candidates.confounders else []:
        with_x = r_confounders[own, np.arange(len(r))]
        with_score = (targets[:, 0] @ targets[:, 1:])[own]
        r_adjusted = (r - with_x * with_score) / length_left((1 - with_x**2) * (1 - with_score**2))
        p = np.where(r * r_adjusted > 0, np.maximum(p, _two_sided_p(r_adjusted, freedom - 1)), 1.0)
    explained = r**2
    if candidates.unscaled is not None:
        (r_unscaled,) = _partial_correlations(targets[:, :1], basis, candidates.unscaled)
        explained = np.maximum(explained, r_unscaled**2)
    fit = -freedom * np.log(np.maximum(1 - explained, _EXPLAINED_IN_FULL))
    return Effects(np.clip(r, -1, 1), p, fit)


def _partial_correlations(targets: np.ndarray, basis: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Targets x columns of `x`, given the basis. The targets are residuals of length 1.

    The residuals of `x` are never formed: one product gives all that is needed.
    """
    products = np.hstack([targets, basis]).T.astype(x.dtype) @ x / np.sqrt(len(x) - 1)
    with_targets, with_basis = np.split(products.astype(float), [targets.shape[1]])
    return with_targets / length_left(1 - np.square(with_basis).sum(axis=0))


def length_left(square: np.ndarray) -> np.ndarray:
    """To divide by: infinite where nothing is left, which makes the correlation 0."""
    return np.sqrt(np.where(square > _EXPLAINED_IN_FULL, square, np.inf))


def may_pass(r: np.ndarray, freedom: int) -> np.ndarray:
    return r**2 * freedom > _LEAST_T**2 * (1 - r**2)


def _two_sided_p(r: np.ndarray, freedom: int) -> np.ndarray:
    """1 stands in where |t| is too small to pass at any level in use, as it is for most."""
    p, large = np.ones(len(r)), may_pass(r, freedom)
    p[large] = betainc(max(freedom, 1) / 2, 0.5, np.clip(1 - r[large] ** 2, 0, 1))
    return p
