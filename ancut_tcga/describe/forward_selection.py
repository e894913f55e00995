"""The few features that explain a score, each given the others."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betainc

from ..numeric.columns import orthonormal_basis, standardize

MAX_SELECTED = 10
_SPARE_FREEDOM = 5
# Of a standardized feature's variance: less than this is rounding error in single precision.
_EXPLAINED_IN_FULL = 1e-4


@dataclass(frozen=True)
class Candidates:
    """An assay's features, and for copy number its arms and bands too."""

    values: np.ndarray  # samples x candidates, standardized
    tests: np.ndarray  # per candidate, the factor that its p-value is multiplied by
    # A confounder that differs between candidates: its versions in columns, and each one's column.
    confounders: np.ndarray | None = None
    confounder_of: np.ndarray | None = None


@dataclass(frozen=True)
class Effects:
    """Of every candidate, given one set of other columns."""

    r: np.ndarray  # partial correlation with the score
    p: np.ndarray
    freedom: int


def select(
    candidates: Candidates, score: np.ndarray, covariates: np.ndarray, level: float
) -> dict[int, Effects]:
    """The candidates whose adjusted p stays under `level`, each with all effects given the rest."""

    def given(others: list[int]) -> Effects:
        return effects(candidates, score, np.hstack([covariates, candidates.values[:, others]]))

    def best(others: list[int]) -> int | None:
        found = given(others)
        adjusted = found.p * candidates.tests
        # A p-value can underflow to a tie.
        leader = int(np.lexsort((-np.abs(found.r), adjusted))[0])
        return leader if adjusted[leader] < level else None

    chosen: list[int] = []
    most = min(MAX_SELECTED, len(score) - covariates.shape[1] - _SPARE_FREEDOM)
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
    """The t-test of each candidate in a linear model. With a confounder, the larger of two p."""
    x, samples = candidates.values, len(score)
    basis = orthonormal_basis(covariates)
    freedom = samples - 2 - basis.shape[1]

    def unit_residuals(columns: np.ndarray) -> np.ndarray:
        scaled = standardize(columns) / np.sqrt(samples - 1)
        left = scaled - basis @ (basis.T @ scaled)
        return left / _length(np.square(left).sum(axis=0))

    others = [] if candidates.confounders is None else [candidates.confounders]
    targets = unit_residuals(np.column_stack([score, *others]))
    # The residuals of the candidates are never formed: one product gives all that is needed.
    products = np.hstack([targets, basis]).T.astype(x.dtype) @ x / np.sqrt(samples - 1)
    with_targets, with_basis = np.split(products.astype(float), [targets.shape[1]])
    r, *r_confounders = with_targets / _length(1 - np.square(with_basis).sum(axis=0))
    p = _two_sided_p(r, freedom)
    if candidates.confounder_of is not None:
        own = candidates.confounder_of
        with_x = np.array(r_confounders)[own, np.arange(len(r))]
        with_score = (targets[:, 0] @ targets[:, 1:])[own]
        r_adjusted = (r - with_x * with_score) / _length((1 - with_x**2) * (1 - with_score**2))
        p = np.where(r * r_adjusted > 0, np.maximum(p, _two_sided_p(r_adjusted, freedom - 1)), 1.0)
    return Effects(np.clip(r, -1, 1), p, freedom)


def _length(square: np.ndarray) -> np.ndarray:
    """To divide by: infinite where nothing is left, which makes the correlation 0."""
    return np.sqrt(np.where(square > _EXPLAINED_IN_FULL, square, np.inf))


def _two_sided_p(r: np.ndarray, freedom: int) -> np.ndarray:
    return betainc(max(freedom, 1) / 2, 0.5, np.clip(1 - r**2, 0, 1))
