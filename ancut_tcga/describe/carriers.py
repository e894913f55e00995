"""The genes of a 0/1 assay whose carriers differ in a score, beyond what a passenger would.

A tumour with many mutations carries most long genes, and a few carriers can be a score's outliers
by chance. A t-test is fooled by both, so each gene that it chooses must pass a second test.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import scipy
from scipy.special import expit, logit, ndtr

from ..cohort.carriers import burden_of, has_enough_carriers
from ..cohort.impute import fill_with_means
from ..numeric.columns import standardize
from .forward_selection import Candidates, Effects, select

_NEVER_CERTAIN = 1e-9


@dataclass(frozen=True)
class Calls:
    genes: np.ndarray  # those with enough carriers
    values: np.ndarray  # samples x genes, NaN where unknown
    burden: np.ndarray  # per sample, in proportion to its chance of a hit in any one gene
    candidates: Candidates

    @classmethod
    def of(cls, assay: pd.DataFrame) -> "Calls":
        every_gene = assay.to_numpy(np.float32)
        tested = has_enough_carriers(every_gene)
        values, burden = every_gene[:, tested], burden_of(every_gene)
        tests = np.full(tested.sum(), float(tested.sum()))
        candidates = Candidates(standardize(fill_with_means(values.copy())), tests)
        return cls(assay.columns.to_numpy()[tested], values, burden, candidates)

    def select(
        self, score: np.ndarray, models: list[np.ndarray], level: float
    ) -> dict[int, Effects]:
        """As `select`, given the burden, and with the larger of each gene's two p-values."""
        models = [np.column_stack([columns, np.log(self.burden)]) for columns in models]
        tests = self.candidates.tests.copy()
        while True:
            chosen = select(replace(self.candidates, tests=tests), score, models, level)
            for gene, found in chosen.items():
                others = self.candidates.columns([x for x in chosen if x != gene])
                for columns in models:
                    given = np.hstack([columns, *others])
                    by_chance = passenger_p(self.values[:, gene], score, given, self.burden)
                    found.p[gene] = max(found.p[gene], by_chance)
            failing = [x for x, found in chosen.items() if found.p[x] * tests[x] >= level]
            if not failing:
                return chosen
            tests[failing] = np.finfo(float).max  # which takes them out of the running


def passenger_p(
    calls: np.ndarray, score: np.ndarray, covariates: np.ndarray, burden: np.ndarray
) -> float:
    """The two-sided chance of so large a sum of the carriers' scores, given the covariates.

    The scores stay as they are, and each sample is a carrier by a chance that follows its burden.
    """
    known = ~np.isnan(calls)
    calls, score, burden = calls[known], score[known], burden[known]
    rate = scipy.optimize.brentq(
        lambda x: -np.expm1(-x * burden).sum() - calls.sum(), 0, 50 / burden.min()
    )
    chances = np.clip(-np.expm1(-rate * burden), _NEVER_CERTAIN, 1 - _NEVER_CERTAIN)
    design = np.column_stack([np.ones(len(score)), standardize(covariates[known])])
    weights = np.sqrt(chances * (1 - chances))
    left = score - design @ np.linalg.lstsq(design * weights[:, None], score * weights)[0]
    excess = abs(left @ (calls - chances))
    return min(1.0, _upper_tail(left, chances, excess) + _upper_tail(-left, chances, excess))


def _upper_tail(values: np.ndarray, chances: np.ndarray, excess: float) -> float:
    """Of the sum of the values that are drawn, each by its chance, at the saddlepoint."""
    spread = np.sqrt(values**2 @ (chances * (1 - chances)))
    if excess <= spread:  # the approximation is undefined at the mean, and not needed near it
        return float(ndtr(-excess / spread)) if spread else 0.5
    values, odds = values / spread, logit(chances)
    target = excess / spread + values @ chances
    # No draw gives more than that of just the positive values, so its chance bounds the tail there.
    extreme = np.where(values > 0, chances, 1 - chances).prod()

    def shortfall(tilt: float) -> float:
        return values @ expit(odds + tilt * values) - target

    steepest = 1e4
    if shortfall(steepest) <= 1e-9:
        return float(extreme)
    tilt = scipy.optimize.brentq(shortfall, 0, steepest)
    tilted = expit(odds + tilt * values)
    log_mgf = (np.logaddexp(0, odds + tilt * values) + np.log1p(-chances)).sum()
    w = np.sqrt(2 * (tilt * target - log_mgf))
    v = tilt * np.sqrt(values**2 @ (tilted * (1 - tilted)))
    # Chernoff's bound holds where a few values outweigh the rest, and the approximation does not.
    return float(max(extreme, min(ndtr(-w - np.log(v / w) / w), np.exp(-(w**2) / 2))))
