"""Expression made ready for analysis: scaled if it is raw counts, ranked, and then imputed."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numba import njit
from scipy.special import ndtri

from ..errors import InputError
from ..threads import blocks, thread_map
from .impute import impute

_GENES_PER_JOB = 500
_COUNTS_REACH = 100
_UNLOGGED_ABOVE = 50


@dataclass(frozen=True)
class Expression:
    values: pd.DataFrame
    counts: dict[str, int]


def prepare_expression(observed: pd.DataFrame, transform: str) -> Expression:
    values, rescaled = _at_equal_depth(observed.to_numpy())
    result = np.empty(values.shape)

    def prepare(genes: slice) -> np.ndarray:
        scores, informative = normal_scores(values[:, genes])
        result[:, genes] = scores if transform == "ranks" else values[:, genes]
        return informative

    informative = np.concatenate(thread_map(prepare, blocks(values.shape[1], _GENES_PER_JOB)))
    if not informative.any():
        raise InputError("Every gene has one value in over half of the samples; none can be used.")
    genes, result = observed.columns[informative], result.compress(informative, axis=1)
    counts = {
        "flat_genes_dropped": int((~informative).sum()),
        "values_imputed": int(np.isnan(result).sum()),
        "negative_values": int((values < 0).sum()),
        "samples_scaled_as_read_counts": len(values) * int(rescaled),
    }
    return Expression(pd.DataFrame(impute(result), observed.index, genes, copy=False), counts)


def log_scale(observed: pd.DataFrame) -> pd.DataFrame:
    """For the variance screen, which alone needs a scale: ranks give every gene one variance."""
    values = _at_equal_depth(observed.to_numpy())[0]
    # Logs stay small, and z-scores are often negative.
    if np.nanmax(values) > _UNLOGGED_ABOVE and (values < 0).mean() < 0.1:
        values = np.log2(np.maximum(values, 0) + 1)
    return pd.DataFrame(values, observed.index, observed.columns, copy=False)


def _at_equal_depth(values: np.ndarray) -> tuple[np.ndarray, bool]:
    """Ranks hide a gene's scale, but not the sequencing depth in raw read counts."""
    whole = all(not ((row % 1 > 0) | (row < 0)).any() for row in values)
    if whole and np.nanmax(values) > _COUNTS_REACH:
        return values / size_factors(values)[:, None], True
    return values, False


def size_factors(counts: np.ndarray) -> np.ndarray:
    """Each sample's median ratio to the genes' geometric means (Anders and Huber 2010)."""
    logs = np.log(np.where(counts > 0, counts, np.nan))
    logs = logs[:, np.isnan(logs).mean(axis=0) <= 0.2]
    if np.isnan(logs).all(axis=1).any():
        raise InputError("The expression looks like read counts, but a sample has almost no reads.")
    return np.exp(np.nanmedian(logs - np.nanmean(logs, axis=0), axis=1))


def normal_scores(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Normal quantiles of each column's ranks, and whether no value fills over half of it."""
    by_gene = np.ascontiguousarray(values.T)
    observed = (~np.isnan(by_gene)).sum(axis=1)
    doubled, commonest = _doubled_ranks(by_gene, np.argsort(by_gene, axis=1), observed)
    scores = np.empty(by_gene.shape)
    for count in np.unique(observed):
        quantiles = np.append(np.nan, ndtri(np.arange(1, 2 * count) / (2 * count)))
        scores[observed == count] = quantiles[doubled[observed == count]]
    return scores.T, 2 * commonest <= observed


@njit(cache=True, nogil=True)
def _doubled_ranks(
    values: np.ndarray, order: np.ndarray, observed: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Per row: 2 * rank - 1, whole even for ties, and 0 where missing; and the longest tie."""
    doubled, commonest = np.zeros(values.shape, np.int64), np.zeros(len(values), np.int64)
    for row in range(len(values)):
        start = 0
        for end in range(1, observed[row] + 1):
            if (
                end == observed[row]
                or values[row, order[row, end]] != values[row, order[row, start]]
            ):
                for position in range(start, end):
                    doubled[row, order[row, position]] = start + end
                commonest[row] = max(commonest[row], end - start)
                start = end
    return doubled, commonest
