"""Which genes go on to be clustered: by survival, by variance, or from a list."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..cohort.prepared import Prepared
from ..numeric.labels import among
from ..numeric.threads import thread_map
from .cox import cox_screen
from .cox_newton import RiskSets, fit_genes
from .variance import check_unscaled, log_scale, needs_logs

_COX_COLUMNS = ["coef", "se", "p", "fdr"]


@dataclass(frozen=True)
class Screen:
    """The Cox screen if there is a `survival`, else the variance screen."""

    values: pd.DataFrame
    survival: pd.DataFrame | None
    covariates: np.ndarray | None
    took_logs: bool = False

    @classmethod
    def of(cls, prepared: Prepared) -> "Screen":
        cohort, transformed = prepared.cohort, prepared.expression.values
        if cohort.survival is not None:
            return cls(transformed, cohort.survival, cohort.covariates)
        unscaled = prepared.levelled.values[transformed.columns]
        check_unscaled(unscaled.to_numpy(), prepared.study.profiles.get("expression", ""))
        take_logs = needs_logs(unscaled.to_numpy())
        return cls(log_scale(unscaled) if take_logs else unscaled, None, None, take_logs)


@dataclass(frozen=True)
class Selection:
    screen: Screen | None  # None with a gene list
    prescreen: pd.DataFrame  # by gene: coef, se, p, fdr, strength, selected
    genes: pd.Index  # those to cluster


def rank_genes(screen: Screen) -> pd.DataFrame:
    """Every gene, the strongest first; `strength` is NaN for one that cannot be ranked."""
    if (s := screen.survival) is None:
        table = pd.DataFrame(np.nan, screen.values.columns.rename("gene"), _COX_COLUMNS)
        table["strength"] = np.nanvar(screen.values.to_numpy(), axis=0)
    else:
        table = cox_screen(screen.values, s.time, s.event, s.entry, screen.covariates)
        # Unlike p, the statistic cannot underflow to a tie.
        table["strength"] = (table.coef / table.se).abs()
    return table.sort_values("strength", ascending=False, kind="stable")


def keep_top(ranking: pd.DataFrame, top_genes: int) -> pd.DataFrame:
    passes = ranking.strength.notna() & (np.arange(len(ranking)) < top_genes)
    return ranking.assign(selected=passes)


def keep_listed(measured: pd.Index, genes: list[str]) -> pd.DataFrame:
    table = pd.DataFrame(np.nan, pd.Index(genes, name="gene"), [*_COX_COLUMNS, "strength"])
    return table.assign(selected=among(table.index, measured))


def selection_frequency(screen: Screen, top_genes: int, halves: list[np.ndarray]) -> pd.Series:
    """How often each gene passes the same screen on a half of the patients."""
    values = screen.values.to_numpy()

    def selected(rows: np.ndarray) -> np.ndarray:
        if screen.survival is None:
            strength = pd.DataFrame(values[rows]).var().to_numpy()
        else:
            risk = RiskSets.of(*screen.survival[["time", "event", "entry"]].to_numpy()[rows].T)
            covariates = None if screen.covariates is None else screen.covariates[rows]
            coef, se = fit_genes(values[rows], risk, covariates)
            strength = np.abs(coef / se)
        passes = np.zeros(len(strength), bool)
        passes[np.argsort(-strength, kind="stable")[:top_genes]] = True
        return passes & ~np.isnan(strength)

    return pd.Series(
        np.mean(thread_map(selected, halves, values.nbytes), axis=0), screen.values.columns
    )
