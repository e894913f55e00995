"""Each cluster's associated regulators: from the whole of each assay, and each given the others."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..cohort.impute import fill_with_means
from ..numeric.columns import standardize
from ..numeric.multiple_testing import FDR_LEVEL
from ..numeric.threads import serial_blas, thread_map
from ..study.study import Kind
from .carriers import Calls
from .copy_number import Genome, band_span, genome_of
from .forward_selection import Candidates, Effects, select

# Twice the log of the likelihood ratio at a LOD of 2, as in the support interval of a QTL.
_SUPPORT = 4 * np.log(10)
_ALIKE_FROM = 0.7


class Region(NamedTuple):
    cluster: int
    assay: str
    region: str
    r: float
    p: float
    fdr: float
    size: int
    lead: str
    features: str


@serial_blas()
def associated_regions(
    assays: dict[str, pd.DataFrame | Genome],
    kinds: dict[str, Kind],
    scores: np.ndarray,
    adjustments: list[np.ndarray] | None,
) -> pd.DataFrame:
    """`scores` is samples x clusters. A region must hold beside each of the `adjustments`."""
    models = adjustments or [np.empty((len(scores), 0))]
    families = scores.shape[1] * len(assays)
    regions: list[Region] = []
    for name, assay in assays.items():
        regions += _of_assay(name, assay, kinds[name], scores, models, families)
    regions.sort(key=lambda region: (region.cluster, region.fdr))
    return pd.DataFrame(regions, columns=Region._fields)


def searchable(
    assays: dict[str, pd.DataFrame], kinds: dict[str, Kind], locations: pd.Series
) -> dict[str, pd.DataFrame | Genome]:
    """The assays, with copy number made comparable between samples."""
    forms = {
        name: genome_of(assay, locations) if kinds[name] == "copy number" else assay
        for name, assay in assays.items()
    }
    return {name: form for name, form in forms.items() if form is not None}


def _of_assay(
    name: str,
    assay: pd.DataFrame | Genome,
    kind: Kind,
    scores: np.ndarray,
    models: list[np.ndarray],
    families: int,
) -> Iterator[Region]:
    places = None
    if isinstance(assay, Genome):
        candidates, places = assay.candidates, assay.places
        features, choose = places.name.dropna().to_numpy(), partial(select, candidates)
    elif kind == "0/1":
        calls = Calls.of(assay)
        features, candidates, choose = calls.genes, calls.candidates, partial(calls.select)
    else:
        values = standardize(fill_with_means(assay.to_numpy(np.float32, copy=True)))
        features = assay.columns.to_numpy()
        candidates = Candidates(values, np.full(len(features), len(features)))
        choose = partial(select, candidates)
    selections = thread_map(lambda score: choose(score, models, FDR_LEVEL / families), scores.T)
    for cluster, selection in enumerate(selections, start=1):
        for chosen, found in selection.items():
            if places is not None and places.chromosome[chosen]:
                members = _inseparable_neighbours(chosen, found, places)
                region = band_span(places.iloc[members])
            else:
                members = _alike(chosen, found, candidates.values[:, : len(features)])
                region = features[chosen]
            yield Region(
                cluster=cluster,
                assay=name,
                region=region,
                r=found.r[chosen],
                p=found.p[chosen],
                fdr=found.p[chosen] * candidates.tests[chosen] * families,
                size=len(members),
                lead=features[members[0]],
                features=", ".join(features[members]),
            )


def _as_good_as(chosen: int, found: Effects) -> np.ndarray:
    """The candidates that explain the score about as well, and in the same direction."""
    return (found.fit >= found.fit[chosen] - _SUPPORT) & (found.r * found.r[chosen] > 0)


def _inseparable_neighbours(chosen: int, found: Effects, places: pd.DataFrame) -> np.ndarray:
    """The genes of each place that does as well as the chosen one, the strongest first.

    A region crosses the centromere only for a whole arm.
    """
    own, as_good = places.iloc[chosen], _as_good_as(chosen, found)
    on_arm = places.arm == own.arm
    arms = places.arm[as_good & (places.scale == "arm") & (places.chromosome == own.chromosome)]
    bands = places.band[as_good & (places.scale == "band") & on_arm]
    inside = places.arm.isin(arms) | (on_arm & (as_good | places.band.isin(bands)))
    members = np.flatnonzero(inside & (places.scale == "gene"))
    return members[np.argsort(-found.r[members] * found.r[chosen], kind="stable")]


def _alike(chosen: int, found: Effects, values: np.ndarray) -> np.ndarray:
    """The chosen feature, and then those that move with it and do as well."""
    with_chosen = values[:, chosen] @ values / (len(values) - 1)
    members = np.flatnonzero(_as_good_as(chosen, found) & (with_chosen > _ALIKE_FROM))
    return np.append(chosen, members[members != chosen])
