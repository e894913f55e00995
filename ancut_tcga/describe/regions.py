"""Each cluster's associated regulators, in regions, since neighbours share their copy number."""

import numpy as np
import pandas as pd
from scipy.special import betainc

from ..cohort.regulators import Matrices
from ..numeric.columns import correlations
from ..numeric.multiple_testing import FDR_LEVEL, benjamini_hochberg
from ..study.genome import parse_locations

REGIONS_PER_CLUSTER = 10
# The correlation with its lead that a feature needs to join a region.
_ON_ONE_ARM, _ELSEWHERE = 0.3, 0.7
_COLUMNS = ["cluster", "assay", "region", "r", "p", "fdr", "size", "lead", "features"]


def associated_regions(
    matrices: Matrices, scores: np.ndarray, locations: pd.Series
) -> pd.DataFrame:
    """Greedily: the strongest feature left, with those on its chromosome that move with it."""
    x, names = matrices.regulators, matrices.features.feature.to_numpy()
    assays = matrices.features.assay.to_numpy()
    places = parse_locations(locations.reindex(names))
    chromosomes, arms = places.chromosome.to_numpy(), places.arm.to_numpy()
    r = correlations(scores, x)
    freedom = len(x) - 2 - (0 if matrices.removed is None else matrices.removed.shape[1])
    p = betainc(freedom / 2, 0.5, np.clip(1 - r**2, 0, 1))
    fdr = benjamini_hochberg(p.ravel()).reshape(p.shape)
    rows = []
    for cluster in range(len(r)):
        left = np.argsort(-np.abs(r[cluster]).round(10), kind="stable")
        left = left[fdr[cluster, left] < FDR_LEVEL]
        for _ in range(REGIONS_PER_CLUSTER):
            if not len(left):
                break
            lead = left[0]
            near = (assays[left] == assays[lead]) & (chromosomes[left] == chromosomes[lead])
            same_arm = (arms[left] == arms[lead]) & bool(arms[lead])
            needed = np.where(same_arm, _ON_ONE_ARM, _ELSEWHERE)
            near &= correlations(x[:, [lead]], x[:, left])[0] > needed
            members, left = left[near], left[~near]
            region = _span(places.iloc[members]) if chromosomes[lead] else names[lead]
            strength = r[cluster, lead], p[cluster, lead], fdr[cluster, lead]
            features = len(members), names[lead], ", ".join(names[members])
            rows.append((cluster + 1, assays[lead], region, *strength, *features))
    return pd.DataFrame(rows, columns=_COLUMNS)


def _span(places: pd.DataFrame) -> str:
    bands = places.sort_values("position").band
    first, last = bands.iloc[0], bands.iloc[-1]
    return places.chromosome.iloc[0] + (first if first == last else f"{first}-{last}")
