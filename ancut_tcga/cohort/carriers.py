"""The genes of a 0/1 assay that have enough carriers to tell anything."""

import numpy as np
import pandas as pd
import scipy

from ..errors import InputError
from ..numeric.columns import residuals
from ..numeric.multiple_testing import FDR_LEVEL
from ..numeric.resampling import FOLDS
from ..study.accounts import CarrierAccount
from .impute import fill_with_means

# One for each fold of the cross-validation. With fewer, a single patient decides the effect.
MIN_CARRIERS = FOLDS
# With fewer, a sample's burden cannot be told from its drivers.
MIN_GENES_FOR_BURDEN = 20


def has_enough_carriers(calls: np.ndarray) -> np.ndarray:
    """Per gene. It needs as many samples without the change, to compare them with."""
    return np.minimum((calls == 1).sum(axis=0), (calls == 0).sum(axis=0)) >= MIN_CARRIERS


def burden_of(calls: np.ndarray) -> np.ndarray:
    """Per sample, a rate of hits in any one gene. `calls` holds the rare genes too."""
    if calls.shape[1] < MIN_GENES_FOR_BURDEN:
        return np.ones(len(calls))
    share = ((calls == 1).sum(axis=1) + 0.5) / ((calls >= 0).sum(axis=1) + 1)
    # Hits also fall on genes that are hit already, so their rate outgrows that share.
    return -np.log1p(-share)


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
    burden = burden_of(calls.to_numpy())
    return CarrierAccount(
        needed=MIN_CARRIERS,
        tested=tested.sum().astype(int).sort_values(ascending=False, kind="stable").to_dict(),
        not_tested=calls.shape[1] - tested.shape[1],
        with_own_copy_number={}
        if copy_number is None
        else _with_copies(tested, copy_number, burden),
    )


def _with_copies(
    calls: pd.DataFrame, copy_number: pd.DataFrame, burden: np.ndarray
) -> dict[str, float]:
    """The correlation, for genes whose carriers clearly differ in that gene's copy number.

    It is taken on ranks and given the burden, so one amplification or hypermutation is not enough.
    """
    genes = calls.columns.intersection(copy_number.columns)
    if genes.empty:
        return {}
    x, y = (
        residuals(fill_with_means(table.to_numpy(float, copy=True)), np.log(burden)[:, None])
        for table in (calls[genes], copy_number[genes].rank())
    )
    r, freedom = pd.Series(np.einsum("ij,ij->j", x, y) / (len(x) - 1), genes), len(x) - 3
    least_t = scipy.stats.t.isf(FDR_LEVEL / 2 / len(genes), freedom)
    clear = r[r**2 * freedom > least_t**2 * (1 - r**2)]
    return clear.sort_values(key=abs, ascending=False).round(2).to_dict()
