"""The scale that the variance screen ranks on. Ranks would give every gene one variance."""

import numpy as np
import pandas as pd

from ..errors import InputError

_UNLOGGED_ABOVE = 50
# The middle half of real genes' spreads spans a factor of about two, and lies on no round number.
_UNIT_SPREADS = (0.7, 1.5)
_CENTRED_WITHIN = 0.5  # standard deviations


def needs_logs(values: np.ndarray) -> bool:
    """Logs stay small, and log ratios are often negative."""
    return bool(np.nanmax(values) > _UNLOGGED_ABOVE and (values < 0).mean() < 0.1)


def log_scale(observed: pd.DataFrame) -> pd.DataFrame:
    values = np.log2(np.maximum(observed.to_numpy(), 0) + 1)
    return pd.DataFrame(values, observed.index, observed.columns, copy=False)


def check_unscaled(values: np.ndarray, profile: str) -> None:
    """Refuse z-scores, known by their profile's name or by their values."""
    if "zscore" in profile or _are_z_scores(values):
        raise InputError(
            "The expression is z-scores, which give every gene the same variance, so the variance "
            "screen would rank noise.\nPass unscaled values with --expression FILE, or use "
            "--screen cox or --gene-list FILE."
        )


def _are_z_scores(values: np.ndarray) -> bool:
    """Roughly: they may be scaled on other samples, such as the diploid ones or a whole study."""
    spreads = np.nanstd(values, axis=0)
    offsets = np.abs(np.nanmean(values, axis=0))
    centred = np.median(offsets) < _CENTRED_WITHIN * np.median(spreads)
    low, high = np.percentile(spreads, [25, 75])
    return bool(centred and _UNIT_SPREADS[0] < low and high < _UNIT_SPREADS[1])
