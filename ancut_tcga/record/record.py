"""All that a result holds, and its files."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ..errors import InputError
from ..settings import Settings
from .folder import read_manifest, write_manifest
from .manifest import Manifest
from .migration import upgrade_tables
from .tables import conformed
from .tsv import as_text, read_tsv, write_tsv

_MATRICES = ("expression", "regulated")


@dataclass(frozen=True)
class Record:
    manifest: Manifest
    tables: dict[str, pd.DataFrame]  # by file name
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
        return self.manifest.model.k

    @property
    def settings(self) -> Settings:
        return self.manifest.settings

    @property
    def by_landmarks(self) -> bool:
        """Whether the clusters are modules among thousands of genes."""
        return self.manifest.model.landmarks is not None

    @property
    def chosen_by_stability(self) -> bool:
        return self.manifest.model.gap_ceiling is not None and self.settings.preset != "paper"


def write_record(record: Record, folder: Path) -> None:
    for name, table in record.tables.items():
        write_tsv(table, folder / f"{name}.tsv")
    (folder / "clusters.gmt").write_text(_gene_sets(record), encoding="utf-8")
    (folder / "matrices").mkdir()
    for name in _MATRICES:
        getattr(record, name).T.to_parquet(
            folder / "matrices" / f"{name}.parquet", use_dictionary=False
        )
    write_manifest(record.manifest, folder)


def read_record(folder: Path) -> Record:
    manifest = read_manifest(folder)
    try:
        tables = {name: read_tsv(folder / f"{name}.tsv") for name in manifest.tables}
        tables = conformed(upgrade_tables(tables))
        matrices = [pd.read_parquet(folder / "matrices" / f"{x}.parquet").T for x in _MATRICES]
    except (OSError, ValueError, KeyError) as error:
        raise InputError(f"The result in {folder} is incomplete: {error}") from None
    return Record(manifest.model_copy(update={"tables": list(tables)}), tables, *matrices)


def _gene_sets(record: Record) -> str:
    members = as_text(record.clusters.gene).groupby(record.clusters.cluster).agg("\t".join)
    names = as_text(record.tables["cluster_summary"].name)
    rows = zip(members.index, names, members, strict=True)
    return "".join(f"cluster_{number}\t{name}\t{genes}\n" for number, name, genes in rows)
