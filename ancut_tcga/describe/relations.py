"""Whether clusters are separate programmes, by the correlation of their scores."""

from itertools import combinations

import numpy as np
import pandas as pd

from ..numeric.columns import correlations

SHADES, MIRROR = "shades", "mirror"
# Two scores then share more than half of their variance.
RELATED_FROM = np.sqrt(0.5)


def score_correlations(scores: np.ndarray) -> pd.DataFrame:
    """One row per pair of clusters; `scores` is samples x clusters."""
    r = correlations(scores, scores)
    pairs = [(a + 1, b + 1, r[a, b], _relation(r[a, b])) for a, b in combinations(range(len(r)), 2)]
    return pd.DataFrame(pairs, columns=["cluster", "other", "r", "relation"])


def _relation(r: float) -> str:
    if abs(r) < RELATED_FROM:
        return ""
    return SHADES if r > 0 else MIRROR
