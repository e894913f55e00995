"""Names of genes and samples, as keys."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd

Labels: TypeAlias = Sequence[str] | pd.Index | pd.Series


def among(labels: Labels, others: Labels) -> np.ndarray:
    """As pandas' `isin`, which takes 40 times as long on thousands of strings."""
    return pd.Index(others).unique().get_indexer(labels) >= 0
