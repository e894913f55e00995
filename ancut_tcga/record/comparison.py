"""Two results side by side: which clusters match, and what moved."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from ..cluster.stability import adjusted_rand_of_counts
from ..describe.matching import Grouping, Match, match_clusters, score_agreement, shared_genes
from ..numeric.multiple_testing import FDR_LEVEL
from .derived import DerivedManifest, Origin
from .record import Record
from .tsv import write_tsv

SAME, MOVED, ONLY_A, ONLY_B = "same", "moved", "only_a", "only_b"


class CompareManifest(DerivedManifest):
    kind: Literal["compare"] = "compare"
    a: Origin
    b: Origin


@dataclass(frozen=True, repr=False, eq=False)
class ComparisonRecord:
    a: Record
    b: Record

    @cached_property
    def overlap(self) -> pd.DataFrame:
        """One row per pair of clusters: their shared genes, and their scores' correlation."""
        a, b = self._groupings
        shared = shared_genes(a.members, b.members, a, b)
        rows, columns = np.indices(shared.shape)
        table = {
            "cluster_a": rows + 1,
            "cluster_b": columns + 1,
            "shared": shared,
            "jaccard": shared / (np.add.outer(a.sizes, b.sizes) - shared),
            "score_r": score_agreement(a, b)[0],
        }
        return pd.DataFrame({name: values.ravel() for name, values in table.items()})

    @cached_property
    def matches(self) -> pd.DataFrame:
        """Every cluster once, beside its partner if it has one."""
        pairs = pd.DataFrame(
            [(match.a + 1, match.b + 1, match.basis) for match in self._matches],
            columns=["cluster_a", "cluster_b", "basis"],
        ).astype({"cluster_a": int, "cluster_b": int, "basis": str})
        table = pairs.merge(self.overlap)
        for record, side in ((self.a, "_a"), (self.b, "_b")):
            about = record.tables["cluster_summary"][["cluster", "name", "size"]].add_suffix(side)
            table = table.merge(about, how="outer")
        table = table.sort_values(["cluster_a", "cluster_b"], ignore_index=True)
        sides = [f"{name}_{side}" for side in "ab" for name in ("cluster", "name", "size")]
        whole = ("cluster_a", "size_a", "cluster_b", "size_b", "shared")
        table = table[[*sides, "basis", "shared", "jaccard", "score_r"]]
        text = dict.fromkeys(("name_a", "name_b", "basis"), "")
        return table.astype(dict.fromkeys(whole, "Int64")).fillna(text)

    @cached_property
    def genes(self) -> pd.DataFrame:
        """Each gene that either result clustered, with its two clusters and its status."""
        left, right = (x.clusters[["gene", "cluster"]] for x in (self.a, self.b))
        table = left.merge(right, on="gene", how="outer", suffixes=("_a", "_b"))
        partner = table.cluster_a.map({match.a + 1: match.b + 1 for match in self._matches})
        table["status"] = np.select(
            [table.cluster_b.isna(), table.cluster_a.isna(), partner == table.cluster_b],
            [ONLY_A, ONLY_B, SAME],
            MOVED,
        )
        return table.astype({"cluster_a": "Int64", "cluster_b": "Int64"})

    @cached_property
    def terms(self) -> pd.DataFrame:
        """Each GO process that is enriched in either result, with its best FDR in each."""
        # GO renames terms, so they are compared by ID.
        left, right = (_enriched(record) for record in (self.a, self.b))
        table = left.add_suffix("_a").join(right.add_suffix("_b"), how="outer")
        table["term"] = table.term_b.fillna(table.term_a)
        table["status"] = np.select(
            [table.fdr_b.isna(), table.fdr_a.isna()], [ONLY_A, ONLY_B], SAME
        )
        best_first = table[["fdr_a", "fdr_b"]].min(axis=1).sort_values(kind="stable").index
        return table.loc[best_first, ["term", "fdr_a", "fdr_b", "status"]].reset_index()

    @cached_property
    def agreement(self) -> float:
        """The adjusted Rand index over the genes that both clustered; NaN if it says nothing."""
        shared = self.overlap.pivot(index="cluster_a", columns="cluster_b", values="shared")
        return adjusted_rand_of_counts(shared.to_numpy())

    @property
    def shared_samples(self) -> int:
        """How many samples have the same ID in both."""
        a, b = self._groupings
        return len(a.scores.index.intersection(b.scores.index))

    @cached_property
    def _groupings(self) -> tuple[Grouping, Grouping]:
        return Grouping.of(self.a.tables), Grouping.of(self.b.tables)

    @cached_property
    def _matches(self) -> list[Match]:
        return match_clusters(*self._groupings)


def write_comparison_tables(comparison: ComparisonRecord, folder: Path) -> None:
    for name in ("matches", "overlap", "genes", "terms"):
        write_tsv(getattr(comparison, name), folder / f"{name}.tsv")


def _enriched(record: Record) -> pd.DataFrame:
    table = record.enrichment[record.enrichment.fdr < FDR_LEVEL].sort_values("fdr", kind="stable")
    return table.drop_duplicates("go_id").set_index("go_id")[["term", "fdr"]]
