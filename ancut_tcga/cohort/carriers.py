"""The genes of a 0/1 assay that have enough carriers to tell anything."""

import numpy as np
import pandas as pd
from scipy.stats import t

from ..errors import InputError
from ..numeric.columns import standardize
from ..numeric.multiple_testing import FDR_LEVEL
from ..numeric.resampling import FOLDS
from ..study.accounts import CarrierAccount
from .impute import fill_with_means

# One for each fold of the cross-validation. With fewer, a single patient decides the effect.
MIN_CARRIERS = FOLDS


def has_enough_carriers(calls: np.ndarray) -> np.ndarray:
    """Per gene. It needs as many samples without the change, to compare them with."""
    return np.minimum((calls == 1).sum(axis=0), (calls == 0).sum(axis=0)) >= MIN_CARRIERS


def count_carriers(
    name: str, calls: pd.DataFrame, copy_number: pd.DataFrame | None
) -> CarrierAccount:
    """Among the samples that are used."""
    tested = calls.loc[:, has_enough_carriers(calls.to_numpy())]
    if tested.empty:
        carriers = calls.sum()
        raise InputError(
            f"No gene in the {name} data has {MIN_CARRIERS} carriers and {MIN_CARRIERS} others "
            f"among the {len(calls)} samples used: the commonest, {carriers.idxmax()}, has "
            f"{carriers.max():.0f}. Leave {name} out."
        )
    return CarrierAccount(
        needed=MIN_CARRIERS,
        tested=tested.sum().astype(int).sort_values(ascending=False, kind="stable").to_dict(),
        not_tested=calls.shape[1] - tested.shape[1],
        with_own_copy_number={} if copy_number is None else _with_copies(tested, copy_number),
    )


def _with_copies(calls: pd.DataFrame, copy_number: pd.DataFrame) -> dict[str, float]:
    """The correlation, for genes whose carriers clearly differ in that gene's copy number.

    Ranks keep one carrier's amplification from making it so.
    """
    genes = calls.columns.intersection(copy_number.columns)
    if genes.empty:
        return {}
    x, y = (
        standardize(fill_with_means(table.to_numpy(float, copy=True)))
        for table in (calls[genes], copy_number[genes].rank())
    )
    r, freedom = pd.Series(np.einsum("ij,ij->j", x, y) / (len(x) - 1), genes), len(x) - 2
    least_t = t.isf(FDR_LEVEL / 2 / len(genes), freedom)
    clear = r[r**2 * freedom > least_t**2 * (1 - r**2)]
    return clear.sort_values(key=abs, ascending=False).round(2).to_dict()
