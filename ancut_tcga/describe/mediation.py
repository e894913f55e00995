"""The chain from a gene's copy number, through its expression, to a score."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..numeric.columns import orthonormal_basis
from ..numeric.correlation_test import correlation_p
from ..numeric.multiple_testing import FDR_LEVEL
from .forward_selection import length_left, may_pass

_ROUNDING = 1e-6  # of a squared correlation in single precision


@dataclass(frozen=True)
class Chain:
    """All four are standardized, with the samples in rows. The first three share their genes."""

    copies: np.ndarray
    scaled_copies: np.ndarray  # by each sample's amplitude
    expression: np.ndarray
    scores: np.ndarray


class _Links(NamedTuple):
    """Partial correlations, scores x genes; `cis` has one row."""

    cis: np.ndarray  # of the copy number with the expression
    copies: np.ndarray  # and of each of these three with the score
    scaled_copies: np.ndarray
    expression: np.ndarray
    freedom: int


def measure_chains(
    chain: Chain, adjustments: list[np.ndarray], amplitude: np.ndarray | None, best: int
) -> pd.DataFrame:
    """Pairs of score and gene, by position: each score's `best`, and all with p < 0.05.

    A pair's p is that of its weakest link, in the model where that is weakest.
    """
    models = adjustments
    if amplitude is not None:
        models = [*adjustments, *(np.hstack([columns, amplitude]) for columns in adjustments)]
    fits = _links(chain, models)
    fullest = fits[-1]
    strengths = np.where(
        fullest.cis > 0, strength(fullest.cis, fullest.copies, fullest.expression), 0
    )
    among_best = np.zeros(strengths.shape, bool)
    np.put_along_axis(among_best, np.argsort(-strengths, axis=1)[:, :best], True, axis=1)
    among_best &= strengths > 0
    # The fullest model sifts the pairs, so that the costly p-values are of few.
    worth_testing = may_pass(fullest.scaled_copies, fullest.freedom) & (fullest.cis > 0)
    score, gene = np.nonzero(among_best | worth_testing)
    sign = np.sign(fullest.copies[score, gene])
    p = np.max([_weakest_link(fit, score, gene, sign) for fit in fits], axis=0)
    table = pd.DataFrame(
        {
            "score": score,
            "gene": gene,
            "r_cis": fullest.cis[0, gene],
            "r_copy_number": fullest.copies[score, gene],
            "r_expression": fullest.expression[score, gene],
            "strength": strengths[score, gene],
            "p": np.minimum(p, 1),
        }
    )
    return table[among_best[score, gene] | (p < FDR_LEVEL)]


def strength(cis: np.ndarray, copies: np.ndarray, expression: np.ndarray) -> np.ndarray:
    """The score's variance that copy number explains by way of the gene, times the gene's fit.

    A neighbour passes little on, and a mere member of the cluster seems to pass on too much.
    """
    passed_on = cis * (expression - cis * copies) / length_left(1 - cis**2) ** 2
    explained = copies**2 - (copies - passed_on) ** 2
    return explained * -np.log(np.maximum(1 - expression**2, _ROUNDING))


def _links(chain: Chain, models: list[np.ndarray]) -> list[_Links]:
    """No residuals are formed: products with each model's basis give all that is needed."""
    samples = len(chain.scores)
    by_gene = chain.copies, chain.scaled_copies, chain.expression
    scores = chain.scores.astype(np.float32)
    with_scores = [scores.T @ x / (samples - 1) for x in by_gene]
    cis = np.einsum("ij,ij->j", chain.copies, chain.expression) / (samples - 1)
    fits = []
    for columns in models:
        basis = (orthonormal_basis(columns).T / np.sqrt(samples - 1)).astype(np.float32)
        of_scores, *of_genes = (basis @ x for x in (scores, *by_gene))
        score_left, *left = (
            length_left(1 - np.square(x).sum(axis=0)) for x in (of_scores, *of_genes)
        )
        copies, scaled, expression = (
            (r - of_scores.T @ along) / score_left[:, None] / rest
            for r, along, rest in zip(with_scores, of_genes, left, strict=True)
        )
        own = (cis - (of_genes[0] * of_genes[2]).sum(axis=0)) / left[0] / left[2]
        fits.append(_Links(own[None, :], copies, scaled, expression, samples - 2 - len(basis)))
    return fits


def _weakest_link(fit: _Links, score: np.ndarray, gene: np.ndarray, sign: np.ndarray) -> np.ndarray:
    """The largest of three p-values. The copy number's link with the score sets the `sign`."""
    cis, copies, expression = fit.cis[0, gene], fit.copies[score, gene], fit.expression[score, gene]
    beyond_copies = (expression - cis * copies) / length_left((1 - cis**2) * (1 - copies**2))
    return np.maximum.reduce(
        [
            correlation_p(cis, fit.freedom),
            2 * correlation_p(sign * fit.scaled_copies[score, gene], fit.freedom),
            correlation_p(sign * beyond_copies, fit.freedom - 1),
        ]
    )
