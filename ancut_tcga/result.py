"""A finished analysis: what users hold."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from .errors import InputError
from .record.record import Record, read_record
from .record.tables import SCHEMAS
from .report.findings import summary_lines
from .report.notebook import as_anndata, summary_html
from .report.saving import save_result
from .settings import Settings

if TYPE_CHECKING:
    from anndata import AnnData
    from matplotlib.figure import Figure

    from .downstream.outcomes import Comparison, Validation


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """What `analyze` returns, and `Result.load` reads from a folder.

    It shows its summary in Jupyter. Clusters count from 1, largest first. docs/outputs.md explains
    each table and column.
    """

    record: Record

    @cached_property
    def manifest(self) -> dict[str, Any]:
        """The record of the run, as manifest.json holds it."""
        return self.record.manifest.model_dump(mode="json")

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table, by its file's name without .tsv."""
        return self.record.tables

    @property
    def clusters(self) -> pd.DataFrame:
        """One row per clustered gene, by cluster and with hubs first."""
        return self.record.clusters

    @property
    def enrichment(self) -> pd.DataFrame:
        """One row per tested pair of cluster and GO process; for modules, the enriched only."""
        return self.record.enrichment

    @property
    def expression(self) -> pd.DataFrame:
        """Samples x clustered genes, transformed and standardized."""
        return self.record.expression

    @property
    def regulated(self) -> pd.DataFrame:
        """The part of `expression` that the regulators predict; all of it if they were not used."""
        return self.record.regulated

    @property
    def k(self) -> int:
        """The number of clusters. It is 1 if no grouping is reproducible."""
        return self.record.k

    @property
    def settings(self) -> Settings:
        """The settings of the run, with the preset's choices filled in."""
        return self.record.settings

    def __repr__(self) -> str:
        return f"<Result {self.record.manifest.cohort}: {len(self.clusters)} genes, K = {self.k}>"

    def _repr_html_(self) -> str:
        return summary_html(self.record)

    def summary(self) -> str:
        """The findings, warnings first, in a few plain sentences."""
        return "\n".join(summary_lines(self.record))

    def genes(self, cluster: int | None = None, core: bool = True) -> list[str]:
        """Gene symbols, with hubs first.

        Parameters
        ----------
        cluster
            A cluster's number, from 1, or None for all clusters.
        core
            True gives the core genes alone, and False every gene.
        """
        table = self.clusters[self.clusters.core] if core else self.clusters
        if cluster is None:
            return table.gene.tolist()
        if cluster not in range(1, self.k + 1):
            raise InputError(f"There is no cluster {cluster!r}: they count from 1 to {self.k}.")
        return table.gene[table.cluster == cluster].tolist()

    def figure(self, name: str) -> "Figure":
        """One of the report's figures, drawn anew as a matplotlib Figure.

        Parameters
        ----------
        name
            "relations", "heatmap", "traits", "hubs", "bands", "levels", "gap", "coherence",
            "enrichment", "similarity", "genome", "funnel", "volcano", "survival", "modes",
            "processes" or "representative_processes". One with nothing to show in this result
            raises `InputError`.
        """
        from .report.figures import draw_figure

        return draw_figure(self.record, name)

    def to_anndata(self) -> "AnnData":
        """The result as an AnnData of samples x clustered genes. It needs the anndata extra.

        `X` is `expression`, and the layer "regulated" is `regulated`. `var` holds `clusters`.
        `obs` holds each sample's patient, type and scores, which are also in `obsm["scores"]`.
        `uns` holds the "cluster_summary" table, and the "manifest" as JSON.
        """
        return as_anndata(self.record)

    def score(self, expression: Any, *, offline: bool = False, **settings: Any) -> pd.DataFrame:
        """Each cluster's score in other samples, as samples x clusters.

        Scores are standardized within these samples. A cluster with too few genes measured is NaN.
        As in a run, normal tissue and a patient's further tumours are left out.

        Parameters
        ----------
        expression
            A DataFrame or an AnnData of samples x genes, or a file. It is read as `analyze` reads
            it: genes may have old symbols or IDs, and counts are scaled for sequencing depth.
        offline
            Use the cached gene names without asking whether they have changed.
        settings
            Any that `validate` takes, such as `expression_scale` or `clinical`.
        """
        from .downstream.scoring import scores_of

        return scores_of(self.record, expression, settings, offline)

    def validate(
        self, cohort: str | Path = "", *, offline: bool = False, **settings: Any
    ) -> "Validation":
        """Score other patients, and test the clusters in them, as `ancut-tcga score` does.

        Parameters
        ----------
        cohort
            A TCGA code, a cBioPortal study id, or a study folder or archive.
        offline
            Use the cached downloads without asking whether they have changed.
        settings
            The flags of `ancut-tcga score`. `expression` and `clinical` also take data in memory.
        """
        from .downstream.outcomes import Validation
        from .downstream.validation import validation_of

        return Validation(validation_of(self.record, {"cohort": cohort, **settings}, offline))

    def compare(self, other: "Result | str | Path") -> "Comparison":
        """Match this result's clusters (A) with those of another result or folder (B)."""
        from .downstream.outcomes import Comparison

        if isinstance(other, str | Path):
            other = Result.load(other)
        if not isinstance(other, Result):
            raise InputError(f"Compare with a Result or its folder, not a {type(other).__name__}.")
        return Comparison(self.record, other.record)

    def export(self, to: str, out: str | Path, overwrite: bool = False) -> Path:
        """Write one file for another program, whole or not at all, and return its path.

        Parameters
        ----------
        to
            "xlsx" for every table, "h5ad" for `to_anndata()`, or "cytoscape" for each cluster's
            strongest links.
        out
            The file. For Cytoscape, its ending chooses among .tsv, .csv, .sif and .graphml.
        overwrite
            Replace the file if it exists.
        """
        from .report.export import export_record

        export_record(self.record, to, Path(out), overwrite)
        return Path(out)

    def enrich(
        self, collection: str | Path | Mapping[str, Iterable[str]], *, offline: bool = False
    ) -> pd.DataFrame:
        """Test the clusters against more gene sets, without clustering again.

        Parameters
        ----------
        collection
            "hallmark", "reactome", "go-mf", "go-cc", a GMT file, or a dict of lists of genes.
        offline
            Use the cached downloads without asking whether they have changed.

        Returns
        -------
        The rows that `--gene-sets` would have added to gene_sets.tsv. The result is not changed.
        """
        from .gene_sets.collections import enrich_later

        table = enrich_later(
            collection, self.clusters, self.settings, self.record.by_landmarks, offline
        )
        return SCHEMAS["gene_sets"].conform(table)

    def save(self, folder: str | Path, overwrite: bool = False) -> Path:
        """Write the tables, figures and report, and return the folder.

        Parameters
        ----------
        folder
            A folder that is new or empty. It appears whole or not at all.
        overwrite
            Replace an earlier result there. Files that it did not write are kept.
        """
        save_result(self.record, Path(folder), overwrite)
        return Path(folder)

    @classmethod
    def load(cls, folder: str | Path) -> "Result":
        """Open a result folder of this or any earlier release. Its files are not changed."""
        return cls(read_record(Path(folder)))
