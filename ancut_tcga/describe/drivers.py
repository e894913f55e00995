"""Candidate drivers: genes through whose expression copy number reaches a cluster."""

import numpy as np
import pandas as pd

from ..cluster.graph import MIN_CLUSTER_SIZE
from ..numeric.columns import standardize
from ..numeric.labels import among
from ..numeric.multiple_testing import FDR_LEVEL, benjamini_hochberg
from ..numeric.threads import serial_blas, thread_map
from ..study.genome import parse_locations
from .copy_number import Genome, band_span
from .mediation import Chain, measure_chains

BEST_SHOWN = 10  # of each cluster, even where they miss the FDR
_SAME_EVENT = 0.7  # the correlation of two genes' copy number
_COLUMNS = [
    *("cluster", "gene", "region", "location", "r_cis", "r_copy_number", "r_expression"),
    *("strength", "p", "fdr", "clustered"),
]


@serial_blas()
def find_drivers(
    expression: pd.DataFrame,
    genome: Genome,
    clustered: pd.DataFrame,
    members: pd.DataFrame,
    adjustments: list[np.ndarray],
) -> pd.DataFrame:
    """A driver must hold beside each of the `adjustments`.

    `expression` holds every gene. `clustered` holds the clustered ones, standardized, and `members`
    has a row for each of those: cluster, membership and location.
    """
    members = members.assign(chromosome=parse_locations(members.location).chromosome)
    member_values = clustered.to_numpy(np.float32)
    places = genome.places
    measured = places[
        (places.scale == "gene")
        & (places.chromosome != "")
        & among(places.name, expression.columns)
    ]
    values, columns = expression.to_numpy(), expression.columns.get_indexer(measured.name)
    candidates = genome.candidates
    unscaled = candidates.values if candidates.unscaled is None else candidates.unscaled

    def on_chromosome(chromosome: str) -> tuple[pd.DataFrame, int]:
        here = (measured.chromosome == chromosome).to_numpy()
        at = measured.index[here].to_numpy()
        numbers, scores = _scores_without(chromosome, member_values, members)
        own = standardize(values[:, columns[here]].astype(np.float32))
        chain = Chain(unscaled[:, at], candidates.values[:, at], own, scores)
        amplitude = _amplitude_elsewhere(genome, at[0])
        table = measure_chains(chain, adjustments, amplitude, BEST_SHOWN)
        return table.assign(cluster=numbers[table.score], at=at[table.gene]), len(at) * len(numbers)

    tested = thread_map(on_chromosome, measured.chromosome.unique())
    if not tested:
        return pd.DataFrame(columns=_COLUMNS)
    table = pd.concat([table for table, _ in tested], ignore_index=True)
    table = _best(table, sum(count for _, count in tested))
    found = places.loc[table["at"]].set_axis(table.index)
    table["gene"], table["location"] = found.name, found.chromosome + found.band
    table["clustered"] = among(table.gene, clustered.columns)
    table["region"] = ""
    keys = [table.cluster, found.arm, table.r_copy_number > 0, table.fdr < FDR_LEVEL]
    for rows in table.groupby(keys).groups.values():
        table.loc[rows, "region"] = _regions(table["at"][rows].to_numpy(), unscaled, places)
    return table[_COLUMNS]


def _scores_without(
    chromosome: str, values: np.ndarray, members: pd.DataFrame
) -> tuple[np.ndarray, np.ndarray]:
    """The numbers of the clusters that have genes elsewhere, and their scores from those genes.

    A gene's neighbours share its copy number, and would vouch for it as the gene itself would.
    """
    elsewhere = members.chromosome != chromosome
    sizes = elsewhere.groupby(members.cluster).sum()
    numbers = sizes.index[sizes >= MIN_CLUSTER_SIZE].to_numpy()
    belongs = members.cluster.to_numpy()[:, None] == numbers
    weights = (members.membership * elsewhere).to_numpy(np.float32)[:, None] * belongs
    return numbers, standardize(values @ weights)


def _amplitude_elsewhere(genome: Genome, candidate: int) -> np.ndarray | None:
    if (confounders := genome.candidates.confounders) is None:
        return None
    return confounders.values[:, [own[candidate] for own in confounders.of_candidates]]


def _best(table: pd.DataFrame, tests: int) -> pd.DataFrame:
    """`table` holds all of the `tests` with p < 0.05. No other can change an FDR under 0.05."""
    table = table.assign(fdr=benjamini_hochberg(table.p.to_numpy()) * tests / max(len(table), 1))
    table["fdr"] = table.fdr.clip(upper=1)
    table = table.sort_values(["cluster", "strength", "at"], ascending=[True, False, True])
    among_best = table.groupby("cluster").cumcount() < BEST_SHOWN
    return table[among_best | (table.fdr < FDR_LEVEL)].reset_index(drop=True)


def _regions(at: np.ndarray, copies: np.ndarray, places: pd.DataFrame) -> np.ndarray:
    """Of one arm's candidates, best first: each joins the best one that is altered with it."""
    names, waiting = np.empty(len(at), object), np.arange(len(at))
    while len(waiting):
        values = copies[:, at[waiting]]
        together = values[:, 0] @ values / (len(values) - 1) >= _SAME_EVENT
        together[0] = True
        names[waiting[together]] = band_span(places.iloc[at[waiting[together]]])
        waiting = waiting[~together]
    return names
