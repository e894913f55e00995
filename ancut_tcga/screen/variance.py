"""The scale that the variance screen ranks on. Ranks would give every gene one variance."""

import numpy as np
import pandas as pd

_UNLOGGED_ABOVE = 50


def log_scale(observed: pd.DataFrame) -> pd.DataFrame:
    values = observed.to_numpy()
    # Logs stay small, and z-scores are often negative.
    if np.nanmax(values) > _UNLOGGED_ABOVE and (values < 0).mean() < 0.1:
        values = np.log2(np.maximum(values, 0) + 1)
    return pd.DataFrame(values, observed.index, observed.columns, copy=False)
