"""Newton's method for one Cox model per gene. Genes run side by side, in the vector lanes."""

from typing import NamedTuple

import numpy as np

from ..numeric.columns import standardize
from ..numeric.kernels import inner_kernel, kernel
from ..numeric.threads import blocks, thread_map

_GENES_PER_JOB = 256
_MAX_STEPS = 60
# All in standard deviations of a column.
_TOLERANCE = 1e-7
_MIN_INFORMATION = 1e-7
_RIDGE = 1e-11


class RiskSets(NamedTuple):
    """Samples in order of falling time, so that going back in time adds them to the risk set."""

    order: np.ndarray
    added: np.ndarray  # per distinct event time, how many samples have a time at or after it
    leavers: np.ndarray  # positions in `order`, by falling entry
    removed: np.ndarray  # per distinct event time, how many of the leavers have not yet entered
    deaths: np.ndarray  # per distinct event time

    @classmethod
    def of(cls, time: np.ndarray, event: np.ndarray, entry: np.ndarray) -> "RiskSets":
        order = np.lexsort((event, -time))
        time, died, entry = time[order], event[order] > 0, entry[order]
        times, deaths = np.unique(-time[died], return_counts=True)
        leavers = np.argsort(-entry, kind="stable")
        added, removed = (np.searchsorted(-t, times, "right") for t in (time, entry[leavers]))
        return cls(order, added, leavers, removed, deaths)


class _Running(NamedTuple):
    """What one pass over the risk sets keeps track of. The last axis is the genes, or samples."""

    sums: np.ndarray  # of products, over the risk set
    tied: np.ndarray  # the same, over one time's deaths
    means: np.ndarray
    inverse: np.ndarray  # of the summed hazard
    peak: np.ndarray  # the largest hazard that was subtracted
    at_risk: np.ndarray


def fit_genes(
    values: np.ndarray, risk: RiskSets, covariates: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """Each gene's coefficient and its standard error; NaN where there is no finite estimate."""
    z = np.empty((len(values), 0)) if covariates is None else standardize(covariates[risk.order])
    start = np.zeros(1 + z.shape[1])
    if z.shape[1]:
        start[1:] = fit_covariates(z, risk)

    def fit_block(genes: slice) -> np.ndarray:
        x = np.ascontiguousarray(values[risk.order, genes])
        spread = np.zeros(x.shape[1])
        _standardize(x, x[0].copy(), np.zeros(x.shape[1]), spread)
        coefficients, variance = _newton(x, z, risk, start)
        coef = np.where(np.isnan(variance), np.nan, coefficients[0])
        return np.array([coef, np.sqrt(variance)]) / spread

    coef, se = np.hstack(thread_map(fit_block, blocks(values.shape[1], _GENES_PER_JOB)))
    return coef, se


def fit_covariates(z: np.ndarray, risk: RiskSets) -> np.ndarray:
    """The coefficients of the model without a gene. `z` is standardized, and in `risk.order`."""
    coefficients, _ = _newton(z[:, :1].copy(), z[:, 1:].copy(), risk, np.zeros(z.shape[1]))
    return coefficients[:, 0]


def _newton(
    x: np.ndarray, z: np.ndarray, risk: RiskSets, start: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Coefficients (terms x genes, the gene's first), and the variance of the gene's."""
    genes = np.arange(x.shape[1])
    coefficients = np.repeat(start[:, None], len(genes), axis=1)
    steps, slopes = np.zeros_like(coefficients), np.zeros(len(genes))
    variance, hazard = np.full(len(genes), np.nan), np.empty_like(x)
    for iteration in range(_MAX_STEPS):
        if iteration or z.shape[1]:
            np.multiply(x, coefficients[0, genes], out=hazard)
            if z.shape[1]:
                hazard += z @ coefficients[1:, genes]
            with np.errstate(over="ignore"):  # the step that overflowed is halved
                np.exp(hazard, out=hazard)
        else:
            hazard.fill(1)
        score, information = _derivatives(x, z, hazard, risk)
        moving = _advance(score, information, genes, coefficients, steps, slopes, variance)
        if not moving.any():
            break
        if moving.mean() < 0.5:
            genes, x = genes[moving], x.compress(moving, axis=1)
            hazard = np.empty_like(x)
    return coefficients, variance


@kernel()
def _standardize(x: np.ndarray, first: np.ndarray, mean: np.ndarray, spread: np.ndarray) -> None:
    """In place, without numpy's four temporary copies. `mean` and `spread` start as zeros."""
    for i in range(len(x)):
        for g in range(x.shape[1]):
            x[i, g] -= first[g]
            mean[g] += x[i, g]
            spread[g] += x[i, g] ** 2
    for g in range(x.shape[1]):
        mean[g] /= len(x)
        spread[g] = np.sqrt(max(spread[g] / len(x) - mean[g] ** 2, 0.0)) or 1.0
        first[g] = 1 / spread[g]
    for i in range(len(x)):
        for g in range(x.shape[1]):
            x[i, g] = (x[i, g] - mean[g]) * first[g]


@inner_kernel()
def _add(sums: np.ndarray, x: np.ndarray, z: np.ndarray, w: np.ndarray, i: int, by: float) -> None:
    """Add sample i to the weighted sums of products of (1, gene, covariates), lower triangle."""
    genes = x.shape[1]
    for g in range(genes):
        weight = by * w[i, g]
        sums[0, 0, g] += weight
        sums[1, 0, g] += weight * x[i, g]
        sums[1, 1, g] += weight * x[i, g] * x[i, g]
    for a in range(z.shape[1]):
        scaled = by * z[i, a]
        for g in range(genes):
            sums[a + 2, 0, g] += scaled * w[i, g]
            sums[a + 2, 1, g] += scaled * w[i, g] * x[i, g]
        for b in range(a + 1):
            both = scaled * z[i, b]
            for g in range(genes):
                sums[a + 2, b + 2, g] += both * w[i, g]


@inner_kernel()
def _add_all(total: np.ndarray, part: np.ndarray) -> None:
    for i in range(len(total)):
        total[i] += part[i]


def _derivatives(
    x: np.ndarray, z: np.ndarray, hazard: np.ndarray, risk: RiskSets
) -> tuple[np.ndarray, np.ndarray]:
    """The score (terms x genes) and the information (terms x terms x genes, lower triangle)."""
    genes, terms = x.shape[1], 1 + z.shape[1]
    score, information = np.zeros((terms, genes)), np.zeros((terms, terms, genes))
    sums, tied = np.zeros((2, terms + 1, terms + 1, genes))
    inverse, peak = np.zeros((2, genes))
    running = _Running(sums, tied, np.empty((terms, genes)), inverse, peak, np.ones(len(x), bool))
    _go_back_in_time(x, z, hazard, risk, running, score, information)
    return score, information


@kernel(error_model="numpy")
def _go_back_in_time(
    x: np.ndarray,
    z: np.ndarray,
    hazard: np.ndarray,
    risk: RiskSets,
    running: _Running,
    score: np.ndarray,
    information: np.ndarray,
) -> None:
    sums, tied, means, inverse, peak, at_risk = running
    genes, terms = x.shape[1], 1 + z.shape[1]
    added, removed = 0, 0
    for time, deaths in enumerate(risk.deaths):
        survivors = risk.added[time] - deaths
        for i in range(added, survivors):
            _add(sums, x, z, hazard, i, 1.0)
        cancelled = False
        for i in risk.leavers[removed : risk.removed[time]]:
            at_risk[i] = False
            _add(sums, x, z, hazard, i, -1.0)
            for g in range(genes):
                peak[g] = max(peak[g], hazard[i, g])
                cancelled |= sums[0, 0, g] < 1e-6 * peak[g]
        if cancelled:  # subtracting a dominant sample leaves only rounding error
            sums.fill(0)
            peak.fill(0)
            for i in range(survivors):
                if at_risk[i]:
                    _add(sums, x, z, hazard, i, 1.0)
        added, removed = risk.added[time], risk.removed[time]
        # Efron: tied deaths join the risk set a fraction at a time.
        if deaths > 1:
            tied.fill(0)
        for i in range(survivors, added):
            _add(tied if deaths > 1 else sums, x, z, hazard, i, 1 / deaths)
        for i in range(survivors, added):
            if deaths > 1:
                _add_all(sums.reshape(-1), tied.reshape(-1))
            for g in range(genes):
                inverse[g] = 1 / sums[0, 0, g]
                score[0, g] += x[i, g]
            for a in range(terms):
                observed = z[i, a - 1] if a else 0.0
                for g in range(genes):
                    means[a, g] = sums[a + 1, 0, g] * inverse[g]
                    score[a, g] += observed - means[a, g]
                for b in range(a + 1):
                    for g in range(genes):
                        spread = sums[a + 1, b + 1, g] * inverse[g] - means[a, g] * means[b, g]
                        information[a, b, g] += spread


@kernel(error_model="numpy")
def _advance(
    score: np.ndarray,
    information: np.ndarray,
    genes: np.ndarray,
    coefficients: np.ndarray,
    steps: np.ndarray,
    slopes: np.ndarray,
    variance: np.ndarray,
) -> np.ndarray:
    """Step each of `genes`, or undo half of a step that overshot. Returns who still moves."""
    terms, moving = len(score), np.empty(len(genes), np.bool_)
    step = np.empty(terms)
    for g, gene in enumerate(genes):
        slope = 0 * information[0, 0, g]  # NaN after an overflow
        for a in range(terms):
            slope += score[a, g] * steps[a, gene]
            step[a] = score[a, g]
        if not slope >= -0.8 * slopes[gene] - 1e-9:
            moving[g] = True
            slopes[gene] /= 2
            for a in range(terms):
                steps[a, gene] /= 2
                coefficients[a, gene] -= steps[a, gene]
            continue
        # Eliminating the covariates first leaves the gene's own information as the last pivot.
        for a in range(terms - 1, -1, -1):
            information[a, a, g] = max(information[a, a, g], 0.0) + _RIDGE
            for b in range(a):
                ratio = information[a, b, g] / information[a, a, g]
                step[b] -= ratio * step[a]
                for c in range(b + 1):
                    information[b, c, g] -= ratio * information[a, c, g]
        damping = 1.0
        for a in range(terms):
            for b in range(a):
                step[a] -= information[a, b, g] * step[b]
            step[a] /= information[a, a, g]
            damping = max(damping, abs(step[a]) / max(1.0, abs(coefficients[a, gene])))
        slopes[gene] = 0.0
        for a in range(terms):
            steps[a, gene] = step[a] / damping
            coefficients[a, gene] += steps[a, gene]
            slopes[gene] += score[a, g] * steps[a, gene]
        # A covariate's level without events drifts forever, but stops mattering to the gene.
        moving[g] = not (abs(step[0]) < _TOLERANCE and slopes[gene] < 1e-8)
        usable = not moving[g] and information[0, 0, g] > _MIN_INFORMATION
        variance[gene] = 1 / information[0, 0, g] if usable else np.nan
    return moving
