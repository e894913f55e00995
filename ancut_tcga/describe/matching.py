"""Which clusters of two results are the same group, whatever their numbers."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from ..cluster.graph import MIN_CLUSTER_SIZE
from ..cluster.stability import STABLE_FROM, shared_counts
from ..numeric.columns import correlations
from ..numeric.correlation_test import correlation_p
from ..numeric.multiple_testing import FDR_LEVEL, overlap_p
from ..numeric.resampling import MIN_SAMPLES
from ..study.sample_ids import identify
from .relations import RELATED_FROM
from .tables import CORE_MEMBERSHIP

BY_GENES, BY_FOLLOWERS, BY_SCORES = "genes", "followers", "scores"


@dataclass(frozen=True)
class Grouping:
    """One result's clusters, which count from 0 here."""

    members: pd.Series  # by clustered gene
    followers: pd.Series  # by core gene, and by unclustered gene that follows a score as closely
    scores: pd.DataFrame  # by sample key

    @classmethod
    def of(cls, tables: dict[str, pd.DataFrame]) -> "Grouping":
        members = tables["clusters"].set_index("gene")
        followers = members.cluster[members.core]
        if (genes := tables.get("genes")) is not None:
            others = genes[(genes.code != "") & (genes.membership >= CORE_MEMBERSHIP)]
            followers = pd.concat([followers, others.set_index("gene").cluster.astype(int)])
        scores = tables["scores"].set_index("sample").filter(like="cluster_")
        return cls(members.cluster - 1, followers - 1, scores.rename(lambda x: identify(x).key))

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.members, minlength=self.scores.shape[1])


class Match(NamedTuple):
    a: int  # from 0
    b: int
    basis: str


def match_clusters(a: Grouping, b: Grouping) -> list[Match]:
    """Each cluster has one partner at most, and none without evidence.

    Shared genes decide first. Results that clustered different genes are then matched by the
    genes that follow each cluster, and last by their scores in the samples that both have.
    """
    genes = a.followers.index
    clustered = np.maximum(*(x.members.index.get_indexer(genes) for x in (a, b))) >= 0
    evidence = {
        BY_GENES: _convincing(shared_genes(a.members, b.members, a, b), a, b),
        BY_FOLLOWERS: _convincing(shared_genes(a.followers[clustered], b.followers, a, b), a, b),
        BY_SCORES: _related(a, b),
    }
    matches: list[Match] = []
    for basis, weights in evidence.items():
        for match in matches:
            weights[match.a, :] = weights[:, match.b] = 0
        pairs = zip(*scipy.optimize.linear_sum_assignment(weights, maximize=True), strict=True)
        matches += [Match(int(i), int(j), basis) for i, j in pairs if weights[i, j] > 0]
    return sorted(matches)


def shared_genes(left: pd.Series, right: pd.Series, a: Grouping, b: Grouping) -> np.ndarray:
    """Clusters of `a` x clusters of `b`: the genes that `left` and `right` label so."""
    at = right.index.get_indexer(left.index)
    shape = a.scores.shape[1], b.scores.shape[1]
    return shared_counts(left.to_numpy()[at >= 0], right.to_numpy()[at[at >= 0]], shape)


def score_agreement(a: Grouping, b: Grouping) -> tuple[np.ndarray, int]:
    """The scores' correlations in the shared samples (NaN if too few), and how many those are."""
    shared = a.scores.index.intersection(b.scores.index)
    if len(shared) < MIN_SAMPLES:
        return np.full((a.scores.shape[1], b.scores.shape[1]), np.nan), len(shared)
    return correlations(*(x.scores.loc[shared].to_numpy() for x in (a, b))), len(shared)


def _convincing(shared: np.ndarray, a: Grouping, b: Grouping) -> np.ndarray:
    """The counts that are a quarter of each cluster's comparable genes, and no accident; else 0."""
    rows, columns = shared.sum(axis=1), shared.sum(axis=0)
    # A handful of genes cannot speak for hundreds, but may be most of a tiny cluster.
    smaller = np.minimum.outer(a.sizes, b.sizes)
    fewest = np.minimum(np.maximum(MIN_CLUSTER_SIZE, smaller / 10), smaller / 2)
    kept = (shared >= fewest) & (4 * shared >= np.maximum.outer(rows, columns))
    for i, j in np.argwhere(kept):
        # Where one cluster holds nearly all the comparable genes, no overlap could be significant.
        if shared[i, j] < STABLE_FROM * (rows[i] + columns[j] - shared[i, j]):
            p = overlap_p(shared[i, [j]], shared.sum(), rows[[i]], columns[j]).item()
            kept[i, j] = p * shared.size < FDR_LEVEL
    return shared * kept


def _related(a: Grouping, b: Grouping) -> np.ndarray:
    r, samples = score_agreement(a, b)
    if samples < MIN_SAMPLES:
        return np.zeros(r.shape)
    p = correlation_p(r, samples - 2)
    return r * ((r >= RELATED_FROM) & (p * r.size < FDR_LEVEL))
