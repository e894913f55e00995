"""The direction among the patients that the Cox screen selects on.

A gene's Cox score is its inner product with the martingale residuals of the model without genes.
So the screened genes correlate with each other, and with whatever predicts survival, even in noise.
With that one vector projected out, what is left of them is independent of the screen.
"""

import numpy as np
import pandas as pd

from ..cohort.regulators import Matrices
from ..numeric.columns import standardize
from .cox_newton import RiskSets, fit_covariates


def screen_direction(survival: pd.DataFrame, covariates: np.ndarray | None) -> np.ndarray:
    """The martingale residuals of the Cox model with the covariates alone."""
    time, event, entry = survival[["time", "event", "entry"]].to_numpy().T
    if covariates is None:
        return martingale_residuals(time, event, entry)
    z, risk = standardize(covariates), RiskSets.of(time, event, entry)
    log_hazard = z @ fit_covariates(z[risk.order], risk)
    return martingale_residuals(time, event, entry, np.exp(log_hazard - log_hazard.max()))


def adjustments(observed: Matrices, tested: Matrices) -> list[np.ndarray]:
    """The columns to hold constant in a test: without the screen's direction, and with it.

    Without it, noise that the screen chose goes with whatever predicts survival. With it, any two
    independent causes of death go with each other. So a finding must hold both ways.
    """
    nothing = np.empty((len(observed.expression), 0))
    plain = nothing if observed.removed is None else observed.removed
    return [plain] if tested is observed or tested.removed is None else [plain, tested.removed]


def martingale_residuals(
    time: np.ndarray,
    event: np.ndarray,
    entry: np.ndarray,
    hazard: np.ndarray | None = None,
    included: np.ndarray | None = None,
) -> np.ndarray:
    """Each patient's events less those expected while at risk, given their relative `hazard`.

    `included` is subsets x patients. It gives a row for each subset, with 0 for the others.
    """
    hazard = np.ones(len(time)) if hazard is None else hazard
    included = np.ones(len(time), bool) if included is None else included
    died = np.flatnonzero(event > 0)
    died = died[np.argsort(time[died])]
    exposed = hazard * included

    def hazard_from_each_death_on(times: np.ndarray) -> np.ndarray:
        falling = np.argsort(times)[::-1]
        remaining = np.searchsorted(-times[falling], -time[died], "right")
        return _running_totals(exposed[..., falling])[..., remaining]

    at_risk = hazard_from_each_death_on(time) - hazard_from_each_death_on(entry)
    # Rounding must not empty a risk set that holds only patients of almost no hazard.
    baseline = _running_totals(included[..., died] / np.maximum(at_risk, hazard[died].min()))
    at_exit, at_entry = (
        baseline[..., np.searchsorted(time[died], t, "right")] for t in (time, entry)
    )
    return event * included - exposed * (at_exit - at_entry)


def _running_totals(values: np.ndarray) -> np.ndarray:
    return np.cumulative_sum(values, axis=-1, include_initial=True)
