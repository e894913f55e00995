"""Each cluster's correlation with copy number, band by band along the genome."""

from dataclasses import dataclass

import numpy as np

from ..record.record import Record

_LABELLED_FROM = 0.022  # a chromosome's share of the bands


@dataclass(frozen=True)
class Stretch:
    chromosome: str
    start: int
    bands: int
    has_room_for_label: bool


@dataclass(frozen=True)
class Profiles:
    names: list[str]  # of the bands, in order
    chromosomes: list[Stretch]
    r: np.ndarray  # clusters x bands
    limit: float  # of r, shared by the clusters so that they can be compared


def band_profiles(record: Record) -> Profiles | None:
    if (table := record.tables.get("bands")) is None or table.r.isna().all():
        return None
    places = table[["chromosome", "band"]].drop_duplicates().reset_index(drop=True)
    r = np.zeros((record.k, len(places)))
    columns = table.groupby(["chromosome", "band"], sort=False).ngroup()
    r[table.cluster - 1, columns] = table.r.fillna(0)
    chromosomes = [
        Stretch(name, int(at[0]), len(at), len(at) >= _LABELLED_FROM * len(places))
        for name, at in places.groupby("chromosome", sort=False).indices.items()
    ]
    chromosomes.sort(key=lambda stretch: stretch.start)
    names = (places.chromosome + places.band).tolist()
    return Profiles(names, chromosomes, r, max(0.3, np.ceil(10 * np.abs(r).max()) / 10))
