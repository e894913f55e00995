"""Expression made ready for analysis: ranked, and then imputed."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from ..errors import InputError
from ..numeric.kernels import kernel
from ..numeric.threads import blocks, thread_map
from .impute import impute_all

_GENES_PER_JOB = 500


@dataclass(frozen=True)
class Expression:
    values: pd.DataFrame
    counts: dict[str, int]


def prepare_expression(observed: pd.DataFrame, transform: str) -> Expression:
    values = observed.to_numpy()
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
    }
    return Expression(pd.DataFrame(impute_all(result), observed.index, genes, copy=False), counts)


def normal_scores(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Normal quantiles of each column's ranks, and whether no value fills over half of it."""
    by_gene = np.ascontiguousarray(values.T)
    observed = (~np.isnan(by_gene)).sum(axis=1)
    doubled, commonest = np.zeros(by_gene.shape, np.int64), np.zeros(len(by_gene), np.int64)
    _doubled_ranks(by_gene, np.argsort(by_gene, axis=1), observed, doubled, commonest)
    scores = np.empty(by_gene.shape)
    for count in np.unique(observed):
        quantiles = np.append(np.nan, ndtri(np.arange(1, 2 * count) / (2 * count)))
        scores[observed == count] = quantiles[doubled[observed == count]]
    return scores.T, 2 * commonest <= observed


@kernel()
def _doubled_ranks(
    values: np.ndarray,
    order: np.ndarray,
    observed: np.ndarray,
    doubled: np.ndarray,
    commonest: np.ndarray,
) -> None:
    """Per row, fill in 2 * rank - 1, which is whole even for ties, and the longest tie."""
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
