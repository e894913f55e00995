"""How much of the samples' levels could be sequencing depth.

Biology can raise most genes of a sample, above all in a small panel, but it raises them unequally,
and so shows in the ratios between genes. Depth multiplies all genes alike, and leaves the ratios
as they are. So depth is the part of a sample's level that its ratios do not predict.
"""

import numpy as np
from pydantic import BaseModel

from ..numeric.threads import serial_blas

MAX_UNDETECTED = 0.2
_MIN_GENES = _MIN_SAMPLES = 3
_WELL_COUNTED = 20  # below this, a log is biased in shallow samples, and the ratios reveal depth
_PENALTIES = np.logspace(-1, 3, 9)


class Levels(BaseModel):
    """The first four are standard deviations between samples, on the log2 scale."""

    spread: float  # of a sample's median ratio
    depth: float  # of what the ratios do not predict, less the noise
    noise: float  # what averaging so few genes leaves by chance
    gene: float  # of a typical gene, apart from the level
    typical_value: float  # the median gene's median, unlogged

    @property
    def share(self) -> float:
        return self.depth / self.gene


def detected(values: np.ndarray) -> np.ndarray:
    """The genes that are above zero in most samples."""
    return (~(values > 0)).mean(axis=0) <= MAX_UNDETECTED


def log_ratios(values: np.ndarray) -> np.ndarray:
    """log2 of each value over its gene's geometric mean; NaN for what is zero or missing."""
    present = values > 0
    logs = np.log2(values, out=np.full(values.shape, np.nan), where=present)
    logs -= logs.mean(axis=0, where=present)
    return logs


def row_medians(values: np.ndarray) -> np.ndarray:
    """`nanmedian` by row, but quicker, and silent about an empty row."""
    ordered, rows = np.sort(values, axis=1), np.arange(len(values))
    known = (~np.isnan(values)).sum(axis=1)
    return (ordered[rows, (known - 1) // 2] + ordered[rows, known // 2]) / 2


def measure_levels(values: np.ndarray) -> Levels | None:
    """From unlogged values of detected genes. None if they are too few."""
    if values.shape[1] < _MIN_GENES:
        return None
    typical = row_medians(values.T)
    ratios = log_ratios(values[:, typical >= min(np.median(typical), _WELL_COUNTED)])
    level = row_medians(ratios)
    ratios, level = ratios[~np.isnan(level)], level[~np.isnan(level), None]
    if len(ratios) < _MIN_SAMPLES:
        return None
    ratios = np.where(np.isnan(ratios), level, ratios)
    spreads = (ratios - ratios.mean(axis=1, keepdims=True)).std(axis=0)
    # The floors keep a few steady or constant genes from taking all the weight.
    gene = max(float(np.median(spreads)), 1e-6)
    spreads = np.maximum(spreads, gene / 2)
    mean_level = np.average(ratios, axis=1, weights=spreads**-2)
    unexplained = _unpredicted(mean_level, (ratios - mean_level[:, None]) / spreads)
    noise = np.sum(spreads**-2) ** -0.5
    depth = np.sqrt(max(unexplained - noise**2, 0))
    return Levels(
        spread=round(level.std(ddof=1), 4),
        depth=round(depth, 4),
        noise=round(noise, 4),
        gene=round(gene, 6),
        typical_value=round(np.median(typical), 4),
    )


def _unpredicted(level: np.ndarray, ratios: np.ndarray) -> float:
    """The least leave-one-out squared error of a ridge regression of `level` on `ratios`."""
    level, ratios = level - level.mean(), ratios - ratios.mean(axis=0)
    with serial_blas():
        strengths, axes = np.linalg.eigh(ratios @ ratios.T / ratios.shape[1])
        fitted_shares = strengths[:, None] / (strengths[:, None] + _PENALTIES)
        fitted = axes @ (fitted_shares * (level @ axes)[:, None])
        leverage = axes**2 @ fitted_shares + 1 / len(level)
    errors = (level[:, None] - fitted) / (1 - leverage)
    return float((errors**2).mean(axis=0).min())
