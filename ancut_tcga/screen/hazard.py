"""The hazard ratio of each of a few scores, with its interval."""

import warnings
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from ..numeric.columns import standardize

_HALF_WIDTH = ndtri(0.975)  # of a 95% interval, in standard errors
_NO_ESTIMATE = np.nan, np.nan


def hazard_ratios(scores: np.ndarray, survival: pd.DataFrame) -> pd.DataFrame:
    """One Cox model per column of `scores`, with Efron's ties and delayed entry.

    `survival` holds time, event and entry, row for row. `coef`, `se`, `low` and `high` are on the
    log scale, per standard deviation, and `p` is Wald's. A row is NaN if its column has a missing
    value or no finite estimate.
    """
    fits = [_fit(column, survival) for column in np.asarray(scores, dtype=float).T]
    table = pd.DataFrame(fits, columns=["coef", "se"], dtype=float)
    return table.assign(
        low=table.coef - _HALF_WIDTH * table.se,
        high=table.coef + _HALF_WIDTH * table.se,
        p=2 * ndtr(-(table.coef / table.se).abs()),
    )


def _fit(score: np.ndarray, survival: pd.DataFrame) -> tuple[float, float]:
    from statsmodels.duration.hazard_regression import PHReg

    if not survival.event.any() or not np.isfinite(score).all() or np.ptp(score) == 0:
        return _NO_ESTIMATE
    time, event, entry = (survival[name].to_numpy(float) for name in ("time", "event", "entry"))
    # A patient is at risk only after their entry. statsmodels would count the moment itself.
    after_entry = np.nextafter(entry, np.inf)
    model = PHReg(time, standardize(score[:, None]), event, after_entry, ties="efron")
    # Newton's method is the quickest, but it can overshoot on a score with outliers.
    for method in ("newton", "bfgs"):
        with warnings.catch_warnings(action="ignore"):
            try:
                fit = model.fit(method=method)
            except np.linalg.LinAlgError:
                continue
            if _is_peak(model.loglike, fit.params, fit.bse):
                return fit.params[0], fit.bse[0]
    return _NO_ESTIMATE


def _is_peak(likelihood: Callable[[np.ndarray], float], coef: np.ndarray, se: np.ndarray) -> bool:
    """A score that orders the events perfectly has none: its likelihood rises for ever."""
    below, at, above = (likelihood(coef + step * se) for step in (-0.01, 0, 0.01))
    return bool(below < at > above)
