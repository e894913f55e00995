"""Whether screened genes predict survival at all, in patients whom the screen has not seen."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..numeric.columns import standardize
from ..numeric.resampling import fold_masks, sample_orders
from ..numeric.threads import blocks, thread_map
from .direction import martingale_residuals

_ORDERS_PER_JOB = 200


@dataclass(frozen=True)
class Validation:
    groups: pd.DataFrame  # sample, group, risk, time, event, entry
    p: float


def validate(
    expression: pd.DataFrame, survival: pd.DataFrame, top_genes: int, permutations: int, seed: int
) -> Validation:
    """Split held-out patients by a risk score, and repeat it all with survival shuffled.

    Inside a fold, genes are ranked by the Cox model's score statistic. That is one matrix product
    for all genes and permutations, where the Wald test would be a thousand screens.
    """
    values, outcome = (
        expression.to_numpy(np.float32),
        survival[["time", "event", "entry"]].to_numpy(),
    )
    orders = sample_orders(len(values), permutations, seed)
    risk, top = np.empty(orders.shape), min(top_genes, values.shape[1])

    def score_fold(test: np.ndarray) -> None:
        train = values[~test]
        centre, spread = train.mean(axis=0), train.std(axis=0)
        scaled = (values - centre) / np.where(spread > 1e-6 * np.abs(centre), spread, np.inf)
        for part in blocks(len(orders), _ORDERS_PER_JOB):
            residuals = _residuals_in_training(outcome, orders[part], ~test)
            weights = residuals @ scaled
            weights *= np.abs(weights) >= np.partition(np.abs(weights), -top)[:, [-top]]
            scores = weights @ scaled.T
            seen = scores[:, ~test]
            deviation = scores[:, test] - np.median(seen, axis=1, keepdims=True)
            risk[part, test] = deviation / np.maximum(seen.std(axis=1, keepdims=True), 1e-30)

    thread_map(score_fold, fold_masks(len(values), seed), 4 * values.nbytes)
    # The log-rank statistic, with its permutation variance; one-sided, as high risk must do worse.
    high_risk = standardize((risk > 0).T.astype(float)).T
    excess_events = martingale_residuals(*outcome.T)[orders]
    statistics = (high_risk * excess_events).sum(axis=1)
    groups = pd.DataFrame(
        {"sample": expression.index, "group": np.where(risk[0] > 0, "high", "low"), "risk": risk[0]}
    )
    groups[["time", "event", "entry"]] = outcome
    return Validation(groups, float(np.mean(statistics >= statistics[0])))


def _residuals_in_training(
    outcome: np.ndarray, orders: np.ndarray, train: np.ndarray
) -> np.ndarray:
    """Orders x samples, where each sample has the outcome that the order gives it."""
    included = np.zeros(orders.shape, bool)
    np.put_along_axis(included, orders[:, train], True, axis=1)
    time, event, entry = outcome.T
    residuals = martingale_residuals(time, event, entry, included=included)
    return np.take_along_axis(residuals, orders, axis=1).astype(np.float32)
