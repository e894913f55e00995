"""A part of a large matrix that is enough to measure it by."""

import numpy as np
import pandas as pd


def evenly_by_name(names: pd.Index, most: int) -> np.ndarray:
    """Positions of up to `most` names, spread over their sorted order, whatever order they have."""
    order = names.argsort()
    return order[np.linspace(0, len(names) - 1, min(most, len(names))).round().astype(int)]
