"""A finished analysis: what users hold."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from .record.record import Record, read_record
from .report.findings import summary_lines
from .settings import Settings


@dataclass(frozen=True, repr=False)
class Result:
    """The tables, by file name (see docs/outputs.md), and what is needed to draw the report."""

    record: Record

    @property
    def manifest(self) -> dict[str, Any]:
        return self.record.manifest.model_dump(mode="json")

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return self.record.tables

    @property
    def clusters(self) -> pd.DataFrame:
        return self.record.clusters

    @property
    def enrichment(self) -> pd.DataFrame:
        return self.record.enrichment

    @property
    def expression(self) -> pd.DataFrame:
        return self.record.expression

    @property
    def regulated(self) -> pd.DataFrame:
        return self.record.regulated

    @property
    def k(self) -> int:
        return self.record.k

    @property
    def settings(self) -> Settings:
        return self.record.settings

    def __repr__(self) -> str:
        return f"<Result {self.record.manifest.cohort}: {len(self.clusters)} genes, K = {self.k}>"

    def summary(self) -> str:
        """The findings, warnings first, in a few plain sentences."""
        return "\n".join(summary_lines(self.record))

    def save(self, folder: str | Path, overwrite: bool = False) -> Path:
        """Write the tables, figures and report. `overwrite` replaces an earlier result only."""
        from .report.saving import save_result

        save_result(self.record, Path(folder), overwrite)
        return Path(folder)

    @classmethod
    def load(cls, folder: str | Path) -> "Result":
        return cls(read_record(Path(folder)))
