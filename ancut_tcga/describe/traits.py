"""Each cluster's score against clinical traits, and against survival where that is no circle."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..cohort.traits import Outcome, Trait, Traits
from ..numeric.aside import aside
from ..numeric.columns import orthonormal_basis, residuals, standardize
from ..numeric.multiple_testing import benjamini_hochberg
from ..numeric.threads import serial_blas
from ..screen.hazard import hazard_ratios

_COLUMNS = [
    *("cluster", "trait", "kind", "level", "unit", "samples", "effect", "low", "high", "p"),
    *("hazard_ratio", "hazard_low", "hazard_high", "column"),
]
_SPARE_FREEDOM = 3


def trait_effects(
    traits: Traits, scores: pd.DataFrame, adjustments: list[np.ndarray]
) -> pd.DataFrame:
    """`scores` is samples x clusters. A trait must hold beside each of the `adjustments`."""
    return aside(partial(_effects, traits, scores, adjustments))()  # for statsmodels


@serial_blas()
def _effects(traits: Traits, scores: pd.DataFrame, adjustments: list[np.ndarray]) -> pd.DataFrame:
    rows = [row for trait in traits.columns for row in _of_trait(trait, scores, adjustments)]
    if traits.outcome:
        rows += _of_survival(traits.outcome, scores)
    table = pd.DataFrame(rows, columns=_COLUMNS).dropna(subset="p")
    table["fdr"] = benjamini_hochberg(table.p.to_numpy(float))
    return table.sort_values("cluster", kind="stable")


def sample_traits(traits: Traits) -> pd.DataFrame:
    tables = [
        pd.DataFrame({"trait": x.name, "value": x.values, "number": x.numbers}).dropna(
            subset="value"
        )
        for x in traits.columns
    ]
    return pd.concat(tables).rename_axis("sample").reset_index()


def _of_trait(
    trait: Trait, scores: pd.DataFrame, adjustments: list[np.ndarray]
) -> Iterator[dict[str, Any]]:
    known = trait.values.notna().to_numpy()
    design, levels, unit = _design(trait)
    held = [orthonormal_basis(columns[known]) for columns in adjustments]
    if not all(_is_separable(design, columns) for columns in held):
        return
    about = {"trait": trait.name, "kind": trait.kind, "unit": unit, "column": trait.column}
    for cluster, score in enumerate(scores.to_numpy()[known].T, start=1):
        fits = np.array([_linear_model(score, design, columns) for columns in held])
        for level, estimates in zip(levels, fits.transpose(1, 0, 2), strict=True):
            found = _most_cautious(*estimates.T)
            yield {"cluster": cluster, "level": level, "samples": len(score), **about, **found}


def _design(trait: Trait) -> tuple[np.ndarray, list[str], str]:
    """The trait's columns in the model, the level of each, and what their effects are per."""
    if trait.numbers is None:
        values = trait.values.dropna()
        reference = values.mode().iloc[0]
        indicators = pd.get_dummies(values).drop(columns=reference)
        return indicators.to_numpy(float), list(indicators), f"against {reference}"
    numbers = trait.numbers.dropna().to_numpy()[:, None]
    if trait.kind == "ordered":
        return numbers, [""], "per step"
    return standardize(numbers), [""], f"per standard deviation ({numbers.std(ddof=1):.4g})"


def _is_separable(design: np.ndarray, held: np.ndarray) -> bool:
    """False for a trait that was regressed out, or that leaves too few patients to spare."""
    left = orthonormal_basis(residuals(design, held))
    spare = len(design) - 1 - design.shape[1] - held.shape[1]
    return left.shape[1] == design.shape[1] and spare >= _SPARE_FREEDOM


def _linear_model(score: np.ndarray, design: np.ndarray, held: np.ndarray) -> np.ndarray:
    """For each column of `design`: the effect, its 95% interval, and p."""
    from statsmodels.regression.linear_model import OLS

    fit = OLS(score, np.column_stack([design, held, np.ones(len(score))]), hasconst=True).fit()
    return np.column_stack([fit.params, fit.conf_int(), fit.pvalues])[: design.shape[1]]


def _most_cautious(
    effects: np.ndarray, lows: np.ndarray, highs: np.ndarray, p: np.ndarray
) -> dict[str, float]:
    """Of several models: the weakest effect, and an interval that covers them all."""
    agree = (effects > 0).all() or (effects < 0).all()
    return {
        "effect": effects[p.argmax()],
        "low": lows.min(),
        "high": highs.max(),
        "p": p.max() if agree else 1.0,
    }


def _of_survival(outcome: Outcome, scores: pd.DataFrame) -> Iterator[dict[str, Any]]:
    survival, account = outcome.survival, outcome.account
    ratios = hazard_ratios(scores.loc[survival.index].to_numpy(), survival)
    for cluster, found in enumerate(ratios.itertuples(), start=1):
        yield {
            "cluster": cluster,
            "trait": "survival",
            "kind": "survival",
            "level": account.endpoint or "",
            "unit": "log hazard ratio per standard deviation of the score",
            "samples": len(survival),
            "effect": found.coef,
            "low": found.low,
            "high": found.high,
            "p": found.p,
            "hazard_ratio": np.exp(found.coef),
            "hazard_low": np.exp(found.low),
            "hazard_high": np.exp(found.high),
            "column": ", ".join(filter(None, (account.time, account.event, account.entry))),
        }
