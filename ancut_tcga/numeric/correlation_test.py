"""The significance of a correlation."""

import numpy as np
from scipy.special import stdtr


def correlation_p(r: np.ndarray | float, freedom: float) -> np.ndarray:
    """The one-sided chance of at least `r`. With n pairs, there are n - 2 degrees of freedom."""
    r, freedom = np.clip(np.asarray(r, float), -1 + 1e-12, 1 - 1e-12), max(freedom, 1)
    return stdtr(freedom, -r * np.sqrt(freedom / (1 - r**2)))
