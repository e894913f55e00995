"""Sequencing depth, which ranks do not hide."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from pydantic import BaseModel

from ..errors import InputError

_COUNTS_REACH = 100


class DepthAccount(BaseModel):
    scaled: bool


@dataclass(frozen=True)
class Levelled:
    values: pd.DataFrame
    account: DepthAccount


def level_depth(observed: pd.DataFrame, scale: str) -> Levelled:
    values = observed.to_numpy()
    whole = all(not ((row % 1 > 0) | (row < 0)).any() for row in values)
    if scale == "counts" or (scale == "auto" and whole and np.nanmax(values) > _COUNTS_REACH):
        return Levelled(observed / size_factors(values)[:, None], DepthAccount(scaled=True))
    return Levelled(observed, DepthAccount(scaled=False))


def size_factors(counts: np.ndarray) -> np.ndarray:
    """Each sample's median ratio to the genes' geometric means (Anders and Huber 2010)."""
    logs = np.log(np.where(counts > 0, counts, np.nan))
    logs = logs[:, np.isnan(logs).mean(axis=0) <= 0.2]
    if np.isnan(logs).all(axis=1).any():
        raise InputError("The expression looks like read counts, but a sample has almost no reads.")
    return np.exp(np.nanmedian(logs - np.nanmean(logs, axis=0), axis=1))
