"""A finished analysis, and its folder."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from .errors import InputError
from .folder import MANIFEST, read_manifest, whole_folder
from .settings import Settings
from .tsv import as_text, read_tsv, write_tsv

_MATRICES = ("expression", "regulated")


@dataclass(frozen=True, repr=False)
class Result:
    """The tables, by file name (see docs/outputs.md), and what is needed to draw the report."""

    manifest: dict[str, Any]
    tables: dict[str, pd.DataFrame]
    expression: pd.DataFrame  # samples x clustered genes, standardized
    regulated: pd.DataFrame

    @property
    def clusters(self) -> pd.DataFrame:
        return self.tables["clusters"]

    @property
    def enrichment(self) -> pd.DataFrame:
        return self.tables["enrichment"]

    @property
    def k(self) -> int:
        return self.manifest["model"]["k"]

    @property
    def settings(self) -> Settings:
        return Settings.model_validate(self.manifest["settings"])

    def __repr__(self) -> str:
        return f"<Result {self.manifest['cohort']}: {len(self.clusters)} genes, K = {self.k}>"

    def summary(self) -> str:
        """The findings, warnings first, in a few plain sentences."""
        from .report.findings import summary_lines

        return "\n".join(summary_lines(self))

    def save(self, folder: str | Path, overwrite: bool = False) -> Path:
        """Write the tables, figures and report. `overwrite` replaces an earlier result only."""
        from .report.page import write_report

        with whole_folder(Path(folder), overwrite) as draft:
            for name, table in self.tables.items():
                write_tsv(table, draft / f"{name}.tsv")
            (draft / "clusters.gmt").write_text(self._gene_sets(), encoding="utf-8")
            (draft / "matrices").mkdir()
            for name in _MATRICES:
                getattr(self, name).T.to_parquet(draft / "matrices" / f"{name}.parquet")
            write_report(self, draft)
            manifest = json.dumps(self.manifest | {"tables": list(self.tables)}, indent=2)
            (draft / MANIFEST).write_text(manifest + "\n", encoding="utf-8")
        return Path(folder)

    @classmethod
    def load(cls, folder: str | Path) -> "Result":
        path = Path(folder)
        manifest = read_manifest(path)
        try:
            tables = {name: read_tsv(path / f"{name}.tsv") for name in manifest.pop("tables")}
            matrices = [pd.read_parquet(path / "matrices" / f"{x}.parquet").T for x in _MATRICES]
        except (OSError, ValueError) as error:
            raise InputError(f"The result in {path} is incomplete: {error}") from None
        return cls(manifest, tables, *matrices)

    def _gene_sets(self) -> str:
        members = as_text(self.clusters.gene).groupby(self.clusters.cluster).agg("\t".join)
        names = as_text(self.tables["cluster_summary"].name)
        rows = zip(members.index, names, members, strict=True)
        return "".join(f"cluster_{number}\t{name}\t{genes}\n" for number, name, genes in rows)
