"""Which genes go on to be clustered: by survival, by variance, or from a list."""

import numpy as np
import pandas as pd

from .cox import cox_screen
from .transform import Expression

_COX_COLUMNS = ["coef", "se", "p", "fdr"]


def rank_by_survival(
    expression: pd.DataFrame, survival: pd.DataFrame, covariates: np.ndarray | None
) -> pd.DataFrame:
    """Every gene's Cox fit, the strongest first."""
    table = cox_screen(expression, survival.time, survival.event, survival.entry, covariates)
    # The statistic still orders genes whose p-values have underflowed to 0.
    return table.iloc[np.argsort(-np.abs(table.coef / table.se).to_numpy(), kind="stable")]


def rank_by_variance(expression: Expression) -> pd.DataFrame:
    variance = expression.variance.sort_values(ascending=False, kind="stable").rename_axis("gene")
    return pd.DataFrame(np.nan, variance.index, _COX_COLUMNS).assign(variance=variance)


def listed_genes(expression: pd.DataFrame, genes: list[str]) -> pd.DataFrame:
    table = pd.DataFrame(np.nan, pd.Index(genes, name="gene"), _COX_COLUMNS)
    return table.assign(measured=table.index.isin(expression.columns))


def select(ranking: pd.DataFrame, top_genes: int) -> pd.Series:
    """Whether each gene of a ranking passes the screen."""
    if "measured" in ranking:
        return ranking.measured
    usable = ranking["variance" if "variance" in ranking else "p"].notna()
    return usable & (np.arange(len(ranking)) < top_genes)
