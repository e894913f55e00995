"""Whether a cluster crowds onto one chromosome arm."""

import numpy as np
import pandas as pd

from ..numeric.multiple_testing import benjamini_hochberg, overlap_p
from ..study.genome import parse_locations

_CONCENTRATED_SHARE = 0.25
CROWDED_FDR = 0.01


def arm_concentration(locations: pd.Series, labels: np.ndarray) -> pd.DataFrame:
    """Per cluster, its most over-represented arm against the clustered genes."""
    counts = pd.crosstab(labels, parse_locations(locations).arm.to_numpy())
    sizes = counts.sum(axis=1).to_numpy()
    counts = counts.drop(columns="", errors="ignore")
    if counts.empty:
        counts = pd.DataFrame({"": np.zeros(len(sizes), int)})
    totals, on_arm = counts.sum().to_numpy(), counts.to_numpy()
    p = np.array(
        [overlap_p(row, len(labels), totals, n) for row, n in zip(on_arm, sizes, strict=True)]
    )
    best = np.arange(len(p)), np.lexsort((-on_arm, p))[:, 0]
    share, fdr = on_arm[best] / sizes, benjamini_hochberg(p.ravel()).reshape(p.shape)[best]
    return pd.DataFrame(
        {
            "arm": counts.columns[best[1]],
            "arm_share": share,
            "arm_fdr": fdr,
            "concentrated": (share >= _CONCENTRATED_SHARE) & (fdr < CROWDED_FDR),
        }
    )
