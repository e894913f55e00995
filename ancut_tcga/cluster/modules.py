"""ANCut for thousands of genes: each gene's own copy number is taken out, and the rest is cut.

Neighbours that are gained or lost together would otherwise form modules with no shared function.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from ..numeric.columns import residuals, standardize
from ..numeric.threads import blocks, serial_blas, thread_map
from .graph import Partition
from .landmarks import centres, cluster_sums, cut_by_landmarks, gene_points
from .own_copy_number import NO_COLUMN, own_association_p, own_slopes, own_values
from .regulation import ASSOCIATION_LEVEL

CORE_CORRELATION = 0.3
# How much nearer a core gene is to its own module's centre than to any other, as a cosine.
CORE_MARGIN = 0.038
_CHANCE_OF_A_FALSE_CORE = 0.01
_LEAST_SHARE_WITH_OWN = 0.5
_GENES_PER_JOB = 1000


@dataclass(frozen=True)
class Transcriptome:
    """Samples x genes, standardized and in single precision."""

    expression: np.ndarray
    copy_number: np.ndarray | None  # each gene's own; None if it is of no use
    association_p: float | None  # None if too few genes have any
    removed: np.ndarray | None  # the columns that were regressed out of both

    @classmethod
    def of(
        cls,
        expression: np.ndarray,
        regulators: np.ndarray,
        own: np.ndarray,
        seed: int,
        removed: np.ndarray | None = None,
    ) -> "Transcriptome":
        """`own` gives each gene's column of `regulators`."""
        y = standardize(expression).astype(np.float32)
        if (own != NO_COLUMN).mean() < _LEAST_SHARE_WITH_OWN:
            return cls(y, None, None, removed)
        x = standardize(own_values(regulators, own)).astype(np.float32)
        p = own_association_p(y, x, seed)
        return cls(y, x if p <= ASSOCIATION_LEVEL else None, p, removed)

    @property
    def assisted(self) -> bool:
        return self.copy_number is not None

    def corrected(self, rows: np.ndarray | slice) -> np.ndarray:
        """The expression of these samples, standardized, less what their copy number explains."""
        # A fit over all samples ties the halves together, so each has it taken out again.
        removed = None if self.removed is None else self.removed[rows]
        y = residuals(self.expression[rows], removed)
        if self.copy_number is None:
            return y
        x = residuals(self.copy_number[rows], removed)
        x *= own_slopes(y, x)
        y -= x
        return standardize(y)

    def regulated(self, slopes: np.ndarray | None) -> np.ndarray | None:
        """The standardized prediction: a gene's own copy number, where that predicts anything."""
        return (
            None if slopes is None or self.copy_number is None else self.copy_number * (slopes > 0)
        )

    def points(self, corrected: np.ndarray, seed: int) -> np.ndarray:
        return gene_points(corrected, evened=self.assisted, seed=seed)


@dataclass(frozen=True)
class Modules:
    levels: dict[int, Partition]  # by K
    k: int
    core: np.ndarray  # per gene, at `k`
    slopes: np.ndarray | None  # per gene, on its own copy number; both standardized

    @property
    def partition(self) -> Partition:
        return self.levels[self.k]


@serial_blas()
def find_modules(data: Transcriptome, k: int, other_ks: list[int], seed: int) -> Modules:
    corrected = data.corrected(slice(None))
    points = data.points(corrected, seed)
    levels = cut_by_landmarks(points, sorted({k, *other_ks}), seed)
    slopes = None if data.copy_number is None else own_slopes(data.expression, data.copy_number)
    return Modules(levels, k, core_genes(corrected, points, levels[k].labels), slopes)


def core_genes(corrected: np.ndarray, points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Those that follow their module beyond chance, and that no other module could claim."""
    k, genes = labels.max() + 1, np.arange(len(labels))
    cosines = points @ centres(points, labels).T
    own = cosines[genes, labels]
    cosines[genes, labels] = -1
    # An unrelated gene goes to the best of K modules.
    by_chance = -ndtri(_CHANCE_OF_A_FALSE_CORE / k) / np.sqrt(len(corrected))
    follows = correlation_with_the_rest(corrected, labels) >= max(CORE_CORRELATION, by_chance)
    return follows & (own - cosines.max(axis=1) >= CORE_MARGIN)


def correlation_with_the_rest(values: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Each standardized column's correlation with the mean of the others in its cluster."""
    sums = cluster_sums(values.T, labels).astype(float)
    squares = np.einsum("ij,ij->j", values, values)

    def products(part: slice) -> np.ndarray:
        return np.einsum("ij,ji->j", values[:, part], sums[labels[part]])

    with_sum = np.concatenate(thread_map(products, blocks(len(labels), _GENES_PER_JOB)))
    rest = np.square(sums).sum(axis=1)[labels] - 2 * with_sum + squares
    # A gene that is alone in its cluster leaves only rounding error.
    lengths = np.sqrt(np.where(rest > 1e-3 * len(values), rest * squares, 0))
    return np.divide(with_sum - squares, lengths, np.zeros(len(labels)), where=lengths > 0)
